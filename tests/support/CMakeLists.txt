# Not linked to blasmux, so that a test can bring the core's objects, another BLAS or none.
add_library(test_support STATIC call.c child.c elements.c matrix.c oracle.c problem.c random.c)
target_include_directories(test_support PUBLIC ..)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support
  PUBLIC blasmux_headers ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)

blasmux_add_test_program(find_device find_device.c)
foreach(backend IN LISTS BLASMUX_VENDOR_BACKENDS)
  blasmux_add_test(${backend}_gpu BACKEND ${backend} LABELS gpu
    COMMAND find_device gpu ${BLASMUX_TEST_CACHE_DIR}/${backend}_gpu.found)
endforeach()
blasmux_add_test(clblast_device BACKEND clblast
  COMMAND find_device any ${BLASMUX_TEST_CACHE_DIR}/clblast_device.found)
