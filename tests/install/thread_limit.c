/* What threadpoolctl does: it finds a library by the name of its file, and asks that. The argument
 * names the function with which the CPU library itself tells its threads. */
#include "support/test.h"

#include <blasmux/cblas.h>

#include <dlfcn.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>

static const char *getter_name;

static int note_file(struct dl_phdr_info *object, size_t size, void *file) {
    (void)size;
    const char *name = basename(object->dlpi_name);
    if (strncmp(name, "libopenblas", strlen("libopenblas")) != 0)
        return 0;
    *(const char **)file = object->dlpi_name;
    return 1;
}

TEST(a_limit_set_before_the_first_call_reaches_the_library) {
    const char *file = NULL, *library_file = getenv("BLASMUX_CPU_LIBRARY");
    assert_true(dl_iterate_phdr(note_file, &file));
    void *found = dlopen(file, RTLD_NOW | RTLD_NOLOAD);
    int (*get)(void) = dlsym(found, "openblas_get_num_threads");
    void (*set)(int) = dlsym(found, "openblas_set_num_threads");
    int before = get(), limit = before == 1 ? 2 : 1;
    set(limit);
    assert_int_equal(get(), limit);
    assert_null(dlopen(library_file, RTLD_NOW | RTLD_NOLOAD));

    assert_true(cblas_dasum(1, (double[]){-2}, 1) == 2);
    int (*own)(void) = dlsym(dlopen(library_file, RTLD_NOW | RTLD_NOLOAD), getter_name);
    assert_int_equal(own(), limit);
    set(before);
    assert_int_equal(own(), before);
    assert_int_equal(get(), before);
}

int main(int count, char **arguments) {
    getter_name = arguments[count - 1];
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_limit_set_before_the_first_call_reaches_the_library)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
