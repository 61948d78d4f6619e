/* The ways in which blasmux gets into a program. This one is not linked to it. */
#include "device/harness/observe.h"
#include "device/harness/scenario.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

enum { CYCLES = 30 };

static void load_and_unload(void) {
    void *module = dlopen(beside_program("libcaller_module.so"), RTLD_NOW);
    assert_non_null(module);
    assert_int_equal(dlclose(module), 0);
    assert_false(is_mapped("libcaller_module.so"));
}

static void cycles_leave_no_thread_or_descriptor_behind(void) {
    assert_false(is_mapped("libblasmux"));
    load_and_unload();
    int64_t threads = process_status("Threads");
    int descriptors = descriptor_count();
    for (int i = 1; i < CYCLES; i++)
        load_and_unload();
    assert_int_equal(process_status("Threads"), threads);
    assert_int_equal(descriptor_count(), descriptors);
}

/* The dynamic linker holds its lock during each of these calls. */
static void a_module_calls_the_device_as_it_is_opened_and_closed(void) {
    struct child child = run_self("cycles_leave_no_thread_or_descriptor_behind", NULL);
    assert_int_equal(count_in(child.output, "start 9 12 17 24 named\nfinish 9 12 17 24 named\n"),
                     CYCLES);
    expect_ending(child, 0, NULL);
}

static void a_library_calls_before_our_constructor_and_after_our_destructor(void) {
    struct child child = run_command(WORDS(beside_program("early_host")), NULL);
    assert_string_equal(child.output, "start 9 12 17 24 named\nfinish 9 12 17 24 exiting\n");
    expect_ending(child, 0, NULL);
}

static void preloading_adds_no_thread_and_no_blas_or_gpu_library(void) {
    assert_true(is_mapped("libblasmux") && is_mapped("testdevice.so"));
    assert_null(dlopen("libopenblas.so.0", RTLD_LAZY | RTLD_NOLOAD));
    assert_false(is_mapped("libblas.so") || has_gpu_library());
    assert_int_equal(process_status("Threads"), 1);
}

int main(int count, char **arguments) {
    char preload[2 * PATH_MAX], plugins[2 * PATH_MAX];
    snprintf(preload, sizeof preload, "LD_PRELOAD=%s", beside_program("../../lib/libblasmux.so"));
    snprintf(plugins, sizeof plugins, "BLASMUX_PLUGIN_PATH=%s", beside_program("../plugins"));
    const struct scenario scenarios[] = {
        {SCENARIO(cycles_leave_no_thread_or_descriptor_behind), .only_by_name = true},
        {SCENARIO(a_module_calls_the_device_as_it_is_opened_and_closed)},
        {SCENARIO(a_library_calls_before_our_constructor_and_after_our_destructor)},
        {SCENARIO(preloading_adds_no_thread_and_no_blas_or_gpu_library),
         WORDS(preload, plugins, "OPENBLAS_NUM_THREADS", "ASAN_OPTIONS=verify_asan_link_order=0")},
    };
    return run_scenarios(scenarios, LENGTH(scenarios), count > 1 ? arguments[1] : NULL);
}
