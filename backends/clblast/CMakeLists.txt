find_path(BLASMUX_OPENCL_INCLUDE_DIR CL/opencl.h)
find_path(BLASMUX_CLBLAST_INCLUDE_DIR clblast_c.h)
if(NOT BLASMUX_OPENCL_INCLUDE_DIR OR NOT BLASMUX_CLBLAST_INCLUDE_DIR)
  message(STATUS "Leaving out the clblast back end: it needs the headers of CLBlast and OpenCL "
                 "(libclblast-dev, ocl-icd-opencl-dev)")
  return()
endif()

# The driver compiles the kernels at run time, so their source goes into the plug-in as bytes.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS kernel_options.h kernels.cl)
file(READ kernel_options.h options HEX)
file(READ kernels.cl kernels HEX)
string(REGEX REPLACE "(..)" "0x\\1," bytes "${options}${kernels}")
file(CONFIGURE OUTPUT kernel_source.inc CONTENT "${bytes}\n")

blasmux_add_plugin(clblast SOURCES
  bindings.c buffers.c clblast.c devices.c gemm.c kernels.c level3.c opencl.c programs.c
  queues.c timers.c tuning.c user_kernels.c)
target_include_directories(plugin_clblast SYSTEM PRIVATE
  ${BLASMUX_CLBLAST_INCLUDE_DIR} ${BLASMUX_OPENCL_INCLUDE_DIR} ${CMAKE_CURRENT_BINARY_DIR})
