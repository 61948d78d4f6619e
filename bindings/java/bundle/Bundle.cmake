# blasmux-all.jar: blasmux.jar with JNA, the native library, the plug-ins and OpenBLAS.
find_library(OPENBLAS_ARCHIVE libopenblas.a)
find_file(OPENBLAS_LICENCE libopenblas-dev/copyright PATHS /usr PATH_SUFFIXES share/doc)
if(NOT OPENBLAS_ARCHIVE OR NOT OPENBLAS_LICENCE)
  message(STATUS "Leaving out blasmux-all.jar: it needs OPENBLAS_ARCHIVE and OPENBLAS_LICENCE "
                 "(libopenblas-dev)")
  return()
endif()

# Debian keeps JNA's native stub outside the jar, and links it to the system's libffi.
find_file(JNA_STUB libjnidispatch.system.so PATHS /usr
          PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE}/jni)
set(stub_parts)
if(JNA_STUB)
  find_library(FFI_LIBRARY NAMES libffi.so.8 libffi.so.7 REQUIRED)
  find_file(FFI_LICENCE NAMES libffi8/copyright libffi7/copyright PATHS /usr
            PATH_SUFFIXES share/doc REQUIRED)
  set(stub_parts -DSTUB=${JNA_STUB} -DFFI=${FFI_LIBRARY} -DFFI_LICENCE=${FFI_LICENCE})
endif()

# It exports only what the core binds, and calls only itself, whatever BLAS the host has loaded.
generate(bundle/openblas.ld.in ${work}/openblas.ld)
set(openblas ${work}/libopenblas-bundled.so)
add_custom_command(OUTPUT ${openblas}
  COMMAND ${CMAKE_C_COMPILER} -shared -s -pthread -o ${openblas} ${work}/openblas.ld
          ${OPENBLAS_ARCHIVE} -lm -Wl,-Bsymbolic,-z,defs,-z,noexecstack,--gc-sections
  DEPENDS ${work}/openblas.ld ${OPENBLAS_ARCHIVE} VERBATIM)

file(GLOB plugins RELATIVE ${PROJECT_SOURCE_DIR}/backends ${PROJECT_SOURCE_DIR}/backends/*)
set(plugin_targets)
set(plugin_files)
foreach(plugin IN LISTS plugins)
  if(TARGET plugin_${plugin})
    list(APPEND plugin_targets plugin_${plugin})
    list(APPEND plugin_files $<TARGET_FILE:plugin_${plugin}>)
  endif()
endforeach()

add_custom_command(OUTPUT ${jars}/blasmux-all.jar
  COMMAND ${CMAKE_COMMAND} -DFOLDER=${work}/all -DPROCESSOR=${CMAKE_SYSTEM_PROCESSOR}
          -DCLASSES=${classes} -DJNA=${JNA_JAR} ${stub_parts}
          -DLIBRARY=$<TARGET_FILE:blasmux_java> -DPROBE=$<TARGET_FILE:blasmux_probe>
          "-DPLUGINS=${plugin_files}" -DOPENBLAS=${openblas} -DOPENBLAS_LICENCE=${OPENBLAS_LICENCE}
          -P ${here}/bundle/gather.cmake
  COMMAND ${jar} cfm ${jars}/blasmux-all.jar ${work}/manifest.txt -C ${work}/all .
  DEPENDS ${jars}/blasmux.jar ${openblas} blasmux_java blasmux_probe ${plugin_targets}
          bundle/gather.cmake
  VERBATIM)
add_custom_target(blasmux_all_jar ALL DEPENDS ${jars}/blasmux-all.jar)
add_dependencies(blasmux_all_jar blasmux_jar)
