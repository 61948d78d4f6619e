/* Buffers, pinned memory, and copies to and from them. */
#include "fixture.h"

#include "support/random.h"

#include <stdlib.h>
#include <string.h>

static uint64_t seed;

/* A vector has rows = 0. */
struct copy {
    size_t element_size;
    int64_t rows, columns, host_stride, offset, stride;
    size_t misalignment; /* of the host memory */
    bool is_pinned, is_queued;
};

static int64_t run_of(const struct copy *copy) {
    return copy->rows ? copy->rows : 1;
}

static blasmux_status transfer(const struct copy *copy, void *host, blasmux_buffer *buffer,
                               bool is_upload) {
    blasmux_queue *queue = the_queue();
    size_t size = copy->element_size;
    int64_t rows = copy->rows, n = copy->columns, near = copy->host_stride, far = copy->stride;
    bool wait = !copy->is_queued;
    if (rows == 0)
        return is_upload ? blasmux_upload_vector(queue, size, n, host, near, buffer, copy->offset,
                                                 far, wait)
                         : blasmux_download_vector(queue, size, n, buffer, copy->offset, far, host,
                                                   near, wait);
    return is_upload ? blasmux_upload_matrix(queue, size, rows, n, host, near, buffer, copy->offset,
                                             far, wait)
                     : blasmux_download_matrix(queue, size, rows, n, buffer, copy->offset, far,
                                               host, near, wait);
}

/* Both sides start as random bytes and end at the last element, and are compared whole. */
static void check_direction(const struct copy *copy, bool is_upload) {
    size_t size = copy->element_size, width = run_of(copy) * size;
    size_t near_bytes = (copy->columns - 1) * copy->host_stride * size + width;
    size_t far_bytes = (copy->offset + (copy->columns - 1) * copy->stride) * size + width;
    unsigned char *near = random_bytes(&seed, near_bytes), *far = random_bytes(&seed, far_bytes);
    blasmux_buffer *buffer = buffer_with(the_queue(), far, far_bytes);
    void *memory = NULL;
    if (copy->is_pinned)
        EXPECT_OK(blasmux_host_allocate(the_device(), copy->misalignment + near_bytes, &memory));
    else
        memory = malloc(copy->misalignment + near_bytes);
    char *host = memcpy((char *)memory + copy->misalignment, near, near_bytes);

    EXPECT_OK(transfer(copy, host, buffer, is_upload));
    if (copy->is_queued)
        EXPECT_OK(blasmux_queue_finish(the_queue()));
    for (int64_t column = 0; column < copy->columns; column++) {
        unsigned char *here = near + column * copy->host_stride * size;
        unsigned char *there = far + (copy->offset + column * copy->stride) * size;
        memcpy(is_upload ? there : here, is_upload ? here : there, width);
    }
    assert_int_equal(memcmp(host, near, near_bytes), 0);
    expect_contents(the_queue(), buffer, far, far_bytes);

    if (copy->is_pinned)
        EXPECT_OK(blasmux_host_free(the_device(), memory));
    else
        free(memory);
    blasmux_buffer_destroy(buffer);
    free(near);
    free(far);
}

static void check_copy(struct copy copy) {
    check_direction(&copy, true);
    check_direction(&copy, false);
}

TEST(small_copies_of_any_element_size_leave_the_gaps_alone) {
    for (size_t size = 1; size <= 17; size++)
        for (int variant = 0; variant < 8; variant++) {
            struct copy copy = {size, .rows = variant & 1 ? random_between(&seed, 1, 9) : 0,
                                .columns = random_between(&seed, 1, 40)};
            copy.host_stride = run_of(&copy) + (variant & 2);
            copy.stride = run_of(&copy) + (variant & 4 ? 3 : 0);
            copy.offset = random_between(&seed, 0, 7);
            copy.misalignment = random_between(&seed, 0, 3);
            copy.is_pinned = random_between(&seed, 0, 7) == 0;
            copy.is_queued = random_between(&seed, 0, 1);
            check_copy(copy);
        }
}

/* The fields are the element size, rows, columns, host stride, offset and stride. */
static const struct copy LARGE_COPIES[] = {
    {4, 0, 700001, 1, 3, .stride = 1},           {1, 0, 600001, 1, 1, .stride = 1},
    {16, 0, 40000, 2, 1, .stride = 1},           {12, 0, 50000, 1, 0, .stride = 2},
    {8, 301, 299, 310, 5, .stride = 301},        {4, 515, 300, 515, 1, .stride = 517},
    {2, 1002, 280, 1004, 2, .stride = 1010},     {3, 501, 400, 503, 1, .stride = 507},
    {4, 150001, 3, 150004, 2, .stride = 150002}, {4, 0, 200000, 1, 0, 1, .misalignment = 1},
};

