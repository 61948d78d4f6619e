/* How many bytes cross the link, and which of them skip the staging copy. */
#include "device/harness/steps.h"

enum { M = 112, N = 96, K = 50, TILE = 16 };

/* In elements. */
struct traffic {
    int64_t up, down, direct_up, direct_down;
};

static struct traffic traffic_of(struct problem problem, bool is_pinned) {
    problem_create(&problem);
    if (is_pinned)
        pin_operands(&problem);
    struct testdevice_counters before = testdevice()->counters();
    problem_run(&problem);
    struct testdevice_counters after = testdevice()->counters();
    assert_string_equal(last_reason(), "named");
    assert_true(problem_is_right(&problem));
    if (!is_pinned)
        problem_destroy(&problem);
    int64_t size = (int64_t)blasmux_element_size(problem.call.precision);
    return (struct traffic){(after.bytes_up - before.bytes_up) / size,
                            (after.bytes_down - before.bytes_down) / size,
                            (after.direct_bytes_up - before.direct_bytes_up) / size,
                            (after.direct_bytes_down - before.direct_bytes_down) / size};
}

static struct problem sized(blasmux_routine routine, int m, int n, int k) {
    return plain_problem(routine, usual_precision(routine), m, n, k);
}

/* A tall column may travel with a little padding. */
static void expect_once(int64_t elements, int64_t size) {
    assert_in_range(elements, size, size + size / 32);
}

/* Tiles on the diagonal may travel whole. */
static void expect_triangle(int64_t elements, int64_t order) {
    assert_in_range(elements, order * (order - 1) / 2, order * (order + TILE) / 2);
}

/* The sizes are even, since short columns of odd length are padded too. */
static void gemm_sends_each_input_once_and_never_the_old_output(void) {
    static const int SHAPES[][3] = {{M, N, K}, {6, 8, 3000}, {300, 290, 2}, {900, 4, 40}};
    for (int shape = 0; shape < LENGTH(SHAPES); shape++)
        for (int options = 0; options < 4; options++) {
            int64_t m = SHAPES[shape][0], n = SHAPES[shape][1], k = SHAPES[shape][2];
            struct problem problem = sized(BLASMUX_GEMM, (int)m, (int)n, (int)k);
            problem.call.transa = "NT"[options % 2];
            problem.call.transb = "NT"[options / 2];
            struct traffic traffic = traffic_of(problem, false);
            expect_once(traffic.up, (m + n) * k);
            expect_once(traffic.down, m * n);
            assert_int_equal(traffic.direct_up + traffic.direct_down, 0);
        }
}

static void only_the_used_triangle_of_an_input_is_sent(void) {
    static const blasmux_routine ROUTINES[] = {BLASMUX_SYMM, BLASMUX_HEMM, BLASMUX_TRMM,
                                               BLASMUX_TRSM};
    for (int i = 0; i < LENGTH(ROUTINES); i++)
        for (int options = 0; options < 4; options++) {
            struct problem problem = sized(ROUTINES[i], M, N, 0);
            problem.call.side = "LR"[options % 2];
            problem.call.uplo = "LU"[options / 2];
            struct traffic traffic = traffic_of(problem, false);
            expect_triangle(traffic.up - (int64_t)M * N, problem.call.side == 'L' ? M : N);
            assert_int_equal(traffic.down, M * N);
        }
}

static void only_the_used_triangle_of_an_output_comes_back(void) {
    static const blasmux_routine ROUTINES[] = {BLASMUX_SYRK, BLASMUX_HERK, BLASMUX_SYR2K,
                                               BLASMUX_HER2K, BLASMUX_GEMMTR};
    for (int i = 0; i < LENGTH(ROUTINES); i++)
        for (int options = 0; options < 4; options++) {
            struct problem problem = sized(ROUTINES[i], N, N, K);
            problem.call.transa = "NC"[options % 2];
            problem.call.uplo = "LU"[options / 2];
            struct traffic traffic = traffic_of(problem, false);
            assert_int_equal(traffic.up, (i < 2 ? 1 : 2) * N * K);
            expect_triangle(traffic.down, N);
        }
}

static void an_operand_passed_twice_is_sent_once(void) {
    static const struct {
        blasmux_routine routine;
        char transa, transb;
        int k;
    } CASES[] = {{BLASMUX_GEMM, 'N', 'T', K},   {BLASMUX_GEMM, 'T', 'N', K},
                 {BLASMUX_GEMM, 'N', 'N', N},   {BLASMUX_GEMM, 'T', 'T', N},
                 {BLASMUX_GEMMTR, 'N', 'T', K}, {BLASMUX_SYR2K, 'N', 'N', K},
                 {BLASMUX_HER2K, 'C', 'N', K}};
    for (int i = 0; i < LENGTH(CASES); i++) {
        struct problem problem = sized(CASES[i].routine, N, N, CASES[i].k);
        problem.call.transa = CASES[i].transa;
        problem.call.transb = CASES[i].transb;
        problem.shares_a_b = true;
        assert_int_equal(traffic_of(problem, false).up, N * CASES[i].k);
    }
}

/* Columns much shorter than these are packed even so. */
static void pinned_operands_are_not_staged(void) {
    struct problem problem = sized(BLASMUX_GEMM, 200, 190, 130);
    struct traffic traffic = traffic_of(problem, true);
    assert_int_equal(traffic.direct_up, traffic.up);
    assert_int_equal(traffic.direct_down, 0); /* the old output has to be merged */

    problem.call.beta = 0;
    traffic = traffic_of(problem, true);
    assert_int_equal(traffic.direct_up, traffic.up);
    assert_int_equal(traffic.direct_down, traffic.down);
}

static void pinned_operands_give_right_results_in_every_routine(void) {
    for (uint64_t seed = 0; seed < 150; seed++)
        traffic_of(problem_draw_any(seed, 40), true);
    assert_true(testdevice()->counters().direct_bytes_up > 0);
}

int main(int count, char **arguments) {
    const char *const *tiled = WORDS("BLASMUX_TILE=16");
    const char *const *wide = WORDS("BLASMUX_TILE=16", "TESTDEVICE_WIDE=1");
    const struct scenario scenarios[] = {
        {SCENARIO(gemm_sends_each_input_once_and_never_the_old_output)},
        {SCENARIO(gemm_sends_each_input_once_and_never_the_old_output), tiled},
        {SCENARIO(only_the_used_triangle_of_an_input_is_sent), tiled},
        {SCENARIO(only_the_used_triangle_of_an_output_comes_back), tiled},
        {SCENARIO(gemm_sends_each_input_once_and_never_the_old_output), wide},
        {SCENARIO(only_the_used_triangle_of_an_input_is_sent), wide},
        {SCENARIO(only_the_used_triangle_of_an_output_comes_back), wide},
        {SCENARIO(an_operand_passed_twice_is_sent_once)},
        {SCENARIO(an_operand_passed_twice_is_sent_once), tiled},
        {SCENARIO(pinned_operands_are_not_staged)},
        {SCENARIO(pinned_operands_give_right_results_in_every_routine), tiled},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
