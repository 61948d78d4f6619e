add_executable(blasmux_generator
  routines/table.c
  generator/entries.c generator/library_calls.c generator/main.c generator/rules.c
  generator/signature.c)
target_include_directories(blasmux_generator PRIVATE .)

set(generated)
foreach(file
    include/blasmux/cblas.h include/blasmux/fortran.h include/blasmux/routines.h
    src/call/rules.c src/call/rules.h src/cpu/library_calls.c src/cpu/library_calls.h
    src/entry/cblas.c src/entry/fortran.c src/routines/routine.h)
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

add_library(blasmux_headers INTERFACE)
add_dependencies(blasmux_headers blasmux_generated)
target_include_directories(blasmux_headers INTERFACE
  ${PROJECT_SOURCE_DIR}/include ${BLASMUX_GENERATED_DIR}/include)

# An object library, so that unit tests can reach what the shared library hides.
add_library(blasmux_core OBJECT ${generated}
  call/conjugate.c call/dispatch.c call/split.c call/trivial.c
  cpu/blocks.c cpu/cpu.c cpu/library.c cpu/matrix_copy.c cpu/rotation.c cpu/vectors.c
  entry/entry.c entry/xerbla.c
  platform/copy.c platform/loader.c platform/system.c platform/text.c
  registry/lifetime.c registry/registry.c registry/settings.c
  report/last_call.c report/log.c report/message.c
  select/route.c)
target_include_directories(blasmux_core PUBLIC . ${BLASMUX_GENERATED_DIR}/src)
target_compile_definitions(blasmux_core PRIVATE BLASMUX_VERSION="${PROJECT_VERSION}")
# Some distributions turn the stack protector on, which would cost small calls a nanosecond.
set_source_files_properties(
  ${BLASMUX_GENERATED_DIR}/src/entry/cblas.c ${BLASMUX_GENERATED_DIR}/src/entry/fortran.c
  PROPERTIES COMPILE_OPTIONS "-fno-stack-protector;-fno-tree-vectorize")
target_link_libraries(blasmux_core PUBLIC blasmux_headers Threads::Threads ${CMAKE_DL_LIBS} m)

add_library(blasmux SHARED)
target_link_libraries(blasmux PRIVATE blasmux_core PUBLIC blasmux_headers)
# Threads and exit handlers outlive a dlclose, so the library is never unloaded.
target_link_options(blasmux PRIVATE
  LINKER:-z,nodelete LINKER:--version-script=${CMAKE_CURRENT_SOURCE_DIR}/exports.map)
set_target_properties(blasmux PROPERTIES
  VERSION ${PROJECT_VERSION} SOVERSION ${PROJECT_VERSION_MAJOR}
  LIBRARY_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib)

# A link rather than a copy, so that a process that loads both names still has one state.
file(MAKE_DIRECTORY ${BLASMUX_PRIVATE_DIR})
file(CREATE_LINK ../libblasmux.so.${PROJECT_VERSION_MAJOR} ${BLASMUX_PRIVATE_DIR}/libblas.so.3
     SYMBOLIC)

install(TARGETS blasmux DESTINATION ${CMAKE_INSTALL_LIBDIR})
install(FILES ${BLASMUX_PRIVATE_DIR}/libblas.so.3 DESTINATION ${CMAKE_INSTALL_LIBDIR}/blasmux)
install(DIRECTORY ${PROJECT_SOURCE_DIR}/include/ ${BLASMUX_GENERATED_DIR}/include/
        DESTINATION ${CMAKE_INSTALL_INCLUDEDIR} FILES_MATCHING PATTERN "*.h")
