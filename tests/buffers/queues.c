/* Devices, and the order of work in queues, threads and forked children. */
#include "fixture.h"

#include "device/harness/steps.h"

#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

TEST(the_list_ends_with_the_cpu_and_has_the_device_in_use) {
    blasmux_device_entry entries[BLASMUX_MAX_DEVICES], own;
    int count = 0, again = 0, matches = 0;
    EXPECT_OK(blasmux_device_list(NULL, 0, &count));
    assert_in_range(count, 2, LENGTH(entries));
    entries[1].backend = NULL;
    EXPECT_OK(blasmux_device_list(entries, 1, &again));
    assert_true(again == count && !entries[1].backend);
    EXPECT_OK(blasmux_device_list(entries, LENGTH(entries), &count));
    assert_string_equal(entries[count - 1].backend, "openblas");
    assert_int_equal(entries[count - 1].info.kind, BLASMUX_DEVICE_CPU);

    EXPECT_OK(blasmux_device_describe(the_device(), &own));
    assert_string_equal(own.backend, getenv("BLASMUX_BACKEND"));
    assert_true(*own.info.name && own.info.memory > 0 && own.info.largest_buffer > 0);
    for (int i = 0; i < count; i++)
        matches += strcmp(entries[i].backend, own.backend) == 0 && entries[i].index == own.index &&
                   strcmp(entries[i].info.name, own.info.name) == 0;
    assert_int_equal(matches, 1);
    for (int i = 0; i < 2; i++) {
        blasmux_device *device = NULL;
        EXPECT_OK(blasmux_device_open(own.backend, i ? own.index : -1, &device));
        assert_ptr_equal(device, the_device());
    }
}

TEST(bad_arguments_about_devices_and_queues_are_refused_by_name) {
    blasmux_device *device = NULL;
    blasmux_queue *queue = NULL, *foreign = new_queue(other_device());
    EXPECT_REFUSAL(blasmux_device_list(NULL, 1, &(int){0}), "entries");
    EXPECT_REFUSAL(blasmux_device_list(NULL, 0, NULL), "count");
    EXPECT_REFUSAL(blasmux_device_open(NULL, 0, &device), "backend");
    EXPECT_REFUSAL(blasmux_device_open("nonesuch", 0, &device), "nonesuch");
    EXPECT_REFUSAL(blasmux_device_open(backend_name(), 0, NULL), "device");
    const int indices[] = {-2, BLASMUX_MAX_DEVICES - 1, BLASMUX_MAX_DEVICES, INT32_MAX, INT32_MIN};
    for (int i = 0; i < LENGTH(indices); i++)
        EXPECT_REFUSAL(blasmux_device_open(backend_name(), indices[i], &device), "index");
    EXPECT_REFUSAL(blasmux_device_best(NULL), "device");
    EXPECT_REFUSAL(blasmux_device_describe(NULL, &(blasmux_device_entry){0}), "device");
    EXPECT_REFUSAL(blasmux_device_describe(the_device(), NULL), "entry");
    EXPECT_REFUSAL(blasmux_queue_create(NULL, &queue), "device");
    EXPECT_REFUSAL(blasmux_queue_create(the_device(), NULL), "queue");
    EXPECT_REFUSAL(blasmux_queue_finish(NULL), "queue");
    EXPECT_REFUSAL(blasmux_queue_is_idle(NULL, &(bool){0}), "queue");
    EXPECT_REFUSAL(blasmux_queue_is_idle(the_queue(), NULL), "is_idle");
    EXPECT_REFUSAL(blasmux_queue_wait_for(NULL, the_queue()), "queue");
    EXPECT_REFUSAL(blasmux_queue_wait_for(the_queue(), NULL), "other");
    EXPECT_REFUSAL(blasmux_queue_wait_for(the_queue(), foreign), "other");
    EXPECT_REFUSAL(blasmux_timer_start(NULL), "queue");
    EXPECT_REFUSAL(blasmux_timer_stop(the_queue(), NULL), "seconds");
    EXPECT_REFUSAL(blasmux_timer_stop(the_queue(), &(double){0}), "timer");
    assert_true(!device && !queue && !blasmux_queue_native(NULL) && !blasmux_queue_device(NULL));
    blasmux_queue_destroy(NULL);
    blasmux_queue_destroy(foreign);
    expect_queue_to_work(the_queue());
}

