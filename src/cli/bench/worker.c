/* The program that loads one BLAS library, and times and checks it as the command asks. */
#include "cli/bench/protocol.h"

#include "cli/workload/machine.h"
#include "cli/workload/resident.h"
#include "platform/system.h"
#include "platform/text.h"

#include <dlfcn.h>
#include <err.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <sys/socket.h>

/* How long a warm-up may go on for automatic selection to find a device worth starting. */
#define LONGEST_WARM_UP_SECONDS 3.0

struct worker {
    void *library, *function;
    char load_problem[BLASMUX_TEXT_SIZE];
    bool (*last_call)(blasmux_call_report *report); /* if the library is blasmux */
    struct problem problem;
    enum entrance entrance;
    struct resident resident;
};

static void load(struct worker *worker, char **names) {
    for (; *names && !worker->library; names++) {
        worker->library = dlopen(*names, RTLD_NOW | RTLD_LOCAL);
        if (!worker->library)
            APPEND_TEXT(worker->load_problem, "%s%s", *worker->load_problem ? "; " : "", dlerror());
    }
    if (worker->library)
        worker->last_call = dlsym(worker->library, "blasmux_last_call");
}

static void place_operands(struct worker *worker, struct reply *reply) {
    struct resident *resident = &worker->resident;
    if (!resident->queue &&
        !resident_open(resident, worker->library, getenv("BLASMUX_BACKEND"), reply->problem))
        reply->outcome = OUTCOME_UNUSABLE;
    else if (!resident_place(resident, &worker->problem, reply->problem))
        reply->outcome = OUTCOME_FAILED;
}

static void prepare(struct worker *worker, const struct request *request, struct reply *reply) {
    if (!worker->library) {
        reply->outcome = OUTCOME_UNUSABLE;
        SET_TEXT(reply->problem, "%s", worker->load_problem);
        return;
    }
    worker->entrance = request->entrance;
    worker->function = find_entrance(worker->library, &request->item.call, worker->entrance);
    if (!worker->function) {
        reply->outcome = OUTCOME_ABSENT;
        return;
    }
    problem_prepare(&worker->problem, &request->item);
    if (worker->entrance == THROUGH_BUFFERS)
        place_operands(worker, reply);
}

static double run(struct worker *worker, struct reply *reply) {
    if (worker->entrance != THROUGH_BUFFERS)
        return time_entrance(&worker->problem, worker->function, worker->entrance);
    double seconds = 0;
    if (!resident_time(&worker->resident, &worker->problem, &seconds, reply->problem))
        reply->outcome = OUTCOME_FAILED;
    return seconds;
}

static void record_run(struct worker *worker, double seconds, struct reply *reply) {
    if (reply->outcome != OUTCOME_OK)
        return;
    timings_add(&reply->timings, seconds);
    blasmux_call_report report;
    if (worker->last_call && worker->last_call(&report)) {
        char place[BLASMUX_NAME_SIZE];
        SET_TEXT(place, "%s", report.backend);
        SET_TEXT(reply->backend, "%s", report.backend);
        if (report.reason != BLASMUX_REASON_NAMED && report.reason != BLASMUX_REASON_DEVICE_FASTER)
            APPEND_TEXT(place, " (%s)", report.reason_name);
        add_place(reply->place, place);
    }
    if (!problem_verify(&worker->problem, reply->problem))
        reply->outcome = OUTCOME_WRONG;
}

static bool awaits_device(const struct worker *worker) {
    blasmux_call_report report;
    return worker->last_call && worker->last_call(&report) &&
           report.reason == BLASMUX_REASON_START_UP;
}

static void warm_up(struct worker *worker, struct reply *reply) {
    double seconds = run(worker, reply);
    double deadline = seconds_now() + LONGEST_WARM_UP_SECONDS;
    while (awaits_device(worker) && seconds_now() < deadline)
        seconds = run(worker, reply);
    record_run(worker, seconds, reply);
}

static void measure(struct worker *worker, const struct request *request, struct reply *reply) {
    double start = seconds_now();
    int runs = 0;
    do {
        record_run(worker, run(worker, reply), reply);
        runs++;
    } while (reply->outcome == OUTCOME_OK && runs < request->most_runs &&
             (seconds_now() - start) / runs * (runs + 1) < request->seconds);
}

int main(int count, char **arguments) {
    if (count < 2)
        errx(2, "this program is run by 'blasmux bench' and 'blasmux check'");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct worker worker = {0};
    load(&worker, arguments + 1);
    struct request request;
    while (recv(WORKER_SOCKET, &request, sizeof request, 0) == sizeof request) {
        struct reply reply = {0};
        if (request.action == PREPARE || request.action == CHECK)
            prepare(&worker, &request, &reply);
        else if (request.action == WARM_UP)
            warm_up(&worker, &reply);
        else
            measure(&worker, &request, &reply);
        if (request.action != CHECK)
            wait_for_quiet();
        else if (reply.outcome == OUTCOME_OK)
            record_run(&worker, run(&worker, &reply), &reply);
        if (send(WORKER_SOCKET, &reply, sizeof reply, MSG_NOSIGNAL) < 0)
            break;
    }
    resident_close(&worker.resident);
    problem_free(&worker.problem);
    return EXIT_SUCCESS;
}
