# These link the core's objects, to reach what the shared library hides.
function(add_core_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_support blasmux_core)
  add_dependencies(${target} plugin_testdevice plugin_openblas)
endfunction()

add_core_program(test_unit_cost cost.c draw.c)
add_core_program(test_unit_fit fit.c draw.c ${PROJECT_SOURCE_DIR}/src/probe/fit.c)
add_core_program(test_unit_plan plan.c draw.c)
add_core_program(test_unit_profile profile.c)
foreach(name cost fit plan profile)
  blasmux_add_test(unit_${name} COMMAND test_unit_${name})
endforeach()

add_core_program(invent_profile invent_profile.c)
blasmux_add_device_program(test_unit_selection selection.c)
add_dependencies(test_unit_selection invent_profile)
blasmux_add_device_test(unit_selection test_unit_selection ENVIRONMENT BLASMUX_BACKEND=auto)
