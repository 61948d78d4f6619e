set(routines ${BLASMUX_GENERATED_DIR}/src/workload_routines.c)
add_custom_command(OUTPUT ${routines}
  COMMAND blasmux_generator ${CMAKE_CURRENT_SOURCE_DIR}/workload/routines.c.in ${routines}
  DEPENDS blasmux_generator workload/routines.c.in
  COMMENT "Generating the command's calls" VERBATIM)
set(rules ${BLASMUX_GENERATED_DIR}/src/call/rules.c)
set_source_files_properties(${rules} PROPERTIES GENERATED ON)

# Cases, operands, checks and timing, shared with the benchmark programs. It links no BLAS.
add_library(blasmux_workload STATIC ${routines} ${rules}
  arguments.c progress.c
  workload/case.c workload/case_list.c workload/case_text.c workload/definition.c
  workload/machine.c workload/problem.c workload/resident.c workload/storage.c workload/timing.c
  workload/verify.c
  ../platform/system.c ../platform/text.c)
target_include_directories(blasmux_workload PUBLIC .. ${BLASMUX_GENERATED_DIR}/src)
target_link_libraries(blasmux_workload PUBLIC blasmux_headers Threads::Threads ${CMAKE_DL_LIBS} m)

add_executable(blasmux_bench_worker bench/protocol.c bench/worker.c)
target_link_libraries(blasmux_bench_worker PRIVATE blasmux_workload)
set_target_properties(blasmux_bench_worker PROPERTIES
  OUTPUT_NAME bench-worker RUNTIME_OUTPUT_DIRECTORY ${BLASMUX_PRIVATE_DIR})

add_executable(blasmux_command main.c info.c inspect.c run.c sample.c supervise.c tune.c
  bench/bench.c bench/contenders.c bench/contest.c bench/process.c bench/protocol.c)
target_sources(blasmux_command PRIVATE check.c check_cases.c escape.c info_json.c json.c
  bench/chart.c bench/records.c bench/results.c bench/sweep.c bench/table.c)
target_link_libraries(blasmux_command PRIVATE blasmux_workload blasmux)
add_dependencies(blasmux_command blasmux_bench_worker blasmux_shim)
file(RELATIVE_PATH to_libraries ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})
# One path for the build tree and the installation: CMake pads a path that it has to rewrite with an
# empty entry, which means the current directory.
set(library_path $ORIGIN/${to_libraries} $ORIGIN/../lib)
list(REMOVE_DUPLICATES library_path)
set_target_properties(blasmux_command PROPERTIES
  OUTPUT_NAME blasmux RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin
  BUILD_WITH_INSTALL_RPATH ON INSTALL_RPATH "${library_path}")

install(TARGETS blasmux_command DESTINATION ${CMAKE_INSTALL_BINDIR})
install(TARGETS blasmux_bench_worker DESTINATION ${CMAKE_INSTALL_LIBDIR}/blasmux)
