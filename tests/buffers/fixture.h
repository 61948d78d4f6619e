/* The named back end's device with one queue, and the steps that tests of buffers share. */
#ifndef BUFFERS_FIXTURE_H
#define BUFFERS_FIXTURE_H

#include "sample.h"
#include "support/test.h"

/* Both are made at the first use, which must not be a race. */
blasmux_device *the_device(void);
blasmux_queue *the_queue(void);

const char *backend_name(void);
bool is_on(const char *backend);

/* Another device than the_device(): the CPU, or for the CPU the test device. */
blasmux_device *other_device(void);

/* Demands this status, and a message that has `word`, if any, as a whole word. */
#define EXPECT_FAILURE(call, status, word) expect_status(call, status, word, __FILE__, __LINE__)
#define EXPECT_REFUSAL(call, word) EXPECT_FAILURE(call, BLASMUX_INVALID_ARGUMENT, word)
#define EXPECT_OK(call) EXPECT_FAILURE(call, BLASMUX_OK, NULL)
void expect_status(blasmux_status got, blasmux_status status, const char *word, const char *file,
                   int line);

blasmux_queue *new_queue(blasmux_device *device);

/* These move the first `bytes` of a buffer, and wait. */
blasmux_buffer *buffer_with(blasmux_queue *queue, const void *contents, size_t bytes);
void read_buffer(blasmux_queue *queue, const blasmux_buffer *buffer, void *host, size_t bytes);
void expect_contents(blasmux_queue *queue, const blasmux_buffer *buffer, const void *expected,
                     size_t bytes);

/* Random bytes, which the caller frees. */
unsigned char *random_bytes(uint64_t *seed, size_t count);

/* For a call with a blasmux_buffer as each base. */
blasmux_status call_on_buffers(blasmux_queue *queue, const blasmux_call *call);

/* A sample's call, on buffers that hold its arrays. The second brings them back and frees them. */
blasmux_call send_sample(blasmux_queue *queue, const struct sample *sample);
void fetch_sample(blasmux_queue *queue, blasmux_call *sent, struct sample *sample);

/* Demands that a call is right on buffers of just the needed size, or on longer ones. Returns where
 * it ran. */
blasmux_call_report expect_right(blasmux_queue *queue, uint64_t *seed, const blasmux_call *call);

/* The same for a small sgemm. */
void expect_queue_to_work(blasmux_queue *queue);

#endif
