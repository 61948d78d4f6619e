if(NOT TARGET conjugate_gradients)
  return()
endif()

# The example must converge, with every BLAS call in its log on the named back end's device.
function(add_example_test name backend)
  blasmux_add_test(${name} COMMAND conjugate_gradients BACKEND ${backend}
                   ENVIRONMENT BLASMUX_LOG=calls LABELS ${ARGN})
  if(TEST ${name})
    set_tests_properties(${name} PROPERTIES
      PASS_REGULAR_EXPRESSION "sgemv [^\n]* backend=${backend} reason=resident.*Solved on ${backend} "
      FAIL_REGULAR_EXPRESSION "reason=[^r];Sanitizer")
  endif()
endfunction()

add_example_test(example_openblas openblas)
add_example_test(example_clblast clblast)
add_example_test(example_clblast_gpu clblast gpu)
add_example_test(example_cublas_gpu cublas gpu)