/* Large enough for copies to be staged. */
enum { COUNT = 150000, BYTES = COUNT * sizeof(float) };

struct counter {
    float *host;
    blasmux_buffer *ones, *total;
};

static void fill(float *host, float value) {
    for (int i = 0; i < COUNT; i++)
        host[i] = value;
}

static struct counter counter_create(blasmux_queue *queue) {
    struct counter counter = {.host = calloc(1, BYTES)};
    counter.total = buffer_with(queue, counter.host, BYTES);
    fill(counter.host, 1);
    counter.ones = buffer_with(queue, counter.host, BYTES);
    return counter;
}

static void count_up(blasmux_queue *queue, const struct counter *counter, int times) {
    for (int i = 0; i < times; i++)
        EXPECT_OK(blasmux_saxpy(queue, COUNT, 1, counter->ones, 0, 1, counter->total, 0, 1));
}

static void expect_total_and_destroy(blasmux_queue *queue, struct counter counter, float total) {
    fill(counter.host, total);
    expect_contents(queue, counter.total, counter.host, BYTES);
    blasmux_buffer_destroy(counter.ones);
    blasmux_buffer_destroy(counter.total);
    free(counter.host);
}

TEST(copies_keep_their_place_among_queued_work) {
    struct counter counter = counter_create(the_queue());
    count_up(the_queue(), &counter, 10);
    fill(counter.host, 100);
    EXPECT_OK(blasmux_upload_vector(the_queue(), sizeof(float), COUNT, counter.host, 1,
                                    counter.ones, 0, 1, false));
    count_up(the_queue(), &counter, 3);
    EXPECT_OK(blasmux_queue_finish(the_queue()));
    count_up(the_queue(), &counter, 3);
    expect_total_and_destroy(the_queue(), counter, 610);
}

TEST(two_queues_take_turns_by_waiting_for_each_other) {
    blasmux_queue *queues[] = {the_queue(), new_queue(the_device())};
    struct counter counter = counter_create(the_queue());
    for (int turn = 0; turn < 8; turn++) {
        count_up(queues[turn % 2], &counter, 3);
        EXPECT_OK(blasmux_queue_wait_for(queues[1 - turn % 2], queues[turn % 2]));
    }
    EXPECT_OK(blasmux_queue_wait_for(the_queue(), the_queue()));
    expect_total_and_destroy(the_queue(), counter, 24);
    blasmux_queue_destroy(queues[1]);
}

TEST(an_idle_or_destroyed_queue_has_done_its_work) {
    blasmux_queue *queue = new_queue(the_device());
    struct counter counter = counter_create(the_queue());
    count_up(the_queue(), &counter, 5);
    for (bool is_idle = false; !is_idle; sched_yield())
        EXPECT_OK(blasmux_queue_is_idle(the_queue(), &is_idle));
    count_up(queue, &counter, 5);
    blasmux_queue_destroy(queue);
    expect_total_and_destroy(the_queue(), counter, 10);
}

TEST(a_buffer_may_be_destroyed_under_queued_work) {
    struct counter counter = counter_create(the_queue());
    count_up(the_queue(), &counter, 10);
    blasmux_buffer_destroy(counter.ones);
    counter.ones = NULL;
    expect_total_and_destroy(the_queue(), counter, 10);
}

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