TEST(large_copies_do_too) {
    for (int i = 0; i < LENGTH(LARGE_COPIES); i++) {
        struct copy copy = LARGE_COPIES[i];
        copy.is_queued = i % 2;
        check_copy(copy);
    }
}

TEST(large_copies_of_pinned_memory_do_too) {
    for (int i = 0; i < LENGTH(LARGE_COPIES); i += 2) {
        struct copy copy = LARGE_COPIES[i];
        copy.is_pinned = true, copy.is_queued = i % 4;
        check_copy(copy);
    }
}

TEST(a_copy_of_nothing_needs_no_memory) {
    blasmux_buffer *empty = buffer_with(the_queue(), NULL, 0);
    assert_int_equal(blasmux_buffer_size(empty), 0);
    EXPECT_OK(blasmux_download_matrix(the_queue(), 8, 0, INT64_MAX, empty, 0, 1, NULL, 1, true));
    EXPECT_OK(blasmux_upload_matrix(the_queue(), 8, 5, 0, NULL, 5, empty, 0, 5, true));
    blasmux_buffer_destroy(empty);
}

TEST(the_strides_of_a_single_run_may_be_anything) {
    check_copy((struct copy){8, 0, 1, INT64_MAX, 2, .stride = INT64_MAX});
    check_copy((struct copy){8, 3, 1, INT64_MAX, 2, .stride = INT64_MAX});
}

TEST(a_bad_copy_is_refused_by_name_and_writes_nothing) {
    static const struct {
        struct copy copy;
        const char *word;
    } BAD[] = {
        {{0, 0, 2, 1, 0, .stride = 1}, "element_size"},
        {{SIZE_MAX, 0, 2, 1, 0, .stride = 1}, "element_size"},
        {{PTRDIFF_MAX, 0, 2, 1, 0, .stride = 1}, "buffer"},
        {{4, 0, -1, 1, 0, .stride = 1}, "n"},
        {{4, 0, INT64_MIN, 1, 0, .stride = 1}, "n"},
        {{4, 0, INT64_MAX, 1, 0, .stride = 1}, "buffer"},
        {{4, 0, 17, 1, 0, .stride = 1}, "buffer"},
        {{4, 0, 16, 1, 1, .stride = 1}, "offset"},
        {{4, 0, 2, 1, -1, .stride = 1}, "offset"},
        {{4, 0, 2, 1, INT64_MIN, .stride = 1}, "offset"},
        {{4, 0, 2, 1, INT64_MAX, .stride = 1}, "offset"},
        {{4, 0, 2, 1, 1LL << 62, .stride = 1}, "offset"},
        {{4, 0, 2, 0, 0, .stride = 1}, "host_inc"},
        {{4, 0, 2, INT64_MAX, 0, .stride = 1}, "host_inc"},
        {{4, 0, 2, 1, 0, .stride = -1}, "inc"},
        {{4, 0, 2, 1, 0, .stride = 16}, "inc"},
        {{4, 0, 5, 1, 0, .stride = 1LL << 62}, "inc"},
        {{4, -1, 2, 1, 0, .stride = 1}, "rows"},
        {{4, 2, INT64_MIN, 2, 0, .stride = 2}, "columns"},
        {{4, 3, 2, 2, 0, .stride = 3}, "host_ld"},
        {{4, 3, 2, 1LL << 62, 0, .stride = 3}, "host_ld"},
        {{4, 3, 2, 3, 0, .stride = 2}, "ld"},
        {{4, 3, 2, 3, 0, .stride = 14}, "ld"},
        {{4, INT64_MAX, INT64_MAX, INT64_MAX, INT64_MAX, .stride = INT64_MAX}, "buffer"},
    };
    enum { BYTES = 64 };
    const struct copy good = {4, 0, 2, 1, 0, .stride = 1};
    unsigned char host[BYTES] = {0}, *contents = random_bytes(&seed, BYTES);
    blasmux_buffer *buffer = buffer_with(the_queue(), contents, BYTES), *foreign = NULL;
    EXPECT_OK(blasmux_buffer_create(other_device(), BYTES, &foreign));
    for (int is_upload = 0; is_upload < 2; is_upload++) {
        for (int i = 0; i < LENGTH(BAD); i++)
            EXPECT_REFUSAL(transfer(&BAD[i].copy, host, buffer, is_upload), BAD[i].word);
        EXPECT_REFUSAL(transfer(&good, NULL, buffer, is_upload), "host");
        EXPECT_REFUSAL(transfer(&good, host, NULL, is_upload), "buffer");
        EXPECT_REFUSAL(transfer(&good, host, foreign, is_upload), "buffer");
    }
    EXPECT_REFUSAL(blasmux_upload_vector(NULL, 1, 1, host, 1, buffer, 0, 1, true), "queue");
    assert_memory_equal(host, (char[BYTES]){0}, BYTES);
    expect_contents(the_queue(), buffer, contents, BYTES);
    blasmux_buffer_destroy(buffer);
    blasmux_buffer_destroy(foreign);
    free(contents);
}

