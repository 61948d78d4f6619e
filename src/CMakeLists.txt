add_executable(blasmux_generator
  routines/table.c
  generator/bundle.c generator/entries.c generator/library_calls.c generator/main.c generator/rules.c
  generator/signature.c generator/template.c)
target_sources(blasmux_generator PRIVATE generator/invocations.c generator/shim.c generator/wide.c)
target_include_directories(blasmux_generator PRIVATE .)

set(generated)
foreach(file
    include/blasmux/cblas.h include/blasmux/device.h include/blasmux/fortran.h
    include/blasmux/blas64.h include/blasmux/routines.h
    src/call/rules.c src/call/rules.h src/cpu/library_calls.c src/cpu/library_calls.h
    src/entry/buffers.c src/entry/cblas.c src/entry/fortran.c
    src/entry/cblas64.c src/entry/fortran64.c
    src/routines/routine.h src/shim/entries.c src/shim/blas64.c)
  set(output ${BLASMUX_GENERATED_DIR}/${file})
  get_filename_component(folder ${output} DIRECTORY)
  file(MAKE_DIRECTORY ${folder})
  add_custom_command(OUTPUT ${output}
    COMMAND blasmux_generator ${PROJECT_SOURCE_DIR}/${file}.in ${output}
    DEPENDS blasmux_generator ${PROJECT_SOURCE_DIR}/${file}.in
    COMMENT "Generating ${file}" VERBATIM)
  list(APPEND generated ${output})
endforeach()
add_custom_target(blasmux_generated DEPENDS ${generated})
list(FILTER generated EXCLUDE REGEX "/generated/src/shim/")

add_library(blasmux_headers INTERFACE)
add_dependencies(blasmux_headers blasmux_generated)
target_include_directories(blasmux_headers INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${BLASMUX_GENERATED_DIR}/include)

# An object library, so that unit tests can reach what the shared library hides.
add_library(blasmux_core OBJECT ${generated}
  buffers/cpu_device.c buffers/devices.c buffers/kernels.c buffers/launch.c buffers/memory.c
  buffers/objects.c buffers/queues.c buffers/routines.c buffers/settle.c buffers/stand_in.c
  buffers/transfers.c
  call/check.c call/conjugate.c call/dispatch.c call/split.c call/trivial.c
  cpu/batch.c cpu/blocks.c cpu/cpu.c cpu/library.c cpu/matrix_copy.c cpu/overrun.c cpu/rotation.c cpu/vectors.c
  cpu/scale.c cpu/small.c cpu/stand_ins.c cpu/wide.c
  device/device.c device/pinned.c
  entry/entry.c entry/offer.c entry/xerbla.c
  offload/batch.c offload/engine.c offload/mirror.c offload/offload.c offload/pipeline.c
  offload/plan.c offload/round_trip.c offload/schedule.c offload/staged_copy.c
  offload/staging.c
  platform/child.c platform/copy.c platform/crew.c platform/files.c platform/host_state.c
  platform/loader.c platform/system.c platform/text.c
  profile/profile.c profile/store.c profile/survey.c
  registry/lifetime.c registry/registry.c registry/settings.c
  report/last_call.c report/log.c report/message.c
  select/automatic.c select/cost.c select/explain.c select/inspect.c select/outlook.c
  select/route.c select/station.c)
target_include_directories(blasmux_core PUBLIC . ${BLASMUX_GENERATED_DIR}/src)
target_compile_definitions(blasmux_core PRIVATE BLASMUX_VERSION="${PROJECT_VERSION}")
# Some distributions turn the stack protector on, which would cost small calls a nanosecond.
# GCC also merges tests into arithmetic on flags, which is slower than branches that are never taken.
# On x86 it clears a call's description with a string instruction, which takes 25 ns.
set(tuning -fno-stack-protector -fno-tree-vectorize $<$<CONFIG:Release>:-O2>)
if(CMAKE_C_COMPILER_ID STREQUAL "GNU")
  list(APPEND tuning --param=logical-op-non-short-circuit=0)
  if(CMAKE_SYSTEM_PROCESSOR STREQUAL "x86_64")
    list(APPEND tuning -mstringop-strategy=libcall)
  endif()
