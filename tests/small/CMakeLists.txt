blasmux_add_test_program(test_small_kernels kernels.c)
blasmux_add_test(small_choice SOURCES choice.c)

set(folder ${CMAKE_CURRENT_BINARY_DIR}/older_version)
blasmux_add_plugin(older FOLDER ${folder} SOURCES older_plugin.c)
blasmux_add_test(small_older_version SOURCES older_version.c
  ENVIRONMENT BLASMUX_PLUGIN_PATH=${folder})
add_dependencies(test_small_older_version plugin_older)

# Each instruction set, unless this processor lacks it.
foreach(set baseline avx2 avx512)
  blasmux_add_test(small_kernels_${set} COMMAND test_small_kernels
    ENVIRONMENT BLASMUX_SMALL_KERNELS=${set})
endforeach()

foreach(suite right_matrices extensions)
  blasmux_add_test(${suite}_small_baseline COMMAND test_${suite}
    ENVIRONMENT BLASMUX_SMALL_KERNELS=baseline)
endforeach()
