/* The shim, preloaded into a program that has no BLAS but those of the modules that it opens. */
#include "device/harness/observe.h"
#include "device/harness/scenario.h"
#include "device/testdevice.h"
#include "run/fake.h"
#include "support/problem.h"

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

enum { SMALL = 8, LARGE = 100 };

static const char *const DIALECTS[] = {"first", "second", "wide", "wheel"};

struct module {
    __typeof__(multiply_twice) *multiply_twice;
    __typeof__(call_badly) *call_badly;
    const struct fake_counts *counts;
};

static void *open_file(const char *relative, int mode) {
    void *library = dlopen(beside_program(relative), mode);
    if (!library)
        fail_msg("%s", dlerror());
    return library;
}

static struct module open_module(const char *name, int scope) {
    char file[BLASMUX_NAME_SIZE];
    snprintf(file, sizeof file, "libmodule_%s.so", name);
    void *library = open_file(file, RTLD_NOW | scope);
    __typeof__(get_fake_counts) *counts = dlsym(library, "get_fake_counts");
    return (struct module){dlsym(library, "multiply_twice"), dlsym(library, "call_badly"),
                           counts()};
}

static const struct testdevice_controls *device(void) {
    return dlsym(open_file("../plugins/testdevice.so", RTLD_NOW), "testdevice_controls");
}

static bool has_openblas(void) {
    return dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD);
}

static void expect_products(struct module module, int order, int on_own_blas) {
    int before = module.counts->products;
    assert_int_equal(module.multiply_twice(order), 2);
    assert_int_equal(module.counts->products - before, on_own_blas);
}

static void in_every_dialect(int order, int on_own_blas) {
    for (int round = 0; round < 2; round++)
        for (int i = 0; i < LENGTH(DIALECTS); i++)
            expect_products(open_module(DIALECTS[i], RTLD_LOCAL), order, on_own_blas);
}

static void small_calls_reach_each_modules_own_blas_without_the_core(void) {
    in_every_dialect(SMALL, 2);
    assert_true(is_mapped("libblasmux-run"));
    assert_false(is_mapped("libblasmux.so"));
}

static void declined_calls_do_too_and_no_other_blas_is_loaded(void) {
    in_every_dialect(LARGE, 2);
    assert_true(is_mapped("libblasmux.so"));
    assert_false(has_openblas() || is_mapped("libblas.so"));
    assert_int_equal(process_status("Threads"), 1);
    for (int i = 0; i < LENGTH(DIALECTS); i++)
        assert_true(open_module(DIALECTS[i], RTLD_LOCAL).counts->thread_questions > 0);
}

static void a_named_device_gets_calls_of_any_size(void) {
    in_every_dialect(SMALL, 0);
    in_every_dialect(LARGE, 0);
    assert_true(device()->counters().computes > 0);
}

static void bad_arguments_reach_the_modules_own_blas(void) {
    for (int i = 0; i < LENGTH(DIALECTS); i++) {
        struct module module = open_module(DIALECTS[i], RTLD_LOCAL);
        module.call_badly();
        assert_int_equal(module.counts->bad_arguments, 2);
        expect_products(module, SMALL, 0);
    }
}

static void a_library_with_no_blas_uses_that_of_the_module_that_needs_it(void) {
    open_module("first", RTLD_LOCAL);
    expect_products(open_module("around", RTLD_LOCAL), SMALL, 2);
}

static void a_global_blas_serves_only_the_modules_that_come_after_it(void) {
    struct module early = open_module("wide", RTLD_LOCAL);
    struct module global = open_module("first", RTLD_GLOBAL);
    expect_products(early, SMALL, 2);
    expect_products(open_module("second", RTLD_LOCAL), SMALL, 0);
    assert_int_equal(global.counts->products, 2);
}

static void the_modules_own_blas_finishes_what_the_device_cannot(void) {
    device()->cap_memory(0);
    for (int i = 0; i < LENGTH(DIALECTS); i++) {
        struct module module = open_module(DIALECTS[i], RTLD_LOCAL);
        assert_int_equal(module.multiply_twice(LARGE), 2);
        assert_true(module.counts->products >= 2);
    }
    assert_false(has_openblas());
}

