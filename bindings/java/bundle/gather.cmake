# Lays out the contents of blasmux-all.jar in FOLDER. Bundle.cmake passes the parts.
file(REMOVE_RECURSE ${FOLDER})
file(ARCHIVE_EXTRACT INPUT ${JNA} DESTINATION ${FOLDER})
set(licences ${FOLDER}/META-INF/licenses)
file(RENAME ${FOLDER}/META-INF ${FOLDER}/jna)
file(REMOVE ${FOLDER}/jna/MANIFEST.MF)
file(COPY ${CLASSES}/ DESTINATION ${FOLDER})
file(RENAME ${FOLDER}/jna ${licences}/jna)
configure_file(${OPENBLAS_LICENCE} ${licences}/OpenBLAS.txt COPYONLY)

# Java and JNA each have their own word for x86_64.
string(REPLACE x86_64 amd64 java_processor ${PROCESSOR})
string(REPLACE x86_64 x86-64 jna_processor ${PROCESSOR})
set(native ${FOLDER}/org/blasmux/native/Linux-${java_processor})
file(COPY ${LIBRARY} DESTINATION ${native})
file(COPY ${PROBE} ${OPENBLAS} DESTINATION ${native}/blasmux)
file(COPY ${PLUGINS} DESTINATION ${native}/blasmux/plugins)

set(stub ${FOLDER}/com/sun/jna/linux-${jna_processor}/libjnidispatch.so)
if(STUB AND NOT EXISTS ${stub})
  configure_file(${STUB} ${stub} COPYONLY)
  configure_file(${FFI} ${native}/libffi.so COPYONLY)
  configure_file(${FFI_LICENCE} ${licences}/libffi.txt COPYONLY)
endif()
