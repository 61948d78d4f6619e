# Builds <folder>/<file> from a source file, with compile definitions.
function(add_fixture folder file source)
  add_library(fixture_${folder} SHARED ${source})
  target_compile_definitions(fixture_${folder} PRIVATE ${ARGN})
  target_link_libraries(fixture_${folder} PRIVATE blasmux_headers)
  set_target_properties(fixture_${folder} PROPERTIES PREFIX "" SUFFIX "" OUTPUT_NAME ${file}
    LIBRARY_OUTPUT_DIRECTORY ${folder} SKIP_BUILD_RPATH ON)
  add_dependencies(stack_fixtures fixture_${folder})
endfunction()

# Makes <folder>/<file> from the first pages of a target.
function(add_truncated folder file target)
  file(MAKE_DIRECTORY ${CMAKE_CURRENT_BINARY_DIR}/${folder})
  add_custom_command(OUTPUT ${folder}/${file} DEPENDS ${target}
    COMMAND head -c 5000 $<TARGET_FILE:${target}> > ${folder}/${file})
  add_custom_target(fixture_${folder} DEPENDS ${folder}/${file})
  add_dependencies(stack_fixtures fixture_${folder})
endfunction()

add_custom_target(stack_fixtures)

add_fixture(old libcuda.so.1 driver.c)
add_fixture(crashing libcuda.so.1 driver.c CRASHES)
add_fixture(hanging libcuda.so.1 driver.c HANGS)
add_fixture(dependency libabsent.so.1 driver.c)
add_fixture(dependent libcuda.so.1 driver.c)
target_link_options(fixture_dependent PRIVATE LINKER:--no-as-needed)
target_link_libraries(fixture_dependent PRIVATE fixture_dependency)
add_truncated(truncated libcuda.so.1 fixture_old)
configure_file(driver.c junk/libcuda.so.1 COPYONLY)

find_package(CUDAToolkit QUIET)
find_file(BLASMUX_CUDA_STUB stubs/libcuda.so HINTS ${CUDAToolkit_LIBRARY_DIR})
if(BLASMUX_CUDA_STUB)
  configure_file(${BLASMUX_CUDA_STUB} stub/libcuda.so.1 COPYONLY)
endif()

add_fixture(future_plugin future.so plugin.c NAME="future" VERSION=999)
add_fixture(duplicate_plugin twin.so plugin.c NAME="testdevice" VERSION=BLASMUX_BACKEND_VERSION)
add_truncated(truncated_plugin short.so plugin_testdevice)

foreach(name libraries plugins)
  blasmux_add_device_program(test_stacks_${name} ${name}.c)
  add_dependencies(test_stacks_${name} stack_fixtures)
endforeach()

# No real GPU may take the calls that a broken stack leaves.
set(no_gpu CUDA_VISIBLE_DEVICES=-1 OCL_ICD_VENDORS=${CMAKE_CURRENT_BINARY_DIR}/junk)
blasmux_add_device_test(stacks_libraries test_stacks_libraries ENVIRONMENT ${no_gpu})
blasmux_add_device_test(stacks_libraries_in_full test_stacks_libraries
  ENVIRONMENT ${no_gpu} SWEEP_IN_FULL=1 LABELS slow)
blasmux_add_device_test(stacks_plugins test_stacks_plugins)
