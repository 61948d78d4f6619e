/* Queues, each with a thread that runs its jobs in order, and the events between them. */
#include "parts.h"

#include <fenv.h>
#include <pthread.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

enum { LONGEST_DELAY_MICROSECONDS = 400, SLOW_QUEUE_PERIOD = 4 };

/* A wrapped queue has its own `callers` and `marks`, and for the rest uses those of `native`. */
struct queue {
    struct object object;
    struct queue *native;
    atomic_int callers;
    double marks[BLASMUX_TIMERS][2];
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

/* Gives the native queue. leave_queue must follow. */
static struct queue *enter_queue(void *handle) {
    struct queue *queue = object_check(handle, QUEUE);
    require(atomic_fetch_add_explicit(&queue->callers, 1, RELAXED) == 0,
            "one thread at a time is in a queue");
    return object_check(queue->native, QUEUE);
}

static blasmux_status leave_queue(void *handle, blasmux_status status) {
    atomic_fetch_sub_explicit(&((struct queue *)handle)->callers, 1, RELAXED);
    return status;
}

static int64_t last_ticket(struct queue *queue) {
    pthread_mutex_lock(&queue->mutex);
    int64_t ticket = queue->submitted;
    pthread_mutex_unlock(&queue->mutex);
    return ticket;
}

static bool has_reached(struct queue *queue, int64_t ticket) {
    pthread_mutex_lock(&queue->mutex);
    bool is_reached = queue->completed >= ticket;
    pthread_mutex_unlock(&queue->mutex);
    return is_reached;
}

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
    struct queue *queue = enter_queue(handle);
    blasmux_status status = begin_operation(name, &job.loses_device);
    if (status != BLASMUX_OK)
        return leave_queue(handle, status);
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
    return leave_queue(handle, BLASMUX_OK);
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
    queue->native = queue;
    queue->number = created++;
    pthread_mutex_init(&queue->mutex, NULL);
    pthread_cond_init(&queue->changed, NULL);
    if (pthread_create(&queue->thread, NULL, serve, queue) != 0)
        abort();
    pthread_setname_np(queue->thread, TESTDEVICE_THREAD_NAME);
    *handle = queue;
    return BLASMUX_OK;
}

void *native_queue(void *handle) {
    return ((struct queue *)handle)->native;
}

blasmux_status wrap_queue(void **device, int *index, void *native, void **handle) {
    (void)index;
    if (!object_find(native, QUEUE, *device))
        return host->fail(BLASMUX_INVALID_ARGUMENT, "it is no queue of this device");
    struct queue *queue =
        object_create(&(struct object){.kind = QUEUE, .device = *device}, sizeof *queue);
    queue->native = native;
    *handle = queue;
    return BLASMUX_OK;
}

void destroy_queue(void *handle) {
    struct queue *queue = enter_queue(handle);
    require(queue != handle || has_reached(queue, last_ticket(queue)),
            "a queue is not destroyed under queued work");
    object_release(handle);
}

blasmux_status finish(void *handle) {
    struct queue *queue = enter_queue(handle);
    blasmux_status status = begin_operation("finish", NULL);
    wait_for_ticket(queue, last_ticket(queue));
    return leave_queue(handle, status != BLASMUX_OK ? status : report_loss());
}

/* Polling is not counted, so that the nth operation depends little on timing. */
static blasmux_status poll_ticket(const char *name, struct queue *queue, int64_t ticket,
                                  bool *done) {
    bool is_reached = has_reached(queue, ticket);
    blasmux_status status = is_reached ? begin_operation(name, NULL) : BLASMUX_OK;
    if (status == BLASMUX_OK)
        status = report_loss();
    *done = is_reached && status == BLASMUX_OK;
    return status;
}

blasmux_status is_idle(void *handle, bool *is_empty) {
    struct queue *queue = enter_queue(handle);
    return leave_queue(handle, poll_ticket("is_idle", queue, last_ticket(queue), is_empty));
}

static void read_clock(const struct job *job) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    *job->time = (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

static double *marks_of(void *handle, int timer) {
    require(timer >= 0 && timer < BLASMUX_TIMERS, "a timer is one of the queue's");
    return ((struct queue *)object_check(handle, QUEUE))->marks[timer];
}

blasmux_status start_timer(void *handle, int timer) {
    return submit(handle, "start_timer",
                  (struct job){.run = read_clock, .time = marks_of(handle, timer)});
}

blasmux_status stop_timer(void *handle, int timer, double *seconds) {
    double *marks = marks_of(handle, timer);
    blasmux_status status =
        submit(handle, "stop_timer", (struct job){.run = read_clock, .time = marks + 1});
    if (status == BLASMUX_OK && (status = finish(handle)) == BLASMUX_OK)
        *seconds = marks[1] - marks[0];
    return status;
}

blasmux_status create_event(void *device, void **event) {
    require_entered(device);
    blasmux_status status = begin_operation("create_event", NULL);
    if (status == BLASMUX_OK)
        *event =
            object_create(&(struct object){.kind = EVENT, .device = device}, sizeof(struct event));
    return status;
}

void destroy_event(void *event) {
    object_release(object_check(event, EVENT));
}

blasmux_status record(void *queue_handle, void *event_handle) {
    struct queue *queue = enter_queue(queue_handle);
    struct event *event = object_check(event_handle, EVENT);
    blasmux_status status = begin_operation("record", NULL);
    if (status == BLASMUX_OK) {
        event->queue = queue;
        event->ticket = last_ticket(queue);
    }
    return leave_queue(queue_handle, status);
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

blasmux_status query(void *handle, bool *done) {
    const struct event *event = recorded(handle);
    return poll_ticket("query", event->queue, event->ticket, done);
}