TEST(more_memory_than_there_is_gives_a_status) {
    blasmux_device_entry entry;
    EXPECT_OK(blasmux_device_describe(the_device(), &entry));
    const size_t sizes[] = {entry.info.largest_buffer + 1, PTRDIFF_MAX, SIZE_MAX};
    blasmux_buffer *buffer = NULL;
    void *host = NULL;
    for (int i = 0; i < LENGTH(sizes); i++)
        EXPECT_FAILURE(blasmux_buffer_create(the_device(), sizes[i], &buffer), BLASMUX_NO_MEMORY,
                       "bytes");
    EXPECT_FAILURE(blasmux_host_allocate(the_device(), SIZE_MAX, &host), BLASMUX_NO_MEMORY,
                   "bytes");
    assert_true(!buffer && !host);
    expect_queue_to_work(the_queue());
}

TEST(null_handles_and_strange_host_memory_are_refused) {
    blasmux_buffer *buffer = NULL;
    void *host = NULL;
    EXPECT_REFUSAL(blasmux_buffer_create(NULL, 1, &buffer), "device");
    EXPECT_REFUSAL(blasmux_buffer_create(the_device(), 1, NULL), "buffer");
    EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), NULL, 1, &buffer), "native");
    EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), &host, SIZE_MAX, &buffer), "bytes");
    EXPECT_REFUSAL(blasmux_host_allocate(NULL, 1, &host), "device");
    EXPECT_REFUSAL(blasmux_host_allocate(the_device(), 1, NULL), "host");
    blasmux_buffer_destroy(NULL);
    assert_true(blasmux_buffer_size(NULL) == 0 && !blasmux_buffer_native(NULL));

    EXPECT_OK(blasmux_host_allocate(the_device(), 0, &host));
    EXPECT_REFUSAL(blasmux_host_free(NULL, host), "device");
    EXPECT_REFUSAL(blasmux_host_free(other_device(), host), "host");
    EXPECT_OK(blasmux_host_free(the_device(), host));
    EXPECT_REFUSAL(blasmux_host_free(the_device(), host), "host");
    EXPECT_OK(blasmux_host_free(the_device(), NULL));
}

TEST(a_wrapper_shares_the_memory_of_a_native_handle_and_leaves_it_alive) {
    const float before[] = {1, 2, 3, 4}, after[] = {1, 2, 5, 8};
    blasmux_buffer *buffer = buffer_with(the_queue(), before, sizeof before), *wrapper = NULL;
    blasmux_queue *queue = NULL;
    void *native = blasmux_buffer_native(buffer);
    if (!is_on("openblas"))
        EXPECT_REFUSAL(blasmux_buffer_wrap(the_device(), native, 1 << 30, &wrapper), "native");
    EXPECT_OK(blasmux_buffer_wrap(the_device(), native, sizeof before, &wrapper));
    EXPECT_OK(blasmux_queue_wrap(the_device(), blasmux_queue_native(the_queue()), &queue));
    assert_ptr_equal(blasmux_buffer_native(wrapper), native);
    assert_ptr_equal(blasmux_queue_native(queue), blasmux_queue_native(the_queue()));
    assert_ptr_equal(blasmux_queue_device(queue), the_device());
    EXPECT_OK(blasmux_saxpy(queue, 2, 2, wrapper, 0, 1, wrapper, 2, 1));
    blasmux_buffer_destroy(wrapper);
    blasmux_queue_destroy(queue);
    expect_contents(the_queue(), buffer, after, sizeof after);
    blasmux_buffer_destroy(buffer);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_copies_of_any_element_size_leave_the_gaps_alone),
        cmocka_unit_test(large_copies_do_too),
        cmocka_unit_test(large_copies_of_pinned_memory_do_too),
        cmocka_unit_test(a_copy_of_nothing_needs_no_memory),
        cmocka_unit_test(the_strides_of_a_single_run_may_be_anything),
        cmocka_unit_test(a_bad_copy_is_refused_by_name_and_writes_nothing),
        cmocka_unit_test(more_memory_than_there_is_gives_a_status),
        cmocka_unit_test(null_handles_and_strange_host_memory_are_refused),
        cmocka_unit_test(a_wrapper_shares_the_memory_of_a_native_handle_and_leaves_it_alive),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
