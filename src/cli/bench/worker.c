/* The program that loads one BLAS library, and times and checks it as `blasmux bench` asks. */
#include "cli/bench/protocol.h"

#include "cli/workload/machine.h"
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

static void prepare(struct worker *worker, const struct workload_case *item, struct reply *reply) {
    if (!worker->library) {
        reply->outcome = OUTCOME_UNUSABLE;
        SET_TEXT(reply->problem, "%s", worker->load_problem);
        return;
    }
    worker->function = find_routine(worker->library, &item->call);
    if (worker->function)
        problem_prepare(&worker->problem, item);
    else
        reply->outcome = OUTCOME_ABSENT;
}

static void record_run(struct worker *worker, double seconds, struct reply *reply) {
    timings_add(&reply->timings, seconds);
    blasmux_call_report report;
    if (worker->last_call && worker->last_call(&report)) {
        char place[BLASMUX_NAME_SIZE];
        SET_TEXT(place, "%s", report.backend);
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
    double seconds = time_call(&worker->problem, worker->function);
    double deadline = seconds_now() + LONGEST_WARM_UP_SECONDS;
    while (awaits_device(worker) && seconds_now() < deadline)
        seconds = time_call(&worker->problem, worker->function);
    record_run(worker, seconds, reply);
}

static void measure(struct worker *worker, const struct request *request, struct reply *reply) {
    double start = seconds_now();
    int runs = 0;
    do {
        record_run(worker, time_call(&worker->problem, worker->function), reply);
        runs++;
    } while (reply->outcome == OUTCOME_OK && runs < request->most_runs &&
             (seconds_now() - start) / runs * (runs + 1) < request->seconds);
}

int main(int count, char **arguments) {
    if (count < 2)
        errx(2, "this program is run by 'blasmux bench'");
    prctl(PR_SET_PDEATHSIG, SIGKILL);
    struct worker worker = {0};
    load(&worker, arguments + 1);
    struct request request;
    while (recv(WORKER_SOCKET, &request, sizeof request, 0) == sizeof request) {
        struct reply reply = {0};
        if (request.action == PREPARE)
            prepare(&worker, &request.item, &reply);
        else if (request.action == WARM_UP)
            warm_up(&worker, &reply);
        else
            measure(&worker, &request, &reply);
        wait_for_quiet();
        if (send(WORKER_SOCKET, &reply, sizeof reply, MSG_NOSIGNAL) < 0)
            break;
    }
    problem_free(&worker.problem);
    return EXIT_SUCCESS;
}
