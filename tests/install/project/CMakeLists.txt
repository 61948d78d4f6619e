# A user's project. It fetches blasmux if it is given a REPOSITORY, and otherwise finds it installed.
cmake_minimum_required(VERSION 3.18)
project(user LANGUAGES C)

if(REPOSITORY)
  enable_testing()
  include(FetchContent)
  FetchContent_Declare(blasmux GIT_REPOSITORY ${REPOSITORY} GIT_TAG main)
  FetchContent_MakeAvailable(blasmux)
else()
  find_package(blasmux 0.1 REQUIRED)
endif()

add_executable(user user.c)
target_link_libraries(user PRIVATE blasmux::blasmux)

find_program(fortran gfortran)
if(fortran)
  enable_language(Fortran)
  add_executable(fortran_user user.f90)
  target_link_libraries(fortran_user PRIVATE blasmux::blasmux)
endif()
