blasmux_add_device_program(test_process_any_device any_device.c hosts.c lives.c threads.c)
blasmux_add_device_test(process_on_testdevice test_process_any_device PLAIN_BLAS
  ENVIRONMENT TESTDEVICE_INTRUDE=1)

blasmux_add_device_program(test_process_controlled controlled.c)
blasmux_add_device_test(process_controlled test_process_controlled PLAIN_BLAS)

# early_caller does not depend on blasmux and is linked after it, so it is initialised first.
add_library(early_caller SHARED caller.c)
target_link_libraries(early_caller PRIVATE blasmux_headers)
add_library(caller_module MODULE caller.c)
target_link_libraries(caller_module PRIVATE blasmux)
add_executable(early_host idle_host.c)
target_link_options(early_host PRIVATE LINKER:--no-as-needed)
target_link_libraries(early_host PRIVATE blasmux early_caller)

add_executable(test_process_loading loading.c)
target_link_libraries(test_process_loading PRIVATE test_harness)
add_dependencies(test_process_loading caller_module early_host plugin_testdevice plugin_openblas)
blasmux_add_device_test(process_loading test_process_loading)

set(lenient BLASMUX_STRICT= OPENBLAS_NUM_THREADS=1)
blasmux_add_test(process_on_clblast COMMAND test_process_any_device BACKEND clblast
  ENVIRONMENT ${lenient})
# PoCL's threads dlopen each kernel, so it deadlocks in a constructor that dlopen is running. Only
# the scenario with the libraries of the program itself can run there.
blasmux_add_test(process_initialisers_on_clblast BACKEND clblast ENVIRONMENT ${lenient}
  COMMAND test_process_loading a_library_calls_before_our_constructor_and_after_our_destructor)
foreach(backend IN LISTS BLASMUX_VENDOR_BACKENDS)
  set(on_gpu BACKEND ${backend} ENVIRONMENT ${lenient} LABELS gpu)
  blasmux_add_test(process_on_${backend}_gpu COMMAND test_process_any_device ${on_gpu})
  blasmux_add_test(process_loading_on_${backend}_gpu COMMAND test_process_loading ${on_gpu})
endforeach()

find_package(CUDAToolkit QUIET)
if(TARGET CUDA::cudart)
  blasmux_add_device_program(test_process_cuda_host cuda_host.c)
  target_link_libraries(test_process_cuda_host PRIVATE CUDA::cudart)
  blasmux_add_test(process_cuda_host COMMAND test_process_cuda_host BACKEND cublas LABELS gpu)
endif()
