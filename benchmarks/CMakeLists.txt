# Programs that measure the project's targets. None is installed.
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_library(benchmark_common STATIC common.c duel.c)
target_link_libraries(benchmark_common PUBLIC blasmux_workload)

foreach(name floor overhead selection small start_up sweep throughput)
  add_executable(benchmark_${name} ${name}.c)
  target_link_libraries(benchmark_${name} PRIVATE benchmark_common)
  add_dependencies(benchmark_${name} blasmux)
  set_target_properties(benchmark_${name} PROPERTIES OUTPUT_NAME ${name})
endforeach()
foreach(name floor overhead selection throughput)
  target_link_libraries(benchmark_${name} PRIVATE blasmux)
endforeach()

find_package(CUDAToolkit 12 QUIET)
if(TARGET plugin_cublas AND TARGET CUDA::cublas AND TARGET CUDA::cudart)
  add_executable(benchmark_buffers buffers.c host_batch.c race.c)
  target_link_libraries(benchmark_buffers PRIVATE benchmark_common blasmux CUDA::cublas CUDA::cudart)
  set_target_properties(benchmark_buffers PROPERTIES OUTPUT_NAME buffers)
endif()

if(EXISTS ${CMAKE_CURRENT_SOURCE_DIR}/peers/CMakeLists.txt)
  add_subdirectory(peers)
endif()

add_executable(benchmark_split_sgemm split_sgemm.c ${PROJECT_SOURCE_DIR}/tests/split_math/trial.c)
target_include_directories(benchmark_split_sgemm PRIVATE ${PROJECT_SOURCE_DIR}/tests)
target_link_libraries(benchmark_split_sgemm PRIVATE benchmark_common blasmux m)
set_target_properties(benchmark_split_sgemm PROPERTIES OUTPUT_NAME split_sgemm)
