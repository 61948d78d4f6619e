# The Java binding: libblasmux_java.so and, in share/java, the jars.
option(BLASMUX_JAVA "Build the Java binding, if a JDK and JNA are installed" ON)
# A JVM cannot load a library that was built with a sanitizer, and Java passes size_t as a long.
if(NOT BLASMUX_JAVA OR BLASMUX_SANITIZE OR NOT CMAKE_SIZEOF_VOID_P EQUAL 8)
  return()
endif()

find_package(Java 9 QUIET COMPONENTS Development)
find_file(JNA_JAR jna.jar PATHS /usr /usr/local PATH_SUFFIXES share/java)
if(Java_FOUND)
  get_filename_component(jdk ${Java_JAVAC_EXECUTABLE} REALPATH)
  get_filename_component(jdk ${jdk}/../.. ABSOLUTE)
  find_path(JNI_INCLUDE_DIR jni.h HINTS ${jdk}/include)
endif()
if(NOT Java_FOUND OR NOT JNI_INCLUDE_DIR OR NOT JNA_JAR)
  message(STATUS "Leaving out the Java binding: it needs a JDK (default-jdk-headless) "
                 "and JNA (libjna-java)")
  return()
endif()

set(here ${CMAKE_CURRENT_SOURCE_DIR})
set(work ${CMAKE_CURRENT_BINARY_DIR})
set(jars ${PROJECT_BINARY_DIR}/share/java)
set(generated_java ${work}/generated/org/blasmux)
file(MAKE_DIRECTORY ${jars} ${generated_java})
# These tools finish before the second compiler would have paid for itself.
set(quick -J-XX:TieredStopAtLevel=1 -J-XX:+UseSerialGC)
set(javac ${Java_JAVAC_EXECUTABLE} ${quick} --release 8 -encoding UTF-8 -Xlint:all)
if(Java_VERSION_MAJOR GREATER_EQUAL 20)
  list(APPEND javac -Xlint:-options) # which would call Java 8 obsolete
endif()
if(BLASMUX_WERROR)
  list(APPEND javac -Werror)
endif()

# ---- Generated sources -----------------------------------------------------------------------

set(core ${PROJECT_SOURCE_DIR}/src)
add_executable(blasmux_java_generator
  generator/device_methods.c generator/glue.c generator/main.c generator/methods.c generator/types.c
  ${core}/routines/table.c ${core}/generator/signature.c ${core}/generator/template.c)
target_include_directories(blasmux_java_generator PRIVATE ${core})

function(generate template output)
  add_custom_command(OUTPUT ${output}
    COMMAND blasmux_java_generator ${here}/${template} ${output}
    DEPENDS blasmux_java_generator ${template} VERBATIM)
endfunction()

file(GLOB sources CONFIGURE_DEPENDS src/main/java/org/blasmux/*.java)
foreach(class Blas DeviceBlas DeviceCalls HostCalls)
  generate(src/main/templates/${class}.java.in ${generated_java}/${class}.java)
  list(APPEND sources ${generated_java}/${class}.java)
endforeach()
generate(native/methods.c.in ${work}/methods.c)

file(RELATIVE_PATH libraries_from_jars ${CMAKE_INSTALL_FULL_DATADIR}/java
     ${CMAKE_INSTALL_FULL_LIBDIR})
configure_file(src/main/templates/Build.java.in ${generated_java}/Build.java @ONLY)
list(APPEND sources ${generated_java}/Build.java)
configure_file(pom.xml.in ${jars}/blasmux.pom @ONLY)

# ---- The native library: the core with its BLAS names hidden, and the glue -------------------

add_library(blasmux_java MODULE ${work}/methods.c native/collector.c native/copies.c
  native/duration.c native/exceptions.c native/host_call.c native/register.c
  native/transfer.c)
target_include_directories(blasmux_java PRIVATE native)
target_include_directories(blasmux_java SYSTEM PRIVATE ${JNI_INCLUDE_DIR} ${JNI_INCLUDE_DIR}/linux)
target_link_libraries(blasmux_java PRIVATE blasmux_core)
# -Bsymbolic keeps its calls at home when the host has libblasmux.so as its own BLAS.
target_link_options(blasmux_java PRIVATE
  LINKER:-z,nodelete,-z,defs,-Bsymbolic LINKER:--version-script=${here}/native/exports.map)
set_target_properties(blasmux_java PROPERTIES LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)
set_source_files_properties(${work}/methods.c
  PROPERTIES COMPILE_OPTIONS "-fno-stack-protector;-fno-tree-vectorize")
add_dependencies(blasmux_java blasmux_probe)

# ---- blasmux.jar, with its sources and Javadoc -----------------------------------------------

set(jar ${Java_JAR_EXECUTABLE} ${quick})
set(classes ${work}/classes)
file(WRITE ${work}/manifest.txt "Main-Class: org.blasmux.Main\nAutomatic-Module-Name: org.blasmux\n"
     "Implementation-Version: ${PROJECT_VERSION}\nEnable-Native-Access: ALL-UNNAMED\n")
add_custom_command(OUTPUT ${jars}/blasmux.jar
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${classes}
  COMMAND ${CMAKE_COMMAND} -E make_directory ${classes}/META-INF/maven/org.blasmux/blasmux
  COMMAND ${CMAKE_COMMAND} -E copy ${jars}/blasmux.pom
          ${classes}/META-INF/maven/org.blasmux/blasmux/pom.xml
  COMMAND ${CMAKE_COMMAND} -E copy ${PROJECT_SOURCE_DIR}/LICENSE
          ${classes}/META-INF/licenses/blasmux.txt
  COMMAND ${javac} -g -parameters -cp ${JNA_JAR} -d ${classes} ${sources}
  COMMAND ${jar} cfm ${jars}/blasmux.jar ${work}/manifest.txt -C ${classes} .
  DEPENDS ${sources} ${jars}/blasmux.pom VERBATIM)
add_custom_target(blasmux_jar ALL DEPENDS ${jars}/blasmux.jar)
add_dependencies(blasmux_jar blasmux_java)

add_custom_command(OUTPUT ${jars}/blasmux-sources.jar ${jars}/blasmux-javadoc.jar
  COMMAND ${jar} cf ${jars}/blasmux-sources.jar -C ${here}/src/main/java . -C ${work}/generated .
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${work}/javadoc
  COMMAND ${Java_JAVADOC_EXECUTABLE} ${quick} -quiet -notimestamp -Xdoclint:all,-missing
          -encoding UTF-8 -cp ${JNA_JAR} -d ${work}/javadoc ${sources}
  COMMAND ${jar} cf ${jars}/blasmux-javadoc.jar -C ${work}/javadoc .
  DEPENDS ${sources} VERBATIM)
add_custom_target(blasmux_javadoc ALL DEPENDS ${jars}/blasmux-javadoc.jar)
add_dependencies(blasmux_javadoc blasmux_jar)

install(TARGETS blasmux_java DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(DIRECTORY ${jars}/ DESTINATION ${CMAKE_INSTALL_DATADIR}/java)

include(bundle/Bundle.cmake)
add_subdirectory(benchmark)
if(COMMAND blasmux_add_test)
  add_subdirectory(tests)
endif()
