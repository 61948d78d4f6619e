# Debian's builds of the test programs that come with the reference BLAS and LAPACK.
foreach(program blas/xblat3d blas64/xblat3d lapack/xlintstd)
  get_filename_component(package ${program} DIRECTORY)
  string(TOUPPER REFERENCE_${package}_PROGRAM variable)
  find_program(${variable} ${program} PATHS /usr ${CMAKE_PREFIX_PATH}
               PATH_SUFFIXES lib/${CMAKE_LIBRARY_ARCHITECTURE})
  if(${variable})
    get_filename_component(${package}_folder ${${variable}} DIRECTORY)
  else()
    message(STATUS "Leaving out the reference test programs of lib${package}-test: not installed")
  endif()
endforeach()

set(check ${CMAKE_CURRENT_SOURCE_DIR}/check)
set(sanitizer "")
if(BLASMUX_SANITIZE MATCHES "address" AND CMAKE_C_COMPILER_ID STREQUAL "GNU")
  execute_process(COMMAND ${CMAKE_C_COMPILER} -print-file-name=libasan.so
                  OUTPUT_VARIABLE runtime OUTPUT_STRIP_TRAILING_WHITESPACE)
  set(sanitizer PRELOAD=${runtime})
elseif(BLASMUX_SANITIZE)
  return()
endif()

# Lines that say "pass", for levels 1, 2 and 3.
set(passes_fortran_real 13 32 12)
set(passes_fortran_complex 10 34 18)
set(passes_cblas_real 10 48 18)
set(passes_cblas_complex 10 51 27)

# One program. Its input is Debian's own unless INPUTS names the lists <inputs>_<level>.
function(add_reference_test suite interface precision level)
  cmake_parse_arguments(PARSE_ARGV 4 test "" "BACKEND;INPUTS" "ENVIRONMENT;LABELS")
  if(interface STREQUAL "fortran")
    set(program xblat${level}${precision})
    set(input ${precision}blat${level}.in)
  else()
    set(program x${precision}cblat${level})
    set(input ${precision}in${level})
  endif()
  set(lists ${${test_INPUTS}_${level}})
  if(precision MATCHES "[cz]")
    set(field complex)
  else()
    set(field real)
    list(TRANSFORM lists REPLACE "\\(([^,]*),[^)]*\\)" "\\1")
  endif()
  math(EXPR index "${level} - 1")
  list(GET passes_${interface}_${field} ${index} passes)
  set(command ${check} ${blas_folder}/${program} ${passes})
  if(level GREATER 1)
    list(APPEND command ${blas_folder}/${input} ${lists})
  endif()
  blasmux_add_test(${suite}_${program} COMMAND ${command} BACKEND ${test_BACKEND}
    ENVIRONMENT LIBRARY_FOLDERS=${BLASMUX_PRIVATE_DIR} ${sanitizer} ${test_ENVIRONMENT}
    LABELS ${test_LABELS})
endfunction()

function(add_reference_suite suite precisions levels)
  foreach(precision IN LISTS precisions)
    foreach(level IN LISTS levels)
      add_reference_test(${suite} fortran ${precision} ${level} ${ARGN})
      add_reference_test(${suite} cblas ${precision} ${level} ${ARGN})
    endforeach()
  endforeach()
endfunction()

# A call costs far more on a device, so these inputs are short. 65 is the largest size that the
# programs allow, and spans three tiles. Real programs take the real part of each scalar.
set(short_2 "N=5" "K=0 2" "INCX=1 -2" "ALPHA=(0.7,-0.9)" "BETA=(0.0,0.0) (1.3,-1.1)")
set(short_3 "N=3 65" "ALPHA=(0.7,-0.9)" "BETA=(0.0,0.0) (1.3,-1.1)")
set(long_3 "N=0 1 2 9 33 65")
set(tiles BLASMUX_TILE=24)

# The routines of levels 1 and 2 that stay on the CPU. Every other one must run on the device.
set(core_routines ".rotg|.rotmg|sdsdot|dsdot")
set(cublas_lacks "CPU_ROUTINES=${core_routines}")
set(clblast_lacks "CPU_ROUTINES=${core_routines}|.*rot|.rotm|.*nrm2|i.amax|.t[bp]sv")

if(blas_folder)
  set(all "s;d;c;z")
  add_reference_suite(reference "${all}" "1;2;3")
  add_reference_suite(reference_testdevice "${all}" 3 BACKEND testdevice INPUTS short
    ENVIRONMENT ${tiles})
  add_reference_suite(reference_testdevice_long "${all}" 3 BACKEND testdevice INPUTS long
    ENVIRONMENT ${tiles} LABELS slow)

  # PoCL takes seconds to compile each routine in each precision.
  add_reference_suite(reference_clblast s "1;2;3" BACKEND clblast INPUTS short
    ENVIRONMENT ${tiles} ${clblast_lacks})
  add_reference_suite(reference_clblast "d;c;z" "1;2;3" BACKEND clblast INPUTS short
    ENVIRONMENT ${tiles} ${clblast_lacks} LABELS slow)

  foreach(backend IN LISTS BLASMUX_VENDOR_BACKENDS)
    add_reference_suite(reference_${backend}_gpu "${all}" "1;2;3" BACKEND ${backend} INPUTS short
      ENVIRONMENT ${tiles} ${${backend}_lacks} LABELS gpu)
  endforeach()
endif()

# The programs keep the reference BLAS, and with it all bad arguments, under `blasmux run`'s shim.
function(add_shim_suite suite)
  if(blas_folder AND NOT BLASMUX_SANITIZE)
    add_reference_suite(${suite} "${ARGN}" 3 BACKEND testdevice INPUTS short
      ENVIRONMENT ${tiles} LIBRARY_FOLDERS=${blas_folder} PRELOAD=$<TARGET_FILE:blasmux_shim>)
  endif()
endfunction()

add_shim_suite(reference_shim s z)
if(blas64_folder)
  set(blas_folder ${blas64_folder})
  add_reference_suite(reference_wide "s;d;c;z" "1;2;3")
  add_shim_suite(reference_shim_wide d c)
endif()

# Debian's default liblapack.so.3 may be OpenBLAS's, which has a BLAS inside.
if(lapack_folder AND NOT BLASMUX_SANITIZE)
  blasmux_add_test(reference_xlintstd
    COMMAND ${check} ${lapack_folder}/xlintstd 86 ${lapack_folder}/dtest.in
    ENVIRONMENT LIBRARY_FOLDERS=${BLASMUX_PRIVATE_DIR}:${lapack_folder})
endif()
