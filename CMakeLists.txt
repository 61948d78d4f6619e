cmake_minimum_required(VERSION 3.18)
project(blasmux VERSION 0.1.0 LANGUAGES C)

if(NOT CMAKE_SYSTEM_NAME STREQUAL "Linux")
  message(FATAL_ERROR "blasmux supports only Linux so far")
endif()

set(is_top_level OFF)
if(CMAKE_SOURCE_DIR STREQUAL PROJECT_SOURCE_DIR)
  set(is_top_level ON)
  if(NOT CMAKE_BUILD_TYPE AND NOT CMAKE_CONFIGURATION_TYPES)
    set(CMAKE_BUILD_TYPE Release CACHE STRING "The kind of build" FORCE)
  endif()
endif()

option(BLASMUX_TESTS "Build the tests, if cmocka is installed" ${is_top_level})
option(BLASMUX_WERROR "Treat warnings as errors" OFF)
set(BLASMUX_SANITIZE "" CACHE STRING "Sanitizers to build with: address,undefined or thread")

include(GNUInstallDirs)
find_package(Threads REQUIRED)

set(CMAKE_C_STANDARD 11)
set(CMAKE_C_VISIBILITY_PRESET hidden)
set(CMAKE_POSITION_INDEPENDENT_CODE ON)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)
add_compile_definitions(_GNU_SOURCE)
add_compile_options(-Wall -Wextra -Wshadow $<$<BOOL:${BLASMUX_WERROR}>:-Werror>)
if(BLASMUX_SANITIZE)
  add_compile_options(-g -fno-omit-frame-pointer -fsanitize=${BLASMUX_SANITIZE}
                      -fno-sanitize-recover=all)
  add_link_options(-fsanitize=${BLASMUX_SANITIZE})
endif()

# The build tree has the layout of an installation, since the core finds its parts by relative path.
set(BLASMUX_PRIVATE_DIR ${PROJECT_BINARY_DIR}/lib/blasmux)
set(BLASMUX_GENERATED_DIR ${PROJECT_BINARY_DIR}/generated)

include(cmake/Plugin.cmake)
add_subdirectory(src)
add_subdirectory(backends)
add_subdirectory(src/cli)
if(is_top_level)
  add_subdirectory(benchmarks)
endif()
if(BLASMUX_TESTS)
  enable_testing()
  add_subdirectory(tests)
endif()
