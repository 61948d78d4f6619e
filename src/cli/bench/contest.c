/* Runs one case on all contenders. They take turns, so that drift in the machine's speed falls on
 * all alike, and only one works at a time, so that none shares the processors or the GPU. */
#include "cli/bench/contest.h"

#include "platform/text.h"

enum { ROUNDS = 3 };

/* A setting is dropped once it is this much slower than another. A warm-up says less than a timed
 * run does, since it may include loading a kernel. */
#define OUTRUN_RATIO 1.3
#define OUTRUN_WARM_UP_RATIO 2.0
#define KERNEL_LOAD_SECONDS 0.1

static bool is_in_the_running(const struct entrant *entrant) {
    return entrant->result.outcome == OUTCOME_OK && !entrant->is_outrun;
}

static void prepare(struct contest *contest, const struct workload_case *item) {
    struct entrant *end = contest->entrants + contest->entrant_count;
    enum entrance entrance = contest->prefers_cblas ? THROUGH_CBLAS : usual_entrance(&item->call);
    for (struct entrant *entrant = contest->entrants; entrant < end; entrant++)
        process_send(
            &entrant->process,
            &(struct request){PREPARE, *item,
                              .entrance = entrant->is_resident ? THROUGH_BUFFERS : entrance});
    for (struct entrant *entrant = contest->entrants; entrant < end; entrant++) {
        process_receive(&entrant->process, contest->timeout, &entrant->result);
        entrant->spent = 0;
        entrant->is_outrun = false;
    }
}

static void take_turn(const struct contest *contest, struct entrant *entrant,
                      const struct request *request) {
    struct reply reply, *result = &entrant->result;
    process_send(&entrant->process, request);
    process_receive(&entrant->process, contest->timeout, &reply);
    if (reply.outcome != OUTCOME_OK) {
        *result = reply;
    } else if (request->action == WARM_UP) {
        entrant->pace = timings_quantile(&reply.timings, 0);
    } else {
        for (int i = 0; i < reply.timings.count; i++) {
            timings_add(&result->timings, reply.timings.seconds[i]);
            entrant->spent += reply.timings.seconds[i];
        }
        add_place(result->place, reply.place);
        entrant->pace = timings_quantile(&result->timings, 0);
    }
}

static void drop_slow_settings(struct contest *contest, double ratio, double margin) {
    struct entrant *end = contest->entrants + contest->entrant_count;
    for (struct entrant *entrant = contest->entrants; entrant < end; entrant++)
        for (const struct entrant *rival = contest->entrants; rival < end; rival++)
            if (rival->contender == entrant->contender && is_in_the_running(rival) &&
                entrant->pace > ratio * rival->pace + margin)
                entrant->is_outrun = true;
}

static void run_round(struct contest *contest, int round) {
    int settings[MOST_CONTENDERS] = {0};
    struct entrant *end = contest->entrants + contest->entrant_count;
    for (struct entrant *entrant = contest->entrants; entrant < end; entrant++)
        settings[entrant->contender] += is_in_the_running(entrant);
    int runs = (contest->repeats + ROUNDS - 1 - round) / ROUNDS;
    for (struct entrant *entrant = contest->entrants; runs > 0 && entrant < end; entrant++)
        if (is_in_the_running(entrant) && entrant->spent < contest->budget)
            take_turn(contest, entrant,
                      &(struct request){MEASURE, .most_runs = runs,
                                        .seconds = contest->budget / ROUNDS /
                                                   settings[entrant->contender]});
}

/* A right result beats any other, and then the lower median wins. */
static bool is_better(const struct reply *result, const struct reply *best) {
    if (result->outcome != OUTCOME_OK)
        return false;
    return best->outcome != OUTCOME_OK ||
           timings_quantile(&result->timings, 0.5) < timings_quantile(&best->timings, 0.5);
}

static void choose_best(const struct contest *contest, int contender, struct reply *cell) {
    const struct reply *best = NULL, *spoilt = NULL;
    for (int i = 0; i < contest->entrant_count; i++) {
        const struct reply *result = &contest->entrants[i].result;
        if (contest->entrants[i].contender != contender ||
            (result->outcome == OUTCOME_OK && result->timings.count == 0))
            continue;
        if (!best || is_better(result, best))
            best = result;
        if (result->outcome != OUTCOME_OK)
            spoilt = result;
    }
    if (best)
        *cell = *best;
    if (spoilt && cell->outcome == OUTCOME_OK)
        SET_TEXT(cell->problem, "a setting was left out: %s", spoilt->problem);
}

void contest_run(struct contest *contest, const struct workload_case *item, struct reply *cells) {
    prepare(contest, item);
    for (int i = 0; i < contest->entrant_count; i++)
        if (is_in_the_running(&contest->entrants[i]))
            take_turn(contest, &contest->entrants[i], &(struct request){.action = WARM_UP});
    drop_slow_settings(contest, OUTRUN_WARM_UP_RATIO, KERNEL_LOAD_SECONDS);
    for (int round = 0; round < ROUNDS; round++) {
        run_round(contest, round);
        drop_slow_settings(contest, OUTRUN_RATIO, 0);
    }
    for (int contender = 0; contender < contest->contender_count; contender++)
        choose_best(contest, contender, &cells[contender]);
}

void contest_end(struct contest *contest) {
    for (int i = 0; i < contest->entrant_count; i++)
        process_dismiss(&contest->entrants[i].process);
    for (int i = 0; i < contest->entrant_count; i++)
        process_wait(&contest->entrants[i].process);
}
