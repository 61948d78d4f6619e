add_library(faulty_blas MODULE faulty_blas.c)
target_link_libraries(faulty_blas PRIVATE ${CMAKE_DL_LIBS} m)

# The same library again, under a name that makes bench set it up as NVBLAS.
add_library(fake_nvblas MODULE faulty_blas.c)
target_link_libraries(fake_nvblas PRIVATE ${CMAKE_DL_LIBS} m)
set_target_properties(fake_nvblas PROPERTIES OUTPUT_NAME nvblas)

# What it does not define, it gets from OpenBLAS.
find_library(BLASMUX_OPENBLAS_LIBRARY NAMES libopenblas.so.0 REQUIRED)
add_library(wrong_blas MODULE wrong_blas.c)
target_link_libraries(wrong_blas PRIVATE -Wl,--no-as-needed ${BLASMUX_OPENBLAS_LIBRARY})

add_library(saboteur MODULE saboteur.c)
target_include_directories(saboteur PRIVATE ..)
target_compile_definitions(saboteur PRIVATE TEST_DEVICE="$<TARGET_FILE:plugin_testdevice>")
target_link_libraries(saboteur PRIVATE blasmux_headers ${CMAKE_DL_LIBS})

add_library(cli_test_support STATIC run.c)
target_link_libraries(cli_test_support PUBLIC test_support)
target_compile_definitions(cli_test_support PRIVATE TEST_PLUGINS="${BLASMUX_TEST_PLUGIN_DIR}")

# The thread sanitizer cannot see how the threads of OpenBLAS synchronise, and would wait a second at
# the end of each of the many processes.
if(BLASMUX_SANITIZE MATCHES thread)
  set(environment OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=atexit_sleep_ms=0)
endif()

set(names cases verify bench commands)
if(TARGET benchmark_floor)
  list(APPEND names benchmarks)
endif()
foreach(name IN LISTS names)
  blasmux_add_test(cli_${name} SOURCES ${name}.c ENVIRONMENT ${environment})
  target_link_libraries(test_cli_${name} PRIVATE cli_test_support blasmux_workload)
  target_compile_definitions(test_cli_${name} PRIVATE
    CASES="${PROJECT_SOURCE_DIR}/benchmarks/cases" BROKEN_PLUGINS="${CMAKE_CURRENT_BINARY_DIR}/broken")
  add_dependencies(test_cli_${name} blasmux_command faulty_blas fake_nvblas wrong_blas saboteur
                   plugin_testdevice)
endforeach()
