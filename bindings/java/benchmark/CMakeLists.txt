set(benchmark ${PROJECT_BINARY_DIR}/benchmarks/java.jar)
set(folder ${CMAKE_CURRENT_BINARY_DIR}/classes)
file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
add_custom_command(OUTPUT ${benchmark}
  COMMAND ${javac} -cp ${jars}/blasmux.jar:${JNA_JAR} -d ${folder}
          ${CMAKE_CURRENT_SOURCE_DIR}/Benchmark.java ${CMAKE_CURRENT_SOURCE_DIR}/Sweep.java
  COMMAND ${jar} cf ${benchmark} -C ${folder} .
  DEPENDS Benchmark.java Sweep.java ${jars}/blasmux.jar VERBATIM)
add_custom_target(blasmux_java_benchmark ALL DEPENDS ${benchmark})
add_dependencies(blasmux_java_benchmark blasmux_jar)
