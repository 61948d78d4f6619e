# Not linked to blasmux, so that a test can bring the core's objects, another BLAS or none.
add_library(test_support STATIC call.c child.c elements.c matrix.c oracle.c problem.c random.c)
target_include_directories(test_support PUBLIC ..)
target_include_directories(test_support SYSTEM PUBLIC ${CMOCKA_INCLUDE_DIR})
target_link_libraries(test_support
  PUBLIC blasmux_headers ${CMOCKA_LIBRARY} Threads::Threads ${CMAKE_DL_LIBS} m)
