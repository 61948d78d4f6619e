/* Stored profiles: what is read back, and what makes one void. */
#include "platform/files.h"
#include "platform/text.h"
#include "profile/store.h"
#include "registry/settings.h"
#include "select/cost.h"
#include "support/child.h"
#include "support/test.h"

#include <fcntl.h>
#include <glob.h>
#include <limits.h>
#include <locale.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static char folder[PATH_MAX], path[BLASMUX_TEXT_SIZE], library[PATH_MAX];
static struct profile written;

static const blasmux_device_operations OPERATIONS = {.depends_on = WORDS("$INVENTED_DRIVER")};
static const blasmux_backend TABLE = {BLASMUX_BACKEND_VERSION, "invented", .device = &OPERATIONS};
static const struct backend BACKEND = {&TABLE, "/invented.so", 0};

static void put(const char *file, const char *text, size_t size) {
    assert_int_equal(replace_file(file, text, size), BLASMUX_OK);
}

static void store(void) {
    assert_int_equal(store_write(path, &written), BLASMUX_OK);
}

static bool is_valid(void) {
    struct profile *profile = store_read(path);
    bool was_read = profile != NULL;
    free(profile);
    return was_read;
}

static int store_a_profile(void **state) {
    (void)state;
    SET_TEXT(folder, "%s/blasmux-profile-XXXXXX", P_tmpdir);
    assert_non_null(mkdtemp(folder));
    setenv("XDG_CACHE_HOME", folder, 1);
    SET_TEXT(library, "%s/libvendor.so", folder);
    put(library, "old", 3);
    written = (struct profile){
        .library = "a library",
        .version = "1.2",
        .count = 2,
        .devices = {{{"First card", "Driver 5", BLASMUX_DEVICE_GPU, true, 80ULL << 30, 20ULL << 30},
                     TUNED,
                     .rates = BUILT_IN_RATES},
                    {{"Second", "", BLASMUX_DEVICE_INTEGRATED, false, 1 << 30, 1 << 28},
                     CHECKED,
                     .problem = "gives wrong results"}}};
    SET_TEXT(written.files, "%s\n", library);
    store_path(&BACKEND, path);
    store();
    assert_true(is_valid());
    return 0;
}

static int clear_up(void **state) {
    (void)state;
    struct child child = run_command(WORDS("rm", "-r", folder), NULL);
    child_free(&child);
    unsetenv("LD_LIBRARY_PATH");
    return child.status;
}

static void expect_as_written(void) {
    struct profile *read = store_read(path);
    assert_non_null(read);
    const double *wanted = (const double *)&BUILT_IN_RATES,
                 *found = (double *)&read->devices[0].rates;
    for (size_t i = 0; i < sizeof(struct rates) / sizeof(double); i++)
        assert_float_equal(found[i] / wanted[i], 1, 1e-4);
    assert_int_equal(read->count, written.count);
    for (int i = 0; i < written.count; i++) {
        assert_memory_equal(&read->devices[i].info, &written.devices[i].info,
                            sizeof(blasmux_device_info));
        assert_int_equal(read->devices[i].knowledge, written.devices[i].knowledge);
        assert_string_equal(read->devices[i].problem, written.devices[i].problem);
    }
    assert_string_equal(read->library, written.library);
    assert_string_equal(read->version, written.version);
    assert_string_equal(read->files, written.files);
    free(read);
}

TEST(a_profile_reads_back_as_it_was_written) {
    expect_as_written();
}

TEST(a_decimal_comma_changes_nothing) {
    char locale[PATH_MAX];
    SET_TEXT(locale, "%s/comma", folder);
    struct child child =
        run_command(WORDS("localedef", "-i", "de_DE", "-f", "ISO-8859-1", locale), NULL);
    child_free(&child);
    setenv("LOCPATH", folder, 1);
    bool has_locale = setlocale(LC_NUMERIC, "comma") != NULL;
    unsetenv("LOCPATH");
    if (!has_locale)
        skip();
    assert_string_equal(localeconv()->decimal_point, ",");
    expect_as_written();
    store();
    setlocale(LC_NUMERIC, "C");
    expect_as_written();
}

static char *stored_text(size_t *size) {
    char *text = read_file(path, 1 << 16, size);
    assert_non_null(text);
    return text;
}

TEST(another_format_version_is_void) {
    size_t size = 0;
    char *text = stored_text(&size), header[BLASMUX_NAME_SIZE];
    SET_TEXT(header, "blasmux-profile %d\n", PROFILE_VERSION);
    assert_memory_equal(text, header, strlen(header));
    text[strlen(header) - 2]++;
    put(path, text, size);
    free(text);
    assert_false(is_valid());
}

