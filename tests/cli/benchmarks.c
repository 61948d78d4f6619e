/* The benchmark programs run, and their arithmetic is right. No speed is asked of anything. */
#include "run.h"

#include <stdio.h>

TEST(the_floor_counts_only_bytes_that_must_cross) {
    const char *cases = write_file("floor.txt", "dgemm 500 500 4 beta=1\n"
                                                "dgemm 10 10 5500 transb=T b=a pad=7\n"
                                                "ctrsm 550 1\n"
                                                "dgemmtr 550 1\n");
    const char *times = write_file("floor.csv", "dgemm 500 500 4 beta=12,auto,ok,7,\n"
                                                "dgemm 500 500 4 beta=1,auto,ok,1234.5,\n"
                                                "dgemm 500 500 4 beta=1,nvblas,ok,9,\n"
                                                "ctrsm 550 1,auto,WRONG,1,\n");
    const struct child *child =
        run_built("benchmarks/floor", WORDS(cases, "-b", "testdevice", "-t", times), NULL);
    expect_status(child, 0);
    expect_text(child, "^dgemm 500 500 4 beta=1 +0.001 +0.036 +0.034 .* 1234.500 ");
    expect_text(child, "^dgemm 10 10 5500 .* b=a +0.008 +0.000 +0.007 ");
    expect_text(child, "^ctrsm 550 1 +0.022 +0.000 +0.020 ");
    expect_text(child, "^dgemmtr 550 1 +0.000 +0.022 +0.020 ");
    expect_text(child, "1 of 4 cases.*MISSED$");
}

TEST(the_floor_refuses_a_wrong_device) {
    const struct child *child =
        run_built("benchmarks/floor", WORDS(write_file("one.txt", "dgemm 20"), "-b", "testdevice"),
                  WORDS("TESTDEVICE_WRONG_GEMM=1"));
    expect_status(child, 1);
    expect_text(child, "testdevice is unusable: .*gemm");
}

TEST(overhead_covers_both_interfaces) {
    const struct child *child = run_built("benchmarks/overhead", WORDS("-s", "0.01"), NULL);
    expect_status(child, 0);
    expect_text(child, "^ddot_ +4 .*\ncblas_ddot +4 ");
    expect_text(child, "^[0-8] of 8 within their target");
}

TEST(small_takes_random_shapes) {
    const struct child *child = run_built("benchmarks/small", WORDS("-ossyrk", "-r2", "-s3"), NULL);
    expect_status(child, 0);
    expect_text(child, "^ssyrk .* times OpenBLAS");
    expect_text(child, "^[0-9]+ of 140 cases at any size");
}

TEST(the_sweep_checks_every_interface) {
    const struct child *child =
        run_built("benchmarks/sweep", WORDS("-l5", "-n2", "-r2", "-w0"), NULL);
    expect_status(child, 0);
    assert_int_equal(count_in(child->output, "level 1: "), 7);
    assert_int_equal(count_in(child->output, "level 3: "), 8);
}

TEST(selection_writes_a_row_for_each_call) {
    const struct child *child = run_built(
        "benchmarks/selection", WORDS("-n3", "-l40", "-btestdevice", "--csv=calls.csv"), NULL);
    expect_status(child, 0);
    expect_text(child, "^3 calls from seed 1 .* 0 offloaded");
    struct child csv = run_command(WORDS("cat", "calls.csv"), NULL);
    assert_int_equal(count_in(csv.output, ",openblas,small,testdevice,") +
                         count_in(csv.output, ",small,small,testdevice,"),
                     3);
    child_free(&csv);
}

TEST(throughput_covers_threads_and_processes) {
    const char *cases = write_file("mix.txt", "dgemm 8\nstrsm 20\n");
    const struct child *child =
        run_built("benchmarks/throughput", WORDS(cases, "-t3", "-p2", "-s0.01"), NULL);
    expect_status(child, 0);
    expect_text(child, "^ +1 +3 .* 0%\n +2 +1 .* 0%\nleast ratio");
}

TEST(start_up_covers_preloading_and_whole_programs) {
    const struct child *child =
        run_built("benchmarks/start_up", WORDS("-s16", "-n2", "-r1", "-btestdevice"),
                  WORDS("ASAN_OPTIONS=verify_asan_link_order=0"));
    expect_status(child, 0);
    expect_text(child, "^preloading .* and 0 threads");
    expect_text(child, "^ +2 x dgemm 16 +auto .*\n +1 x dgemm 16 .*\nmost added");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_floor_counts_only_bytes_that_must_cross),
        cmocka_unit_test(the_floor_refuses_a_wrong_device),
        cmocka_unit_test(overhead_covers_both_interfaces),
        cmocka_unit_test(small_takes_random_shapes),
        cmocka_unit_test(the_sweep_checks_every_interface),
        cmocka_unit_test(selection_writes_a_row_for_each_call),
        cmocka_unit_test(throughput_covers_threads_and_processes),
        cmocka_unit_test(start_up_covers_preloading_and_whole_programs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