/* The reference lacks gemmtr. */
static void solve_every_routine(void) {
    bool (*solve)(uint64_t, blasmux_routine, blasmux_precision) =
        dlsym(open_file("libproblem_module.so", RTLD_LAZY), "solve_problem");
    uint64_t seed = 0;
    for (int routine = LAST_LEVEL_3; routine >= FIRST_LEVEL_3; routine--)
        for (int i = 0; i < 4 * INTERFACE_COUNT && routine != BLASMUX_GEMMTR; i++)
            assert_true(solve(seed++, routine, i % 4));
    assert_false(has_openblas());
    for (int precision = 0; precision < 4; precision++)
        assert_true(solve(seed++, BLASMUX_GEMMTR, precision));
}

static void every_routine_is_finished_by_the_programs_blas_on_a_full_device(void) {
    device()->cap_memory(0);
    solve_every_routine();
    assert_true(device()->counters().errors > 0);
}

static void a_device_that_fails_within_a_call_leaves_right_results(void) {
    device()->fail_at(expected("AT"), TESTDEVICE_SCRIBBLES);
    solve_every_routine();
}

static int multiply_in_child(void *module) {
    struct module *first = module;
    return first->multiply_twice(LARGE) == 2 && first->counts->products == 2 ? EXIT_SUCCESS
                                                                             : EXIT_FAILURE;
}

static void a_child_that_was_forked_before_the_core_opened_stays_on_the_cpu(void) {
    struct module module = open_module("first", RTLD_LOCAL);
    expect_ending(run_function(multiply_in_child, &module, NULL), EXIT_SUCCESS, NULL);
    expect_products(module, SMALL, 0);
}

static void strict_mode_ends_the_program(void) {
    device()->cap_memory(0);
    in_every_dialect(SMALL, 0);
}

#define SHIM "LD_PRELOAD=../../lib/blasmux/run/libblasmux-run.so"
#define ON_DEVICE SHIM, "BLASMUX_BACKEND=testdevice", "BLASMUX_TILE=8"

int main(int count, char **arguments) {
    const struct scenario scenarios[] = {
        {SCENARIO(small_calls_reach_each_modules_own_blas_without_the_core), WORDS(SHIM)},
        {SCENARIO(declined_calls_do_too_and_no_other_blas_is_loaded), WORDS(SHIM)},
        {SCENARIO(a_library_with_no_blas_uses_that_of_the_module_that_needs_it), WORDS(SHIM)},
        {SCENARIO(a_global_blas_serves_only_the_modules_that_come_after_it), WORDS(SHIM)},
        /* Without the shim, the dynamic linker shows that these two expect the right thing. */
        {SCENARIO(a_library_with_no_blas_uses_that_of_the_module_that_needs_it)},
        {SCENARIO(a_global_blas_serves_only_the_modules_that_come_after_it)},
        {SCENARIO(a_named_device_gets_calls_of_any_size),
         WORDS(SHIM, "BLASMUX_BACKEND=testdevice")},
        {SCENARIO(bad_arguments_reach_the_modules_own_blas), WORDS(ON_DEVICE)},
        {SCENARIO(the_modules_own_blas_finishes_what_the_device_cannot),
         WORDS(SHIM, "BLASMUX_BACKEND=testdevice")},
        {SCENARIO(every_routine_is_finished_by_the_programs_blas_on_a_full_device),
         WORDS(ON_DEVICE)},
        {SCENARIO(a_device_that_fails_within_a_call_leaves_right_results),
         WORDS(ON_DEVICE, "AT=70"), .says = TESTDEVICE_FAILURE_TEXT},
        {SCENARIO(a_device_that_fails_within_a_call_leaves_right_results),
         WORDS(ON_DEVICE, "AT=500"), .says = TESTDEVICE_FAILURE_TEXT},
        {SCENARIO(a_child_that_was_forked_before_the_core_opened_stays_on_the_cpu),
         WORDS(ON_DEVICE)},
        {SCENARIO(strict_mode_ends_the_program), WORDS(ON_DEVICE, "BLASMUX_STRICT=1"),
         .says = "BLASMUX_STRICT", .status = EXIT_FAILURE},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