endif()
set_source_files_properties(
  ${BLASMUX_GENERATED_DIR}/src/entry/cblas.c ${BLASMUX_GENERATED_DIR}/src/entry/fortran.c
  ${BLASMUX_GENERATED_DIR}/src/entry/cblas64.c ${BLASMUX_GENERATED_DIR}/src/entry/fortran64.c
  ${BLASMUX_GENERATED_DIR}/src/shim/entries.c ${BLASMUX_GENERATED_DIR}/src/shim/blas64.c
  ${BLASMUX_GENERATED_DIR}/src/entry/buffers.c
  PROPERTIES COMPILE_OPTIONS "${tuning}")
# The vectoriser reloads a scalar's two parts as one, which waits for both stores.
set_source_files_properties(cpu/matrix_copy.c cpu/scale.c
  PROPERTIES COMPILE_OPTIONS -fno-tree-vectorize)
target_link_libraries(blasmux_core PUBLIC blasmux_headers Threads::Threads ${CMAKE_DL_LIBS} m)

add_library(blasmux SHARED)
target_link_libraries(blasmux PRIVATE blasmux_core PUBLIC $<BUILD_INTERFACE:blasmux_headers>)
add_library(blasmux::blasmux ALIAS blasmux)
# Threads and exit handlers outlive a dlclose, so the library is never unloaded.
target_link_options(blasmux PRIVATE
  LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(blasmux PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

add_executable(blasmux_probe probe/check.c probe/fit.c probe/main.c probe/measure.c probe/scratch.c)
target_link_libraries(blasmux_probe PRIVATE blasmux_core)
set_target_properties(blasmux_probe PROPERTIES
  OUTPUT_NAME probe RUNTIME_OUTPUT_DIRECTORY ${BLASMUX_PRIVATE_DIR})
add_dependencies(blasmux blasmux_probe)

# A thin library under lib/blasmux, which opens the core privately when it first needs it.
function(add_thin_library target folder to_core)
  add_library(${target} SHARED ${ARGN}
    platform/loader.c platform/text.c report/message.c shim/core.c)
  target_include_directories(${target} PRIVATE . ${BLASMUX_GENERATED_DIR}/src)
  target_compile_definitions(${target} PRIVATE
    BLASMUX_TO_CORE="${to_core}/libblasmux.so.${PROJECT_VERSION_MAJOR}")
  target_link_libraries(${target} PRIVATE blasmux_headers Threads::Threads ${CMAKE_DL_LIBS})
  target_link_options(${target} PRIVATE
    LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/shim/exports.map)
  set_target_properties(${target} PROPERTIES
    LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib/${folder})
  add_dependencies(${target} blasmux)
  install(TARGETS ${target} DESTINATION ${CMAKE_INSTALL_LIBDIR}/${folder})
endfunction()

# Alone in its folder, which may have to go on the library path.
add_thin_library(blasmux_shim blasmux/run ../..
  ${BLASMUX_GENERATED_DIR}/src/shim/entries.c shim/binding.c shim/scope.c shim/shim.c)
set_target_properties(blasmux_shim PROPERTIES OUTPUT_NAME blasmux-run)
add_thin_library(blasmux_blas64 blasmux .. ${BLASMUX_GENERATED_DIR}/src/shim/blas64.c)
set_target_properties(blasmux_blas64 PROPERTIES OUTPUT_NAME blas64 SUFFIX .so.3)

# A link rather than a copy, so that a process that loads both names still has one state.
file(MAKE_DIRECTORY ${BLASMUX_PRIVATE_DIR})
file(CREATE_LINK ../libblasmux.so.${PROJECT_VERSION_MAJOR} ${BLASMUX_PRIVATE_DIR}/libblas.so.3
     SYMBOLIC)

install(TARGETS blasmux EXPORT blasmux LIBRARY DESTINATION ${CMAKE_INSTALL_LIBDIR}
        INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})
install(TARGETS blasmux_probe DESTINATION ${CMAKE_INSTALL_LIBDIR}/blasmux)
install(FILES ${BLASMUX_PRIVATE_DIR}/libblas.so.3 DESTINATION ${CMAKE_INSTALL_LIBDIR}/blasmux)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${BLASMUX_GENERATED_DIR}/include/
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} FILES_MATCHING PATTERN "*.h")
