# What a program sees through the public interfaces.
add_library(test_variants STATIC variants.c)
target_link_libraries(test_variants PUBLIC test_support)

function(add_blas_program name)
  blasmux_add_test_program(test_${name} ${name}.c ${ARGN})
  target_link_libraries(test_${name} PRIVATE test_variants)
endfunction()

add_blas_program(right_vectors)
add_blas_program(right_matrices recorder.c)
add_blas_program(bad_arguments recorder.c)
add_blas_program(extensions)
add_blas_program(random_problems)
add_blas_program(huge_problem)
add_blas_program(oracle)

# The suites that every back end must pass. `rounds` is the length of the random one.
function(add_backend_suites place rounds)
  foreach(suite right_vectors right_matrices extensions)
    blasmux_add_test(${suite}_${place} COMMAND test_${suite} ${ARGN})
  endforeach()
  blasmux_add_test(random_problems_${place} COMMAND test_random_problems ${rounds} ${ARGN})
endfunction()

# Small calls take a short cut when no back end is named.
add_backend_suites(automatic 1)
add_backend_suites(openblas 1 BACKEND openblas)
add_backend_suites(testdevice 2 BACKEND testdevice)
if(REFERENCE_BLAS)
  add_backend_suites(reference_library 1
    ENVIRONMENT BLASMUX_CPU_LIBRARY=${REFERENCE_BLAS} BLASMUX_STRICT=1)
endif()

# PoCL takes seconds to compile each routine in each precision.
add_backend_suites(clblast_sz 1 BACKEND clblast ENVIRONMENT TEST_PRECISIONS=sz)
add_backend_suites(clblast_dc 1 BACKEND clblast ENVIRONMENT TEST_PRECISIONS=dc LABELS slow
  TIMEOUT 3600)
add_backend_suites(clblast_gpu 1 BACKEND clblast LABELS gpu)
# That variable asks cuBLAS to round single precision to 10 bits, which must have no effect.
add_backend_suites(cublas_gpu 1 BACKEND cublas LABELS gpu ENVIRONMENT NVIDIA_TF32_OVERRIDE=1)

blasmux_add_test(random_problems_awkward_device COMMAND test_random_problems 1 BACKEND testdevice
  ENVIRONMENT TEST_SEED=1 TESTDEVICE_DELAYS=1 TESTDEVICE_LARGEST_SOLVE=5
              TESTDEVICE_LARGEST_BUFFER=200000 BLASMUX_THREADS=2)
blasmux_add_test(random_problems_wide_tiles COMMAND test_random_problems 2 BACKEND testdevice
  ENVIRONMENT TEST_SEED=3 TESTDEVICE_DELAYS=1 TESTDEVICE_WIDE=1)
blasmux_add_test(random_problems_long COMMAND test_random_problems 40 BACKEND testdevice
  ENVIRONMENT TEST_SEED=2 LABELS slow)
blasmux_add_test(huge_problem_testdevice COMMAND test_huge_problem BACKEND testdevice LABELS slow)
foreach(backend IN LISTS BLASMUX_VENDOR_BACKENDS)
  blasmux_add_test(huge_problem_${backend}_gpu COMMAND test_huge_problem BACKEND ${backend}
    LABELS gpu)
endforeach()

# The profile is there by then, so no probing child runs under the tool.
find_program(COMPUTE_SANITIZER compute-sanitizer PATHS /usr/local/cuda/bin)
if(COMPUTE_SANITIZER)
  blasmux_add_test(compute_sanitizer_cublas_gpu BACKEND cublas LABELS gpu
    COMMAND ${COMPUTE_SANITIZER} --error-exitcode 1 $<TARGET_FILE:test_random_problems> 1 problems_of_*
    ENVIRONMENT TEST_PRECISIONS=sz)
endif()

blasmux_add_test(oracle COMMAND test_oracle ENVIRONMENT OPENBLAS_NUM_THREADS=1)
blasmux_add_test(vector_ends SOURCES vector_ends.c)
blasmux_add_test(bad_arguments COMMAND test_bad_arguments)
blasmux_add_test(bad_arguments_testdevice COMMAND test_bad_arguments BACKEND testdevice)

foreach(name libopenblas.so.0 libopenblas.so)
  file(WRITE ${CMAKE_CURRENT_BINARY_DIR}/junk/${name} "This is not a library.\n")
endforeach()
blasmux_add_test(settings SOURCES settings.c
  ENVIRONMENT BLASMUX_PLUGIN_PATH=${BLASMUX_TEST_PLUGIN_DIR})

# The rest is about linking, which the sanitizers change.
if(BLASMUX_SANITIZE)
  return()
endif()

if(REFERENCE_BLAS)
  blasmux_add_test(exports
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/exports $<TARGET_FILE:blasmux> ${REFERENCE_BLAS})
endif()

find_library(OPENBLAS_LIBRARY NAMES openblas libopenblas.so.0)
if(NOT OPENBLAS_LIBRARY)
  message(STATUS "Leaving out the tests of error handlers: OpenBLAS is not installed")
  return()
endif()

add_library(own_handler SHARED own_handler.c)
add_library(own_fortran_handler SHARED own_handler.c)
target_compile_definitions(own_fortran_handler PRIVATE FORTRAN_ONLY)
target_link_libraries(own_handler PRIVATE blasmux_headers)
target_link_libraries(own_fortran_handler PRIVATE blasmux_headers)

function(add_bad_caller name)
  add_executable(bad_caller_${name} bad_caller.c)
  target_link_options(bad_caller_${name} PRIVATE LINKER:--no-as-needed)
  target_link_libraries(bad_caller_${name} PRIVATE blasmux_headers ${ARGN})
endfunction()

add_bad_caller(plain blasmux)
add_bad_caller(library blasmux own_handler)
add_bad_caller(openblas_plain ${OPENBLAS_LIBRARY})
add_bad_caller(openblas_inside ${OPENBLAS_LIBRARY})
target_sources(bad_caller_openblas_inside PRIVATE own_handler.c)
add_bad_caller(openblas_library own_handler ${OPENBLAS_LIBRARY})
add_bad_caller(openblas_fortran own_fortran_handler ${OPENBLAS_LIBRARY})
blasmux_add_test(handlers SOURCES handlers.c)
