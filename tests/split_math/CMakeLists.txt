foreach(name gemm other_routines)
  blasmux_add_test(split_${name}_gpu SOURCES ${name}.c checks.c trial.c BACKEND cublas LABELS gpu)
  target_link_libraries(test_split_${name}_gpu PRIVATE m)
endforeach()
