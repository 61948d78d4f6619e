blasmux_add_plugin(small SOURCES small.c)
target_include_directories(plugin_small PRIVATE ${PROJECT_SOURCE_DIR}/src)

# The loops are vectorised and unrolled by hand. A sanitizer takes minutes over the inlined code.
set(optimisation $<$<CONFIG:Release>:-O2>)
if(BLASMUX_SANITIZE)
  set(optimisation -O0)
endif()

function(add_small_kernels set bytes)
  foreach(precision s d c z)
    set(target small_${set}_${precision})
    add_library(${target} OBJECT kernels.c)
    target_include_directories(${target} PRIVATE ${PROJECT_SOURCE_DIR}/src)
    target_link_libraries(${target} PRIVATE blasmux_headers)
    target_compile_definitions(${target} PRIVATE
      SMALL_FINDER=find_${set}_${precision} SMALL_BYTES=${bytes}
      SMALL_DOUBLE=$<IN_LIST:${precision},d$<SEMICOLON>z>
      SMALL_COMPLEX=$<IN_LIST:${precision},c$<SEMICOLON>z>)
    target_compile_options(${target} PRIVATE ${ARGN} -ffp-contract=fast -fno-tree-vectorize
      -fno-stack-protector ${optimisation})
    target_link_libraries(plugin_small PRIVATE ${target})
  endforeach()
endfunction()

add_small_kernels(baseline 16)
if(CMAKE_SYSTEM_PROCESSOR MATCHES "^(x86_64|AMD64|amd64)$" AND CMAKE_SIZEOF_VOID_P EQUAL 8)
  add_small_kernels(avx2 32 -mavx2 -mfma -mbmi2)
  add_small_kernels(avx512 64 -mavx512f -mavx512bw -mavx512dq -mavx512vl -mfma -mbmi2)
endif()
