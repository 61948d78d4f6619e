foreach(name every_failure limits recovery traffic)
  blasmux_add_device_program(test_engine_${name} ${name}.c)
endforeach()

# The thread sanitizer cannot follow OpenBLAS's threads, so the device keeps clear of them.
if(REFERENCE_BLAS)
  set(serial_device TESTDEVICE_BLAS=${REFERENCE_BLAS})
endif()
blasmux_add_device_test(engine_limits test_engine_limits ENVIRONMENT ${serial_device})
blasmux_add_device_test(engine_kept_memory
  "test_engine_limits;at_most_2_gibibytes_are_kept_between_calls"
  ENVIRONMENT TESTDEVICE_MEMORY=16000000000 LABELS slow)
blasmux_add_device_test(engine_recovery test_engine_recovery)
blasmux_add_device_test(engine_traffic test_engine_traffic)
blasmux_add_device_test(engine_every_failure test_engine_every_failure PLAIN_BLAS)
blasmux_add_device_test(engine_every_failure_in_full test_engine_every_failure PLAIN_BLAS
  ENVIRONMENT SWEEP_IN_FULL=1 LABELS slow TIMEOUT 7200)
