find_path(CMOCKA_INCLUDE_DIR cmocka.h)
find_library(CMOCKA_LIBRARY cmocka)
if(NOT CMOCKA_INCLUDE_DIR OR NOT CMOCKA_LIBRARY)
  message(STATUS "Leaving out the tests: cmocka (libcmocka-dev) is not installed")
  return()
endif()

option(BLASMUX_SLOW_TESTS "Add the tests labelled slow" OFF)
set(BLASMUX_POCL_CACHE ${PROJECT_BINARY_DIR}/tests/pocl-cache CACHE PATH
    "Where PoCL keeps the kernels that it compiles for the tests")

set(BLASMUX_TEST_PLUGIN_DIR ${PROJECT_BINARY_DIR}/tests/plugins)
set(BLASMUX_TEST_CACHE_DIR ${PROJECT_BINARY_DIR}/tests/cache)
set(BLASMUX_VENDOR_BACKENDS cublas clblast)
file(MAKE_DIRECTORY ${BLASMUX_TEST_CACHE_DIR})
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# blasmux_add_test_program(<target> <source>...)
# A program that has cmocka and tests/support, and is linked to libblasmux.so.
function(blasmux_add_test_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_support blasmux)
endfunction()

# blasmux_add_test(<name> {SOURCES <file>... | COMMAND <word>...} [BACKEND <name>]
#                  [ENVIRONMENT <NAME=value>...] [LABELS <label>...] [TIMEOUT <seconds>])
# SOURCES builds the program test_<name> and runs it. A test has a profile cache of its own, and is
# skipped by exit status 77. One labelled slow needs BLASMUX_SLOW_TESTS.
#
# BACKEND names a back end, strictly. With cublas or clblast the test is skipped if there is no
# device, or if it is labelled gpu and the device is none; all such tests share one profile.
function(blasmux_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" "BACKEND;TIMEOUT" "SOURCES;COMMAND;ENVIRONMENT;LABELS")
  if(test_SOURCES)
    blasmux_add_test_program(test_${name} ${test_SOURCES})
    set(test_COMMAND test_${name})
  endif()
  if("slow" IN_LIST test_LABELS AND NOT BLASMUX_SLOW_TESTS)
    return()
  endif()
  if(NOT test_TIMEOUT)
    set(test_TIMEOUT 600)
  endif()

  set(environment XDG_CACHE_HOME=${BLASMUX_TEST_CACHE_DIR}/${name}
                  POCL_CACHE_DIR=${BLASMUX_POCL_CACHE})
  # The user's own settings stay out, apart from the choice of a GPU.
  foreach(setting BACKEND STRICT MATH LOG CPU_LIBRARY THREADS DEVICE_MEMORY TILE PLUGIN_PATH)
    list(APPEND environment BLASMUX_${setting}=)
  endforeach()
  if(NOT "gpu" IN_LIST test_LABELS)
    list(APPEND environment BLASMUX_DEVICE=)
  endif()
  if(BLASMUX_SANITIZE MATCHES "thread") # which cannot see how OpenBLAS's threads synchronise
    list(APPEND environment OPENBLAS_NUM_THREADS=1 TSAN_OPTIONS=atexit_sleep_ms=0)
  endif()
  set(backend ${test_BACKEND})
  if(backend)
    list(APPEND environment BLASMUX_BACKEND=${backend} BLASMUX_STRICT=1
                            BLASMUX_PLUGIN_PATH=${BLASMUX_TEST_PLUGIN_DIR})
  elseif("gpu" IN_LIST test_LABELS AND test_ENVIRONMENT MATCHES "BLASMUX_BACKEND=([a-z]+)")
    set(backend ${CMAKE_MATCH_1})
  endif()

  set(device "")
  if(backend IN_LIST BLASMUX_VENDOR_BACKENDS)
    set(device ${backend}_device)
    if("gpu" IN_LIST test_LABELS)
      set(device ${backend}_gpu)
    endif()
    # Vendor libraries are not clean under the sanitizers.
    if(NOT TARGET plugin_${backend} OR BLASMUX_SANITIZE)
      return()
    endif()
    list(APPEND environment XDG_CACHE_HOME=${BLASMUX_TEST_CACHE_DIR}/${device})
    list(POP_FRONT test_COMMAND program)
    if(TARGET ${program})
      set(program $<TARGET_FILE:${program}>)
    endif()
    list(PREPEND test_COMMAND ${program})
    if(NOT name STREQUAL device)
      list(PREPEND test_COMMAND sh -c [[test -e "$0" || exit 77 && exec "$@"]]
                   ${BLASMUX_TEST_CACHE_DIR}/${device}.found)
    endif()
  endif()

  list(APPEND environment ${test_ENVIRONMENT})
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${test_LABELS}"
                       TIMEOUT ${test_TIMEOUT} SKIP_RETURN_CODE 77)
  if(name STREQUAL device)
    set_tests_properties(${name} PROPERTIES FIXTURES_SETUP ${device})
  elseif(device)
    set_tests_properties(${name} PROPERTIES FIXTURES_REQUIRED ${device})
  endif()
endfunction()

# Debian keeps the reference BLAS beside its test programs, out of the linker's sight.
find_file(REFERENCE_BLAS blas/libblas.so.3 PATHS /usr ${CMAKE_PREFIX_PATH}
          PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE})
if(NOT REFERENCE_BLAS)
  message(STATUS "Leaving out the tests that need the reference BLAS (libblas3)")
endif()

# The others use the targets and functions of these two, so they come first.
add_subdirectory(support)
add_subdirectory(device)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM lists ${CMAKE_CURRENT_SOURCE_DIR}/support/CMakeLists.txt
                       ${CMAKE_CURRENT_SOURCE_DIR}/device/CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
