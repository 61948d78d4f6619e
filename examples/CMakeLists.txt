set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

add_executable(conjugate_gradients conjugate_gradients.c)
target_link_libraries(conjugate_gradients PRIVATE blasmux m)
