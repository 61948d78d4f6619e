/* A right result from the CPU must not pass for a right result from a device. */
#ifndef BLAS_PLACEMENT_H
#define BLAS_PLACEMENT_H

#include "support/test.h"

#include <blasmux.h>

#include <stdlib.h>

static inline void assert_ran_on_the_named_backend(void) {
    const char *named = getenv("BLASMUX_BACKEND");
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    if (named && *named) {
        assert_string_equal(report.reason_name, "named");
        assert_string_equal(report.backend, named);
    }
}

#endif
