/* The helper threads. */
#include "platform/crew.h"

#include "platform/copy.h"
#include "platform/system.h"

#include <stddef.h>

/* How long a helper waits for more before it sleeps: a few times what waking it costs, and longer
 * than the gaps inside a call that is bound by the link. */
#define PATIENCE_SECONDS 300e-6

bool crew_help(struct crew *crew) {
    uint64_t taken = crew->taken;
    do {
        if (taken >= crew->offered)
            return false;
    } while (!atomic_compare_exchange_weak(&crew->taken, &taken, taken + 1));
    crew->do_piece(crew->context);
    return true;
}

static void work_until_idle(struct crew *crew) {
    enum { SPINS_PER_YIELD = 64 };
    double deadline = 0;
    for (int spins = 1; crew->awake <= crew->wanted; spins++) {
        if (crew_help(crew)) {
            deadline = 0;
        } else if (spins % SPINS_PER_YIELD != 0) {
            spin_once();
        } else if (deadline == 0) {
            deadline = seconds_now() + PATIENCE_SECONDS;
        } else if (seconds_now() < deadline) {
            yield_processor();
        } else {
            return;
        }
    }
}

static void *serve(void *argument);

/* Waking a thread takes microseconds, so each one that wakes passes the word on. */
static void rouse_one(struct crew *crew) {
    if (crew->awake >= crew->wanted || crew->taken >= crew->offered)
        return;
    pthread_mutex_lock(&crew->lock);
    bool has_sleeper = crew->asleep > 0, is_needed = crew->awake < crew->wanted;
    if (is_needed && has_sleeper) {
        crew->asleep--;
        crew->alarms++;
    }
    crew->awake += is_needed;
    pthread_mutex_unlock(&crew->lock);
    if (is_needed && has_sleeper)
        pthread_cond_signal(&crew->alarm);
    else if (is_needed && !start_thread(serve, crew, "blasmux-copy"))
        crew->wanted = --crew->awake;
}

static void *serve(void *argument) {
    struct crew *crew = argument;
    for (;;) {
        rouse_one(crew);
        rouse_one(crew);
        work_until_idle(crew);
        pthread_mutex_lock(&crew->lock);
        crew->awake--;
        crew->asleep++;
        while (crew->alarms == 0)
            pthread_cond_wait(&crew->alarm, &crew->lock);
        crew->alarms--;
        pthread_mutex_unlock(&crew->lock);
    }
    return NULL;
}

void crew_assign(struct crew *crew, int helpers, void (*do_piece)(void *context), void *context) {
    crew->do_piece = do_piece;
    crew->context = context;
    crew->wanted = helpers;
}

void crew_offer(struct crew *crew, int count) {
    crew->offered += (uint64_t)count;
    rouse_one(crew);
    rouse_one(crew);
}
