/* Steps that tests of buffers share. */
#include "fixture.h"

#include "support/random.h"

#include <regex.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

blasmux_device *the_device(void) {
    static blasmux_device *device;
    if (!device)
        EXPECT_OK(blasmux_device_best(&device));
    return device;
}

blasmux_queue *the_queue(void) {
    static blasmux_queue *queue;
    if (!queue)
        queue = new_queue(the_device());
    return queue;
}

const char *backend_name(void) {
    blasmux_device_entry entry;
    EXPECT_OK(blasmux_device_describe(the_device(), &entry));
    return entry.backend;
}

bool is_on(const char *backend) {
    return strcmp(backend_name(), backend) == 0;
}

blasmux_device *other_device(void) {
    blasmux_device *device = NULL;
    EXPECT_OK(blasmux_device_open(is_on("openblas") ? "testdevice" : "openblas", 0, &device));
    return device;
}

static bool has_word(const char *text, const char *word) {
    char pattern[BLASMUX_NAME_SIZE];
    regex_t expression;
    snprintf(pattern, sizeof pattern, "\\<%s\\>", word);
    assert_int_equal(regcomp(&expression, pattern, REG_EXTENDED | REG_NOSUB), 0);
    bool is_found = regexec(&expression, text, 0, NULL, 0) == 0;
    regfree(&expression);
    return is_found;
}

void expect_status(blasmux_status got, blasmux_status status, const char *word, const char *file,
                   int line) {
    if (got == status && (!word || has_word(blasmux_error_message(), word)))
        return;
    fprintf(stderr, "%s:%d: expected status %d and '%s', but got %d and '%s'\n", file, line, status,
            word ? word : "", got, got ? blasmux_error_message() : "");
    _fail(file, line);
}

blasmux_queue *new_queue(blasmux_device *device) {
    blasmux_queue *queue = NULL;
    EXPECT_OK(blasmux_queue_create(device, &queue));
    return queue;
}

blasmux_buffer *buffer_with(blasmux_queue *queue, const void *contents, size_t bytes) {
    blasmux_buffer *buffer = NULL;
    EXPECT_OK(blasmux_buffer_create(blasmux_queue_device(queue), bytes, &buffer));
    EXPECT_OK(blasmux_upload_vector(queue, 1, (int64_t)bytes, contents, 1, buffer, 0, 1, true));
    return buffer;
}

void read_buffer(blasmux_queue *queue, const blasmux_buffer *buffer, void *host, size_t bytes) {
    EXPECT_OK(blasmux_download_vector(queue, 1, (int64_t)bytes, buffer, 0, 1, host, 1, true));
}

void expect_contents(blasmux_queue *queue, const blasmux_buffer *buffer, const void *expected,
                     size_t bytes) {
    void *contents = malloc(bytes);
    read_buffer(queue, buffer, contents, bytes);
    bool is_same = memcmp(contents, expected, bytes) == 0;
    free(contents);
    assert_true(is_same);
}

unsigned char *random_bytes(uint64_t *seed, size_t count) {
    uint64_t *words = malloc(count + sizeof *words);
    for (size_t i = 0; i <= count / sizeof *words; i++)
        words[i] = random_bits(seed);
    return (unsigned char *)words;
}

blasmux_call send_sample(blasmux_queue *queue, const struct sample *sample) {
    blasmux_call sent = sample->call;
    if (sent.routine == BLASMUX_IMATCOPY)
        sent.b.base = NULL;
    for (int place = 0; place < PLACE_COUNT; place++) {
        blasmux_operand *operand = operand_at(&sent, place);
        if (operand->base)
            operand->base = buffer_with(queue, operand->base, sample->bytes[place]);
    }
    return sent;
}

void fetch_sample(blasmux_queue *queue, blasmux_call *sent, struct sample *sample) {
    for (int place = 0; place < PLACE_COUNT; place++) {
        blasmux_buffer *buffer = operand_at(sent, place)->base;
        if (buffer)
            read_buffer(queue, buffer, operand_at(&sample->call, place)->base,
                        sample->bytes[place]);
        blasmux_buffer_destroy(buffer);
    }
}

blasmux_call_report expect_right(blasmux_queue *queue, uint64_t *seed, const blasmux_call *call) {
    struct sample sample = sample_create(seed, call, 3 * random_between(seed, 0, 1));
    struct sample expected = sample_solved(&sample);
    blasmux_call sent = send_sample(queue, &sample);
    blasmux_status status = call_on_buffers(queue, &sent);
    if (status != BLASMUX_OK)
        print_call(call);
    EXPECT_OK(status);
    blasmux_call_report report;
    assert_true(blasmux_last_call(&report));
    fetch_sample(queue, &sent, &sample);
    assert_true(samples_agree(&sample, &expected));
    sample_destroy(&sample);
    sample_destroy(&expected);
    return report;
}

void expect_queue_to_work(blasmux_queue *queue) {
    uint64_t seed = 1;
    blasmux_call call = {BLASMUX_GEMM, BLASMUX_S, 'C',    .transa = 'N', .transb = 'N',
                         .m = 5,       .n = 4,    .k = 3, .alpha.re = 2, .beta.re = -1};
    draw_spacing(&seed, &call);
    assert_string_equal(expect_right(queue, &seed, &call).reason_name, "resident");
}
