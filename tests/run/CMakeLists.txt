# The sanitizers insist on being loaded first, and change how libraries find each other.
if(BLASMUX_SANITIZE OR NOT REFERENCE_BLAS)
  return()
endif()

include_directories(..)
link_libraries(blasmux_headers)

function(add_dialect name)
  add_library(fake_${name} SHARED fake_blas.c)
  target_compile_definitions(fake_${name} PUBLIC ${ARGN})
  add_library(module_${name} SHARED fake_module.c)
  target_link_libraries(module_${name} PRIVATE fake_${name})
endfunction()

add_dialect(first)
add_dialect(second)
add_dialect(wide IS_WIDE)
add_dialect(wheel IS_WIDE IS_WHEEL)

add_library(module_bare SHARED fake_module.c)
add_library(module_around SHARED ../process/idle_host.c)
target_link_options(module_around PRIVATE LINKER:--no-as-needed)
target_link_libraries(module_around PRIVATE module_bare fake_second)

# The reference lacks the extensions that test_support can call.
add_library(problem_module MODULE problem_module.c)
target_link_options(problem_module PRIVATE LINKER:-z,lazy)
target_link_libraries(problem_module PRIVATE test_support ${REFERENCE_BLAS})

add_executable(test_run_shim shim.c)
target_link_libraries(test_run_shim PRIVATE test_harness)
blasmux_add_test(run_shim COMMAND test_run_shim
  ENVIRONMENT BLASMUX_PLUGIN_PATH=${BLASMUX_TEST_PLUGIN_DIR} TESTDEVICE_BLAS=${REFERENCE_BLAS})

add_executable(run_program program.c)
target_link_libraries(run_program PRIVATE module_first)
add_executable(run_program_on_blasmux program.c fake_module.c)
target_link_libraries(run_program_on_blasmux PRIVATE blasmux)
blasmux_add_test(run_command SOURCES command.c)
target_link_libraries(test_run_command PRIVATE cli_test_support)
