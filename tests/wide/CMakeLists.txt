# The reference's test programs run on libblas64.so.3 in tests/reference.
blasmux_add_device_program(test_wide wide.c)
blasmux_add_device_test(wide test_wide)
blasmux_add_test(wide_long_vector LABELS slow
  COMMAND test_wide a_vector_may_have_more_than_2_to_the_31_elements)
