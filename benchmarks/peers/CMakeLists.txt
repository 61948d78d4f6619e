# Other ways to reach a GPU, as BLAS libraries for `blasmux bench` to time. None is installed.
find_library(BLASMUX_CLBLAST_LIBRARY clblast)
find_library(BLASMUX_OPENCL_LIBRARY NAMES OpenCL libOpenCL.so.1)
if(TARGET plugin_clblast AND BLASMUX_CLBLAST_LIBRARY AND BLASMUX_OPENCL_LIBRARY)
  add_library(plain_clblast SHARED plain_clblast.c)
  target_include_directories(plain_clblast SYSTEM PRIVATE
    ${BLASMUX_CLBLAST_INCLUDE_DIR} ${BLASMUX_OPENCL_INCLUDE_DIR})
  target_link_libraries(plain_clblast PRIVATE ${BLASMUX_CLBLAST_LIBRARY} ${BLASMUX_OPENCL_LIBRARY})
  set_target_properties(plain_clblast PROPERTIES
    C_VISIBILITY_PRESET default LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/benchmarks)
endif()