TEST(a_truncation_or_a_flipped_bit_is_noticed) {
    size_t size = 0;
    char *text = stored_text(&size);
    for (size_t at = 0; at < size; at += at + 30 < size ? 7 : 1) {
        put(path, text, at);
        assert_false(is_valid());
        text[at] ^= 1;
        put(path, text, size);
        assert_false(is_valid());
        text[at] ^= 1;
    }
    put(path, text, size);
    free(text);
    assert_true(is_valid());
}

TEST(a_rate_of_zero_is_refused) {
    written.devices[0].rates.cpu.cache = 0;
    store();
    assert_false(is_valid());
}

TEST(a_changed_or_removed_library_makes_it_stale) {
    put(library, "newer", 5);
    assert_false(is_valid());
    store();
    assert_int_equal(utimensat(AT_FDCWD, library, (struct timespec[2]){{1, 0}, {1, 0}}, 0), 0);
    assert_false(is_valid());
    store();
    unlink(library);
    assert_false(is_valid());
}

TEST(only_a_search_path_that_hides_a_library_makes_it_stale) {
    char other[PATH_MAX];
    SET_TEXT(other, "%s/other", folder);
    setenv("LD_LIBRARY_PATH", other, 1);
    assert_true(is_valid());
    APPEND_TEXT(other, "/libvendor.so");
    put(other, "another", 7);
    assert_false(is_valid());
}

TEST(a_hang_is_forgotten_with_a_new_search_path_or_time_limit_or_after_an_hour) {
    written = (struct profile){.problem = "hung for 60 s"};
    store();
    setenv("LD_LIBRARY_PATH", folder, 1);
    assert_false(is_valid());
    store();
    settings.probe_timeout += 100;
    assert_false(is_valid());
    settings.probe_timeout -= 100;
    assert_true(is_valid());
    assert_int_equal(utimensat(AT_FDCWD, path, (struct timespec[2]){{1, 0}, {1, 0}}, 0), 0);
    assert_false(is_valid());
}

TEST(another_driver_has_a_file_of_its_own) {
    char other[BLASMUX_TEXT_SIZE];
    store_path(&BACKEND, other);
    assert_string_equal(other, path);
    setenv("INVENTED_DRIVER", "2", 1);
    store_path(&BACKEND, other);
    unsetenv("INVENTED_DRIVER");
    assert_string_not_equal(other, path);
}

TEST(an_unwritable_or_absent_folder_is_an_error_that_names_its_cause) {
    setenv("XDG_CACHE_HOME", library, 1); /* a file, which stops even the superuser */
    store_path(&BACKEND, path);
    assert_int_equal(store_write(path, &written), BLASMUX_UNAVAILABLE);
    assert_non_null(strstr(blasmux_error_message(), path));
    assert_false(is_valid());

    unsetenv("XDG_CACHE_HOME");
    unsetenv("HOME");
    store_path(&BACKEND, path);
    assert_int_equal(store_write(path, &written), BLASMUX_UNAVAILABLE);
    assert_non_null(strstr(blasmux_error_message(), "XDG_CACHE_HOME"));
    assert_false(is_valid());
}

TEST(a_reader_of_the_old_file_is_not_disturbed_by_a_new_one) {
    size_t size = 0;
    char *old = stored_text(&size), *seen = calloc(2, size), pattern[PATH_MAX];
    int reader = open(path, O_RDONLY);
    written.count = 0;
    store();
    assert_int_equal(read(reader, seen, 2 * size), size);
    assert_string_equal(seen, old);
    close(reader);
    free(old);
    free(seen);

    glob_t found;
    SET_TEXT(pattern, "%s*", path);
    assert_int_equal(glob(pattern, 0, NULL, &found), 0);
    assert_int_equal(found.gl_pathc, 1); /* no temporary file is left */
    globfree(&found);
}

#define WITH_PROFILE(test) cmocka_unit_test_setup_teardown(test, store_a_profile, clear_up)

int main(void) {
    const struct CMUnitTest tests[] = {
        WITH_PROFILE(a_profile_reads_back_as_it_was_written),
        WITH_PROFILE(a_decimal_comma_changes_nothing),
        WITH_PROFILE(another_format_version_is_void),
        WITH_PROFILE(a_truncation_or_a_flipped_bit_is_noticed),
        WITH_PROFILE(a_rate_of_zero_is_refused),
        WITH_PROFILE(a_changed_or_removed_library_makes_it_stale),
        WITH_PROFILE(only_a_search_path_that_hides_a_library_makes_it_stale),
        WITH_PROFILE(a_hang_is_forgotten_with_a_new_search_path_or_time_limit_or_after_an_hour),
        WITH_PROFILE(another_driver_has_a_file_of_its_own),
        WITH_PROFILE(an_unwritable_or_absent_folder_is_an_error_that_names_its_cause),
        WITH_PROFILE(a_reader_of_the_old_file_is_not_disturbed_by_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
