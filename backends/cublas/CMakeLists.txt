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

blasmux_add_plugin(cublas SOURCES device.c kernels.c load.c queues.c routines.c)
target_include_directories(plugin_cublas SYSTEM PRIVATE ${BLASMUX_CUDA_INCLUDE_DIR})
