# Real programs, each compared with itself on OpenBLAS. tests/clients/install gets them.
option(BLASMUX_CLIENT_TESTS "Add the tests labelled clients" OFF)
set(BLASMUX_CLIENT_VENV ${PROJECT_BINARY_DIR}/clients-venv CACHE PATH
    "The Python environment that tests/clients/install has filled")
if(NOT BLASMUX_CLIENT_TESTS OR BLASMUX_SANITIZE)
  return()
endif()

# Each way is an argument of the script `compare`.
function(add_client name)
  blasmux_add_test(client_${name} LABELS clients TIMEOUT 3600
    COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/compare ${PROJECT_BINARY_DIR} ${name} ${ARGN}
    ENVIRONMENT BLASMUX_PLUGIN_PATH=${BLASMUX_TEST_PLUGIN_DIR} VENV=${BLASMUX_CLIENT_VENV}
                LIBRARIES=/usr/lib/${CMAKE_LIBRARY_ARCHITECTURE})
endfunction()

foreach(client debian_numpy debian_scipy octave r jblas scalapack)
  add_client(${client} run path)
endforeach()
add_client(pip_numpy run)
add_client(pip_scipy run)
add_client(pip_scikit_learn run)
add_client(spark path)
