find_file(JUNIT_CONSOLE junit-platform-console.jar PATHS /usr PATH_SUFFIXES share/java)
if(NOT JUNIT_CONSOLE)
  message(STATUS "Leaving out the Java tests: JUnit 5 (junit5) is not installed")
  return()
endif()
get_filename_component(shelf ${JUNIT_CONSOLE} DIRECTORY)
set(class_path ${jars}/blasmux.jar:${JNA_JAR})
foreach(name apiguardian-api junit-jupiter-api junit-jupiter-engine junit-platform-commons
    junit-platform-console junit-platform-engine junit-platform-launcher junit-platform-reporting
    opentest4j opentest4j-reporting-events opentest4j-reporting-schema picocli)
  string(APPEND class_path :${shelf}/${name}.jar)
endforeach()

file(GLOB test_sources CONFIGURE_DEPENDS ${here}/src/test/java/org/blasmux/*.java)
set(test_classes ${CMAKE_CURRENT_BINARY_DIR}/classes)
add_custom_command(OUTPUT compiled
  COMMAND ${CMAKE_COMMAND} -E rm -rf ${test_classes}
  COMMAND ${javac} -Xlint:-path -cp ${class_path} -d ${test_classes} ${test_sources}
  COMMAND ${CMAKE_COMMAND} -E touch compiled
  DEPENDS ${test_sources} ${jars}/blasmux.jar VERBATIM)
add_custom_target(blasmux_java_tests ALL DEPENDS compiled)
add_dependencies(blasmux_java_tests blasmux_jar blasmux plugin_openblas plugin_testdevice)

# blasmux_add_test reads these, which belong to the scope of tests/.
foreach(variable BLASMUX_TEST_PLUGIN_DIR BLASMUX_TEST_CACHE_DIR BLASMUX_VENDOR_BACKENDS)
  get_directory_property(${variable} DIRECTORY ${PROJECT_SOURCE_DIR}/tests DEFINITION ${variable})
endforeach()

find_library(WIDE_OPENBLAS libopenblas64.so.0)
set(java ${Java_JAVA_EXECUTABLE} -XX:TieredStopAtLevel=1 -Xmx256m -cp ${class_path}:${test_classes})

# add_junit_test(<name> CLASSES <class>... [OPTIONS <for the JVM>...] <as for blasmux_add_test>...)
function(add_junit_test name)
  cmake_parse_arguments(PARSE_ARGV 1 junit "" BACKEND "CLASSES;OPTIONS;LABELS;ENVIRONMENT")
  list(TRANSFORM junit_CLASSES PREPEND --select-class=org.blasmux.)
  blasmux_add_test(java_${name} BACKEND ${junit_BACKEND} LABELS ${junit_LABELS}
    ENVIRONMENT LC_ALL=C.UTF-8 BLASMUX_PLUGIN_PATH=${BLASMUX_TEST_PLUGIN_DIR} ${junit_ENVIRONMENT}
    COMMAND ${java} ${junit_OPTIONS} -Dbuild=${PROJECT_BINARY_DIR} -Djna=${JNA_JAR}
            -Dtests=${test_classes} -Dwide=${WIDE_OPENBLAS} org.junit.platform.console.ConsoleLauncher
            --disable-banner --disable-ansi-colors --details=summary --fail-if-no-tests
            ${junit_CLASSES})
endfunction()

add_junit_test(automatic CLASSES ArgumentsTest PinningTest RoutinesTest OPTIONS -Dseeds=2)
add_junit_test(copies CLASSES CopiedRoutinesTest OPTIONS -Xmn16m -Dseeds=1)
add_junit_test(selection CLASSES SelectionTest)
add_junit_test(openblas BACKEND openblas CLASSES DeviceTest RoutinesTest OPTIONS -Dseeds=1)
add_junit_test(testdevice BACKEND testdevice CLASSES DeviceTest RoutinesTest OPTIONS -Dseeds=1)
add_junit_test(clblast BACKEND clblast CLASSES DeviceTest RoutinesTest
  OPTIONS -Droutines=sgemm|saxpy -Dseeds=1)
foreach(backend IN LISTS BLASMUX_VENDOR_BACKENDS)
  add_junit_test(${backend}_gpu BACKEND ${backend} LABELS gpu CLASSES DeviceTest RoutinesTest)
endforeach()

foreach(case arrays_8 arrays_400 buffers_400)
  string(REPLACE _ ";" words ${case})
  blasmux_add_test(java_pressure_${case} BACKEND openblas
    COMMAND ${java} org.blasmux.Pressure ${words} 3)
  blasmux_add_test(java_long_pressure_${case} BACKEND openblas LABELS slow
    COMMAND ${java} org.blasmux.Pressure ${words} 30)
endforeach()

if(TARGET blasmux_all_jar)
  add_junit_test(loading CLASSES LoadingTest ENVIRONMENT BLASMUX_PLUGIN_PATH=)
  find_program(OCTAVE octave-cli)
  if(OCTAVE)
    blasmux_add_test(java_from_octave LABELS slow
      ENVIRONMENT JAR=${jars}/blasmux-all.jar JAVA_HOME=${jdk}
      COMMAND ${OCTAVE} --norc --no-history ${CMAKE_CURRENT_SOURCE_DIR}/from_octave.m)
  endif()
endif()
