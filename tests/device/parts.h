/* What the files of the test device share. */
#ifndef TESTDEVICE_PARTS_H
#define TESTDEVICE_PARTS_H

#include "testdevice.h"

#include <blasmux/backend.h>

#include <stdatomic.h>

/* Queue threads share only relaxed atomics, which leave a race visible to the thread sanitizer. */
#define RELAXED memory_order_relaxed

/* ---- stack.c ---- */

extern const blasmux_host *host;

struct device {
    blasmux_device_info info;
    atomic_bool was_reset;
};

extern struct device devices[BLASMUX_MAX_DEVICES];
extern bool gives_wrong_gemm;
extern int64_t largest_solve;

/* Aborts, since the core has broken `rule`. */
_Noreturn void report_broken(const char *rule);

static inline void require(bool holds, const char *rule) {
    if (!holds)
        report_broken(rule);
}

void require_entered(const struct device *device);

/* ---- controls.c ---- */

struct tallies {
    _Atomic int64_t loads, opened, operations, computes, bytes_up, bytes_down, direct_bytes_up,
        direct_bytes_down, live_bytes, peak_bytes, pinned_bytes, objects, queued, errors;
};

extern struct tallies tallies;
extern _Atomic int64_t memory_cap;
extern atomic_uint delay_seed;

void tally(_Atomic int64_t *counter, int64_t amount);

/* Counts an operation, and makes it fail if that is planned. If the device is to be lost there,
 * sets *loses, or with NULL loses it now. */
blasmux_status begin_operation(const char *name, bool *loses);
void lose_device(void);
bool is_lost(void);
bool scribbles(void);
/* BLASMUX_OK unless the device is lost. */
blasmux_status report_loss(void);
void wait_while_held(void);

/* ---- objects.c ---- */

enum object_kind { MEMORY, PINNED, PINNED_BY_PROGRAM, QUEUE, EVENT };

/* The start of every handle. */
struct object {
    struct object *next;
    enum object_kind kind;
    struct device *device;
    void (*destroy)(struct object *object); /* optional */
    char *data;
    size_t bytes;
    atomic_int uses; /* by queued work */
};

void *object_create(const struct object *fields, size_t size);
/* Aborts unless `handle` is alive, of this kind, and on an entered device. */
void *object_check(void *handle, enum object_kind kind);
/* NULL unless `handle` is alive, of this kind, and on this device. */
struct object *object_find(void *handle, enum object_kind kind, const struct device *device);
/* The object whose data holds a whole range, or NULL. */
struct object *object_covering(enum object_kind kind, const void *start, size_t bytes);
void object_release(struct object *object);
void objects_reset(void);

/* ---- queue.c ---- */

enum { MOST_OPERANDS = 6 };

struct job {
    struct job *next;
    void (*run)(const struct job *job);
    void (*scribble)(const struct job *job); /* optional */
    struct object *memories[MOST_OPERANDS];
    bool loses_device;
    struct queue *awaited;
    int64_t ticket;
    double *time; /* for a timer's mark */
    blasmux_copy copy;
    blasmux_call call;
};

blasmux_status submit(void *handle, const char *name, struct job job);
blasmux_status create_queue(void *device, void **handle);
blasmux_status finish(void *handle);
blasmux_status is_idle(void *handle, bool *is_empty);
void *native_queue(void *handle);
blasmux_status wrap_queue(void **device, int *index, void *native, void **handle);
void destroy_queue(void *handle);
blasmux_status start_timer(void *handle, int timer);
blasmux_status stop_timer(void *handle, int timer, double *seconds);
void destroy_event(void *event);
blasmux_status create_event(void *device, void **event);
blasmux_status record(void *queue, void *event);
blasmux_status wait_for(void *queue, void *handle);
blasmux_status query(void *handle, bool *done);

/* ---- memory.c ---- */

enum { GARBAGE = 0x47 }; /* a large finite number in every precision */

blasmux_status allocate(void *handle, size_t bytes, void **memory);
void release(void *device, void *memory);
blasmux_status allocate_pinned(void *device, size_t bytes, void **pinned);
void release_pinned(void *device, void *start);
blasmux_status check_memory(void *device, void *native, size_t bytes);
bool is_pinned(void *device, const void *start, size_t bytes);
blasmux_status upload(void *queue, const blasmux_copy *copy);
blasmux_status download(void *queue, const blasmux_copy *copy);

/* ---- compute.c ---- */

blasmux_status load_arithmetic(const char *file);
bool supports(void *device, const blasmux_call *call);
blasmux_status compute(void *queue, const blasmux_call *call);
blasmux_status scale(void *queue, const blasmux_call *call);

#endif
