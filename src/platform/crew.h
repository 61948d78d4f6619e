/* Threads that help the caller with pieces of work. They start when first needed, and sleep when
 * there is no work.
 */
#ifndef PLATFORM_CREW_H
#define PLATFORM_CREW_H

#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>

/* Starts as zeros, which on Linux is also a valid mutex and condition. */
struct crew {
    _Alignas(64) _Atomic uint64_t offered, taken; /* pieces of work, ever */
    _Alignas(64) void (*do_piece)(void *context);
    void *context;
    atomic_int wanted, awake;
    pthread_mutex_t lock;
    pthread_cond_t alarm;
    int asleep, alarms;
};

/* Only while every piece offered earlier is done. */
void crew_assign(struct crew *crew, int helpers, void (*do_piece)(void *context), void *context);

/* `do_piece` will be called `count` more times, provided that the caller keeps calling crew_help.
 */
void crew_offer(struct crew *crew, int count);

/* Does one piece on this thread. False if none was waiting. */
bool crew_help(struct crew *crew);

#endif
