# The device interface, and batches.
add_library(test_buffer_support STATIC call.c fixture.c forms.c host_batch.c sample.c)
target_link_libraries(test_buffer_support PUBLIC test_support)
add_library(test_recorder OBJECT ../blas/recorder.c)
target_link_libraries(test_recorder PUBLIC test_support)

function(add_buffer_program name)
  blasmux_add_device_program(test_buffers_${name} ${ARGN})
  target_link_libraries(test_buffers_${name} PRIVATE test_buffer_support test_variants blasmux)
endfunction()

set(suites batches kernels queues refusals transfers)
foreach(suite controlled failures routines ${suites})
  add_buffer_program(${suite} ${suite}.c)
endforeach()
target_link_libraries(test_buffers_batches PRIVATE test_recorder)

# The suites of the plain BLAS, with their calls diverted to buffers.
foreach(suite right_vectors right_matrices extensions)
  add_buffer_program(${suite} ../blas/${suite}.c bridge.c)
  target_link_libraries(test_buffers_${suite} PRIVATE test_recorder)
  target_link_options(test_buffers_${suite} PRIVATE LINKER:--wrap=call_blas)
  list(APPEND suites ${suite})
endforeach()

function(add_buffer_suites place rounds)
  blasmux_add_test(buffers_routines_${place} COMMAND test_buffers_routines ${rounds} ${ARGN})
  foreach(suite IN LISTS suites)
    blasmux_add_test(buffers_${suite}_${place} COMMAND test_buffers_${suite} ${ARGN})
  endforeach()
endfunction()

add_buffer_suites(openblas 2 BACKEND openblas)
add_buffer_suites(testdevice 1 BACKEND testdevice
  ENVIRONMENT OPENBLAS_NUM_THREADS=1 TESTDEVICE_LARGEST_SOLVE=5)
# The test device computes with OpenBLAS, whose own threads can hang a fork.
add_buffer_suites(delayed 4 BACKEND testdevice LABELS slow
  ENVIRONMENT OPENBLAS_NUM_THREADS=1 TESTDEVICE_DELAYS=2)
add_buffer_suites(clblast_s 1 BACKEND clblast ENVIRONMENT TEST_PRECISIONS=s)
add_buffer_suites(clblast_dcz 2 BACKEND clblast ENVIRONMENT TEST_PRECISIONS=dcz LABELS slow
  TIMEOUT 3600)
add_buffer_suites(clblast_gpu 1 BACKEND clblast LABELS gpu ENVIRONMENT TEST_PRECISIONS=sz)
add_buffer_suites(cublas_gpu 2 BACKEND cublas LABELS gpu ENVIRONMENT NVIDIA_TF32_OVERRIDE=1)

if(NOT BLASMUX_SANITIZE)
  blasmux_add_test(buffers_queues_with_delays COMMAND test_buffers_queues BACKEND testdevice
    ENVIRONMENT OPENBLAS_NUM_THREADS=1 TESTDEVICE_DELAYS=1)
endif()
blasmux_add_test(buffers_batches_automatic COMMAND test_buffers_batches)
blasmux_add_device_test(buffers_controlled test_buffers_controlled PLAIN_BLAS)
blasmux_add_device_test(buffers_failures test_buffers_failures PLAIN_BLAS)

find_package(OpenCL QUIET)
if(TARGET OpenCL::OpenCL)
  add_buffer_program(native_opencl native_opencl.c)
  target_link_libraries(test_buffers_native_opencl PRIVATE OpenCL::OpenCL)
  blasmux_add_test(buffers_native_clblast COMMAND test_buffers_native_opencl BACKEND clblast)
  blasmux_add_test(buffers_native_clblast_gpu COMMAND test_buffers_native_opencl BACKEND clblast
    LABELS gpu)
endif()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart)
  add_buffer_program(native_cuda native_cuda.c)
  target_link_libraries(test_buffers_native_cuda PRIVATE CUDA::cudart)
  blasmux_add_test(buffers_native_cublas_gpu COMMAND test_buffers_native_cuda BACKEND cublas
    LABELS gpu)
endif()

add_executable(test_buffers_wide wide.c)
target_link_libraries(test_buffers_wide PRIVATE test_buffer_support blasmux_core)
target_link_options(test_buffers_wide PRIVATE LINKER:--wrap=cpu_run)
add_dependencies(test_buffers_wide plugin_openblas)
blasmux_add_test(buffers_wide COMMAND test_buffers_wide BACKEND openblas
  ENVIRONMENT BLASMUX_PLUGIN_PATH=${BLASMUX_PRIVATE_DIR}/plugins)
