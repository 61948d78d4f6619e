/* Which handler hears of a bad argument, however the program was linked. */
#include "support/child.h"
#include "support/test.h"

#include <stdlib.h>

static const char PRELOAD[] = "LD_PRELOAD=../../lib/libblasmux.so";
static const char DEFAULT_LINES[] = "blasmux: parameter 5 of DGEMM is invalid\n"
                                    "blasmux: parameter 4 of cblas_dgemm is invalid: invalid m\n";
static const char OWN_LINES[] = "xerbla 'DGEMM ' 5\ncblas_xerbla 'cblas_dgemm' 4\nc=7\n";

static void assert_prints(const char *program, const char *setting, const char *output,
                          const char *errors) {
    struct child child = run_command(WORDS(program), WORDS(setting));
    assert_string_equal(child.errors, errors);
    assert_string_equal(child.output, output);
    assert_int_equal(child.status, EXIT_SUCCESS);
    child_free(&child);
}

TEST(the_default_handler_prints_one_line_and_returns) {
    assert_prints("./bad_caller_plain", NULL, "c=7\n", DEFAULT_LINES);
}

TEST(a_handler_in_a_library_linked_after_blasmux_runs) {
    assert_prints("./bad_caller_library", NULL, OWN_LINES, "");
}

TEST(when_preloaded_the_handler_of_openblas_is_not_taken_for_the_programs) {
    assert_prints("./bad_caller_openblas_plain", PRELOAD, "c=7\n", DEFAULT_LINES);
}

TEST(when_preloaded_a_handler_in_the_executable_runs) {
    assert_prints("./bad_caller_openblas_inside", PRELOAD, OWN_LINES, "");
}

TEST(when_preloaded_a_handler_in_a_shared_library_runs) {
    assert_prints("./bad_caller_openblas_library", PRELOAD, OWN_LINES, "");
}

TEST(when_preloaded_a_lone_fortran_handler_hears_of_cblas_errors_too) {
    assert_prints("./bad_caller_openblas_fortran", PRELOAD,
                  "xerbla 'DGEMM ' 5\nxerbla 'DGEMM ' 3\nc=7\n", "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_default_handler_prints_one_line_and_returns),
        cmocka_unit_test(a_handler_in_a_library_linked_after_blasmux_runs),
        cmocka_unit_test(when_preloaded_the_handler_of_openblas_is_not_taken_for_the_programs),
        cmocka_unit_test(when_preloaded_a_handler_in_the_executable_runs),
        cmocka_unit_test(when_preloaded_a_handler_in_a_shared_library_runs),
        cmocka_unit_test(when_preloaded_a_lone_fortran_handler_hears_of_cblas_errors_too),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
