blasmux_add_plugin(testdevice FOLDER ${PROJECT_BINARY_DIR}/tests/plugins
  SOURCES compute.c controls.c memory.c objects.c queue.c stack.c)
target_link_libraries(plugin_testdevice PRIVATE m)

add_library(test_harness STATIC harness/observe.c harness/scenario.c harness/steps.c)
target_link_libraries(test_harness PUBLIC test_support)

# blasmux_add_device_test(<name> <program> [PLAIN_BLAS] [ENVIRONMENT ...] [<other options>...])
# A test for which the test device is the named back end. With PLAIN_BLAS, it and the CPU back end
# compute with the reference BLAS if that is installed: it loads faster than OpenBLAS, and has no
# threads or locks to trouble fork and exit.
function(blasmux_add_device_test name program)
  cmake_parse_arguments(PARSE_ARGV 2 test PLAIN_BLAS TIMEOUT "ENVIRONMENT;LABELS")
  set(environment BLASMUX_PLUGIN_PATH=${BLASMUX_TEST_PLUGIN_DIR} BLASMUX_BACKEND=testdevice
                  OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=atexit_sleep_ms=0)
  if(test_PLAIN_BLAS AND REFERENCE_BLAS)
    list(APPEND environment BLASMUX_CPU_LIBRARY=${REFERENCE_BLAS}
                            TESTDEVICE_BLAS=${REFERENCE_BLAS})
  endif()
  blasmux_add_test(${name} COMMAND ${program} ENVIRONMENT ${environment} ${test_ENVIRONMENT}
                   LABELS ${test_LABELS} TIMEOUT ${test_TIMEOUT})
endfunction()

# blasmux_add_device_program(<target> <source>...)
function(blasmux_add_device_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_harness blasmux)
  add_dependencies(${target} plugin_testdevice plugin_openblas)
endfunction()
