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
set(CMAKE_BUILD_RPATH_USE_ORIGIN ON)

# blasmux_add_test_program(<target> <source>...)
# A program that has cmocka and tests/support, and is linked to libblasmux.so.
function(blasmux_add_test_program target)
  add_executable(${target} ${ARGN})
  target_link_libraries(${target} PRIVATE test_support blasmux)
endfunction()

# blasmux_add_test(<name> {SOURCES <file>... | COMMAND <word>...}
#                  [ENVIRONMENT <NAME=value>...] [LABELS <label>...] [TIMEOUT <seconds>])
# SOURCES builds the program test_<name> and runs it. Every test has a profile cache of its own,
# and is skipped by exit status 77. A test labelled slow needs BLASMUX_SLOW_TESTS.
function(blasmux_add_test name)
  cmake_parse_arguments(PARSE_ARGV 1 test "" TIMEOUT "SOURCES;COMMAND;ENVIRONMENT;LABELS")
  if(test_SOURCES)
    blasmux_add_test_program(test_${name} ${test_SOURCES})
    set(test_COMMAND test_${name})
  endif()
  if("slow" IN_LIST test_LABELS AND NOT BLASMUX_SLOW_TESTS)
    return()
  endif()
  if(NOT test_TIMEOUT)
    set(test_TIMEOUT 300)
  endif()
  set(environment XDG_CACHE_HOME=${PROJECT_BINARY_DIR}/tests/cache/${name}
                  POCL_CACHE_DIR=${BLASMUX_POCL_CACHE})
  # The user's own settings stay out, apart from the choice of a GPU.
  foreach(setting BACKEND STRICT LOG CPU_LIBRARY THREADS DEVICE_MEMORY TILE PLUGIN_PATH)
    list(APPEND environment BLASMUX_${setting}=)
  endforeach()
  if(NOT "gpu" IN_LIST test_LABELS)
    list(APPEND environment BLASMUX_DEVICE=)
  endif()
  list(APPEND environment ${test_ENVIRONMENT})
  add_test(NAME ${name} COMMAND ${test_COMMAND})
  set_tests_properties(${name} PROPERTIES ENVIRONMENT "${environment}" LABELS "${test_LABELS}"
                       TIMEOUT ${test_TIMEOUT} SKIP_RETURN_CODE 77)
endfunction()

# The others use the targets of support, so it comes first.
add_subdirectory(support)
file(GLOB lists CONFIGURE_DEPENDS */CMakeLists.txt)
list(REMOVE_ITEM lists ${CMAKE_CURRENT_SOURCE_DIR}/support/CMakeLists.txt)
foreach(list IN LISTS lists)
  get_filename_component(folder ${list} DIRECTORY)
  add_subdirectory(${folder})
endforeach()