TEST(a_timer_waits_and_gives_part_of_the_time_that_passed) {
    struct counter counter = counter_create(the_queue());
    double start = now(), seconds = -1;
    bool is_idle = false;
    EXPECT_OK(blasmux_timer_start(the_queue()));
    count_up(the_queue(), &counter, 20);
    EXPECT_OK(blasmux_timer_stop(the_queue(), &seconds));
    /* No device moves these 36 MB in a microsecond. The two clocks may drift a little. */
    assert_true(seconds > 1e-6 && seconds < 1.1 * (now() - start));
    EXPECT_OK(blasmux_queue_is_idle(the_queue(), &is_idle));
    assert_true(is_idle);
    EXPECT_REFUSAL(blasmux_timer_stop(the_queue(), &seconds), "timer");
    expect_total_and_destroy(the_queue(), counter, 20);
}

static void *work_beside_others(void *shared) {
    for (int round = 0; round < 3; round++) {
        blasmux_queue *own = new_queue(the_device());
        struct counter counter = counter_create(own);
        count_up(own, &counter, 1);
        count_up(the_queue(), shared, 1);
        EXPECT_OK(blasmux_queue_wait_for(the_queue(), own));
        count_up(the_queue(), &counter, 1);
        expect_gemm("named");
        expect_queue_to_work(round % 2 ? own : the_queue());
        EXPECT_OK(blasmux_queue_wait_for(own, the_queue()));
        expect_total_and_destroy(own, counter, 2);
        blasmux_queue_destroy(own);
    }
    return NULL;
}

TEST(threads_use_their_own_and_a_shared_queue_beside_plain_calls) {
    pthread_t threads[4];
    struct counter shared = counter_create(the_queue());
    setenv("CMOCKA_TEST_ABORT", "1", 1);
    for (int i = 0; i < LENGTH(threads); i++)
        threads[i] = start(work_beside_others, &shared);
    for (int i = 0; i < LENGTH(threads); i++)
        join(threads[i]);
    unsetenv("CMOCKA_TEST_ABORT");
    expect_total_and_destroy(the_queue(), shared, 3 * LENGTH(threads));
}

static int carry_on_in_the_child(void *buffer) {
    begin_scenario();
    blasmux_device *device = NULL;
    if (!is_on("openblas")) {
        EXPECT_FAILURE(blasmux_queue_finish(the_queue()), BLASMUX_UNAVAILABLE, "forked");
        EXPECT_FAILURE(blasmux_device_open(backend_name(), -1, &device), BLASMUX_UNAVAILABLE,
                       "forked");
    }
    blasmux_buffer_destroy(buffer);
    blasmux_queue_destroy(the_queue());
    EXPECT_OK(blasmux_set_backend("auto"));
    EXPECT_OK(blasmux_device_best(&device));
    blasmux_queue *queue = new_queue(device);
    expect_queue_to_work(queue);
    blasmux_queue_destroy(queue);
    _exit(EXIT_SUCCESS); /* the leak checker would miss the threads that the fork left behind */
}

TEST(a_forked_child_gets_the_cpu_and_leaves_its_parent_unharmed) {
    struct counter counter = counter_create(the_queue());
    count_up(the_queue(), &counter, 4);
    if (IS_SANITIZED) /* their own locks do not survive a fork beside running threads */
        EXPECT_OK(blasmux_queue_finish(the_queue()));
    expect_ending(run_function(carry_on_in_the_child, counter.ones, NULL), EXIT_SUCCESS, NULL);
    expect_total_and_destroy(the_queue(), counter, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_list_ends_with_the_cpu_and_has_the_device_in_use),
        cmocka_unit_test(bad_arguments_about_devices_and_queues_are_refused_by_name),
        cmocka_unit_test(copies_keep_their_place_among_queued_work),
        cmocka_unit_test(two_queues_take_turns_by_waiting_for_each_other),
        cmocka_unit_test(an_idle_or_destroyed_queue_has_done_its_work),
        cmocka_unit_test(a_buffer_may_be_destroyed_under_queued_work),
        cmocka_unit_test(a_timer_waits_and_gives_part_of_the_time_that_passed),
        cmocka_unit_test(a_forked_child_gets_the_cpu_and_leaves_its_parent_unharmed),
        cmocka_unit_test(threads_use_their_own_and_a_shared_queue_beside_plain_calls),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
