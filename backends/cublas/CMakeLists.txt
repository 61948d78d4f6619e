# Only the headers are needed: the driver and cuBLAS are opened at run time.
find_program(BLASMUX_NVCC nvcc HINTS ENV CUDA_HOME ENV CUDA_PATH PATH_SUFFIXES bin)
get_filename_component(toolkit "${BLASMUX_NVCC}/../.." ABSOLUTE)
find_path(BLASMUX_CUDA_INCLUDE_DIR cublas_v2.h
  HINTS ${CUDAToolkit_ROOT} ENV CUDA_HOME ENV CUDA_PATH ${toolkit}
  PATHS /usr/local/cuda /opt/cuda PATH_SUFFIXES include)

set(version_line "")
if(EXISTS ${BLASMUX_CUDA_INCLUDE_DIR}/cuda.h)
  file(STRINGS ${BLASMUX_CUDA_INCLUDE_DIR}/cuda.h version_line REGEX "^#define CUDA_VERSION [0-9]+")
endif()
string(REGEX MATCH "[0-9]+" cuda_version "${version_line}")
if(NOT cuda_version OR cuda_version LESS 12000)
  message(STATUS "blasmux: leaving out the cublas back end, for want of CUDA 12 or 13 headers")
  return()
endif()

blasmux_add_plugin(cublas SOURCES
  compute.c device.c kernels.c load.c queues.c routines.c
  split_choice.c split_ending.c split_gemm.c)
target_include_directories(plugin_cublas SYSTEM PRIVATE ${BLASMUX_CUDA_INCLUDE_DIR})

# The kernels of the split sgemm go into the plug-in as machine code, so that users need no compiler.
set(kernels ${CMAKE_CURRENT_SOURCE_DIR}/split_kernels.cu)
set(image ${CMAKE_CURRENT_BINARY_DIR}/split_kernels.fatbin)
set(compile ${BLASMUX_NVCC} --fatbin -gencode=arch=compute_90,code=sm_90 ${kernels} -o ${image})
if(NOT BLASMUX_NVCC_WORKS)
  execute_process(COMMAND ${compile} RESULT_VARIABLE failure OUTPUT_QUIET ERROR_QUIET)
  if(failure OR cuda_version LESS 12040)
    message(STATUS "blasmux: leaving out sgemm on tensor cores, for want of a working nvcc 12.4+")
    return()
  endif()
  set(BLASMUX_NVCC_WORKS ON CACHE INTERNAL "")
endif()
add_custom_command(OUTPUT ${image} COMMAND ${compile} DEPENDS ${kernels} split_kernels.h VERBATIM)
target_sources(plugin_cublas PRIVATE ${image})
set_source_files_properties(split_ending.c split_gemm.c PROPERTIES
  OBJECT_DEPENDS ${image} COMPILE_DEFINITIONS SPLIT_KERNELS_FILE="${image}")
