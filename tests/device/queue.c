/* Queues, each with a thread that runs its jobs in order, and the events between them. */
#include "parts.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <unistd.h>

enum { LONGEST_DELAY_MICROSECONDS = 400, SLOW_QUEUE_PERIOD = 4 };

struct queue {
    struct object object;
    unsigned number;
    pthread_t thread;
    pthread_mutex_t mutex;
    pthread_cond_t changed;
    struct job *first, *last;
    int64_t submitted, completed;
    bool is_closing;
};

/* Done once its queue has completed `ticket` jobs. */
struct event {
    struct object object;
    struct queue *queue;
    int64_t ticket;
};

static void wait_for_ticket(struct queue *queue, int64_t ticket) {
    pthread_mutex_lock(&queue->mutex);
    while (queue->completed < ticket)
        pthread_cond_wait(&queue->changed, &queue->mutex);
    pthread_mutex_unlock(&queue->mutex);
}

/* The seed picks one queue that lags at every job. The others pause now and then. */
static void dawdle(const struct queue *queue, unsigned *draws) {
    unsigned seed = atomic_load_explicit(&delay_seed, RELAXED);
    unsigned state = seed * 7919 + queue->number * 104729 + ++*draws;
    bool lags = seed % SLOW_QUEUE_PERIOD == queue->number % SLOW_QUEUE_PERIOD;
    if (seed && (lags || rand_r(&state) % 8 == 0))
        usleep((unsigned)rand_r(&state) % LONGEST_DELAY_MICROSECONDS);
}

static void count_uses(const struct job *job, int change) {
    for (int i = 0; i < MOST_OPERANDS; i++)
        if (job->memories[i])
            atomic_fetch_add_explicit(&job->memories[i]->uses, change, RELAXED);
    tally(&tallies.queued, change);
}

static void carry_out(const struct job *job) {
    if (job->loses_device)
        lose_device();
    if (job->awaited)
        wait_for_ticket(job->awaited, job->ticket);
    if (job->run && !is_lost())
        job->run(job);
    else if (job->scribble && scribbles())
        job->scribble(job);
    count_uses(job, -1);
}

static struct job *next_job(struct queue *queue) {
    pthread_mutex_lock(&queue->mutex);
    while (!queue->first && !queue->is_closing)
        pthread_cond_wait(&queue->changed, &queue->mutex);
    struct job *job = queue->first;
    if (job)
        queue->first = job->next;
    pthread_mutex_unlock(&queue->mutex);
    return job;
}

static void *serve(void *handle) {
    struct queue *queue = handle;
    unsigned draws = 0;
    fesetenv(FE_DFL_ENV);
    for (struct job *job = next_job(queue); job; job = next_job(queue)) {
        if (job->run)
            dawdle(queue, &draws);
        carry_out(job);
        free(job);
        pthread_mutex_lock(&queue->mutex);
        queue->completed++;
        pthread_cond_broadcast(&queue->changed);
        pthread_mutex_unlock(&queue->mutex);
    }
    return NULL;
}

blasmux_status submit(void *handle, const char *name, struct job job) {
    struct queue *queue = object_check(handle, QUEUE);
    blasmux_status status = begin_operation(name, &job.loses_device);
    if (status != BLASMUX_OK)
        return status;
    struct job *queued = malloc(sizeof job);
    if (!queued)
        abort();
    *queued = job;
    count_uses(queued, 1);
    pthread_mutex_lock(&queue->mutex);
    *(queue->first ? &queue->last->next : &queue->first) = queued;
    queue->last = queued;
    queue->submitted++;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
    return BLASMUX_OK;
}

static void close_queue(struct object *object) {
    struct queue *queue = (struct queue *)object;
    pthread_mutex_lock(&queue->mutex);
    queue->is_closing = true;
    pthread_cond_broadcast(&queue->changed);
    pthread_mutex_unlock(&queue->mutex);
    pthread_join(queue->thread, NULL);
}

blasmux_status create_queue(void *device, void **handle) {
    static atomic_uint created;
    require_entered(device);
    blasmux_status status = begin_operation("create_queue", NULL);
    if (status != BLASMUX_OK)
        return status;
    struct queue *queue = object_create(
        &(struct object){.kind = QUEUE, .device = device, .destroy = close_queue}, sizeof *queue);
    queue->number = created++;
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_cond_init(&queue->changed, NULL);
    if (pthread_create(&queue->thread, NULL, serve, queue) != 0)
        abort();
    pthread_setname_np(queue->thread, TESTDEVICE_THREAD_NAME);
    *handle = queue;
    return BLASMUX_OK;
}

blasmux_status finish(void *handle) {
    struct queue *queue = object_check(handle, QUEUE);
    blasmux_status status = begin_operation("finish", NULL);
    wait_for_ticket(queue, queue->submitted);
    return status != BLASMUX_OK ? status : report_loss();
}

blasmux_status create_event(void *device, void **event) {
    require_entered(device);
    blasmux_status status = begin_operation("create_event", NULL);
    if (status == BLASMUX_OK)
        *event =
            object_create(&(struct object){.kind = EVENT, .device = device}, sizeof(struct event));
    return status;
}

blasmux_status record(void *queue_handle, void *event_handle) {
    struct queue *queue = object_check(queue_handle, QUEUE);
    struct event *event = object_check(event_handle, EVENT);
    blasmux_status status = begin_operation("record", NULL);
    if (status == BLASMUX_OK) {
        event->queue = queue;
        event->ticket = queue->submitted;
    }
    return status;
}

static const struct event *recorded(void *handle) {
    const struct event *event = object_check(handle, EVENT);
    require(event->queue, "an event is recorded before it is used");
    return event;
}

blasmux_status wait_for(void *queue, void *handle) {
    const struct event *event = recorded(handle);
    return submit(queue, "wait", (struct job){.awaited = event->queue, .ticket = event->ticket});
}

/* Polling is not counted, so that the nth operation depends little on timing. */
blasmux_status query(void *handle, bool *done) {
    const struct event *event = recorded(handle);
    pthread_mutex_lock(&event->queue->mutex);
    bool is_reached = event->queue->completed >= event->ticket;
    pthread_mutex_unlock(&event->queue->mutex);
    blasmux_status status = is_reached ? begin_operation("query", NULL) : BLASMUX_OK;
    if (status == BLASMUX_OK)
        status = report_loss();
    *done = is_reached && status == BLASMUX_OK;
    return status;
}
