blasmux_add_test_program(test_split_math accuracy.c trial.c)
target_link_libraries(test_split_math PRIVATE m)
blasmux_add_test(split_math_gpu COMMAND test_split_math BACKEND cublas LABELS gpu)
