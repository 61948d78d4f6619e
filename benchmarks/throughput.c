/* Total throughput of many threads, and of many processes, that share one device. */
#include "common.h"

#include "cli/workload/case_list.h"
#include "cli/workload/machine.h"
#include "platform/system.h"
#include "platform/text.h"

#include <blasmux/cblas.h>

#include <dlfcn.h>
#include <err.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <unistd.h>

/* How long a warm-up may go on for automatic selection to find a device worth starting. */
#define LONGEST_WARM_UP_SECONDS 4.0
enum { MOST_CALLERS = 256, OPTION_CLIENT = 256 };

static const char *const MIX[] = {
    "dgemm 32",       "dgemm 128",  "sgemm 256",           "dgemm 512",  "zgemm 384",
    "dsymm 768 1024", "dsyrk 1024", "dgemm 2000 2000 128", "sgemm 1536", "dgemm 2048"};

static struct {
    struct case_list cases;
    int threads, processes, client_threads;
    double seconds;
} options = {.threads = 16, .processes = 8, .seconds = 2};

static const struct argp_option OPTIONS[] = {
    {"threads", 't', "COUNT", 0, "Calling threads in one process (default: 16)", 0},
    {"processes", 'p', "COUNT", 0, "Processes of one calling thread (default: 8)", 0},
    {"seconds", 's', "SECONDS", 0, "Length of each of the four measurements (default: 2)", 0},
    {"client", OPTION_CLIENT, "THREADS", OPTION_HIDDEN, NULL, 0},
    {0}};

static const char HELP[] =
    "Compare the total throughput of auto and of openblas when many callers go round a mix of "
    "calls, from 32 to 2048 unless a file of CASES is given. Devices start before the clock does. "
    "The processors are shared out among the callers, unless OPENBLAS_NUM_THREADS is set.\v"
    "Example:\n  throughput --threads 32 --processes 4";

static error_t parse_option(int key, char *text, struct argp_state *state) {
    char error[BLASMUX_TEXT_SIZE];
    switch (key) {
    case 't':
        options.threads = (int)integer_argument(state, "--threads", text, 1, MOST_CALLERS);
        break;
    case 'p':
        options.processes = (int)integer_argument(state, "--processes", text, 1, MOST_CALLERS);
        break;
    case 's': options.seconds = seconds_argument(state, "--seconds", text); break;
    case OPTION_CLIENT:
        options.client_threads = (int)integer_argument(state, "--client", text, 1, MOST_CALLERS);
        break;
    case ARGP_KEY_ARG: cases_argument(state, text, &options.cases); break;
    case ARGP_KEY_NO_ARGS:
        for (size_t i = 0; i < COUNT_OF(MIX); i++)
            case_list_add(&options.cases, MIX[i], 0, error);
        break;
    case ARGP_KEY_END:
        if (!options.client_threads)
            require_memory(state, &options.cases, (int)fmax(options.threads, options.processes));
        break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

struct tally {
    double flops, offloaded_flops;
    double end; /* on a clock that all processes share */
};

struct caller {
    pthread_t thread;
    size_t first; /* callers start at different places in the mix */
    struct problem *problems;
    struct tally tally;
};

static void add_tally(struct tally *total, const struct tally *part) {
    total->flops += part->flops;
    total->offloaded_flops += part->offloaded_flops;
    total->end = fmax(total->end, part->end);
}

/* Goes once round the mix. Returns whether some call was waiting for a device to pay. */
static bool go_round(struct caller *caller) {
    bool awaits_device = false;
    for (size_t i = 0; i < options.cases.count; i++) {
        struct problem *problem = &caller->problems[(caller->first + i) % options.cases.count];
        time_call(problem, find_routine(RTLD_DEFAULT, &problem->item.call));
        /* Refilling an output that is never read would only take processors from the calls. */
        problem->is_spent = reads_output(&problem->item.call);
        blasmux_call_report report;
        blasmux_last_call(&report);
        awaits_device |= report.reason == BLASMUX_REASON_START_UP;
        double flops = case_flops(&problem->item);
        bool is_offloaded = report.reason == BLASMUX_REASON_DEVICE_FASTER;
        add_tally(&caller->tally, &(struct tally){flops, is_offloaded * flops, seconds_now()});
    }
    return awaits_device;
}

static void *warm_up(void *argument) {
    struct caller *caller = argument;
    caller->problems = reallocate(NULL, options.cases.count * sizeof *caller->problems);
    for (size_t i = 0; i < options.cases.count; i++) {
        caller->problems[i] = (struct problem){0};
        problem_prepare(&caller->problems[i], &options.cases.items[i]);
    }
    double deadline = seconds_now() + LONGEST_WARM_UP_SECONDS;
    while (go_round(caller) && seconds_now() < deadline)
        continue;
    for (size_t i = 0; i < options.cases.count; i++) {
        caller->problems[i].is_spent = true;
        problem_restore(&caller->problems[i]);
    }
    caller->tally = (struct tally){0};
    return NULL;
}

/* Only whole rounds, so that every measurement has the same mix. */
static void *work(void *caller) {
    double deadline = seconds_now() + options.seconds;
    do
        go_round(caller);
    while (seconds_now() < deadline);
    return NULL;
}

static void *check(void *argument) {
    struct caller *caller = argument;
    for (size_t i = 0; i < options.cases.count; i++) {
        must_verify(&caller->problems[i], "blasmux");
        problem_free(&caller->problems[i]);
    }
    free(caller->problems);
    return NULL;
}

static void on_all(struct caller *callers, void *(*step)(void *)) {
    for (int i = 0; i < options.client_threads; i++)
        if (pthread_create(&callers[i].thread, NULL, step, &callers[i]) != 0)
            errx(EXIT_FAILURE, "cannot start %d threads", options.client_threads);
    for (int i = 0; i < options.client_threads; i++)
        pthread_join(callers[i].thread, NULL);
}

/* Reports the tally so far, and waits until the parent has heard from all clients. */
static void meet_parent(const struct caller *callers) {
    struct tally total = {0};
    for (int i = 0; i < options.client_threads; i++)
        add_tally(&total, &callers[i].tally);
    if (write(STDOUT_FILENO, &total, sizeof total) != sizeof total ||
        read(STDIN_FILENO, &(char){0}, 1) != 1)
        exit(EXIT_FAILURE);
}

static void be_client(void) {
    static struct caller callers[MOST_CALLERS];
    for (int i = 0; i < options.client_threads; i++)
        callers[i].first = (size_t)getpid() + i;
    /* Loads the CPU library first: the thread sanitizer cannot see the lock that dlopen takes. */
    cblas_dasum(1, &options.seconds, 1);
    on_all(callers, warm_up);
    meet_parent(callers);
    on_all(callers, work);
    meet_parent(callers);
    on_all(callers, check);
}

static struct tally meet_clients(const int *sockets, int count) {
    struct tally total = {0}, part;
    for (int i = 0; i < count; i++) {
        if (read(sockets[i], &part, sizeof part) != sizeof part)
            errx(EXIT_FAILURE, "a measured process ended early");
        add_tally(&total, &part);
    }
    return total;
}

static void release_clients(const int *sockets, int count) {
    for (int i = 0; i < count; i++)
        send(sockets[i], "", 1, MSG_NOSIGNAL);
}

/* Returns GFLOP/s. `arguments` has a place for one more after the program's name. */
static double measure(const char **arguments, const char *backend, int processes, int threads,
                      double *offloaded_share) {
    char client[BLASMUX_NAME_SIZE], named[BLASMUX_NAME_SIZE], shared_out[BLASMUX_NAME_SIZE];
    SET_TEXT(client, "--client=%d", threads);
    SET_TEXT(named, "BLASMUX_BACKEND=%s", backend);
    SET_TEXT(shared_out, "OPENBLAS_NUM_THREADS=%.0f",
             fmax(1, floor((double)allowed_processors() / processes / threads)));
    const char *environment[] = {named, getenv("OPENBLAS_NUM_THREADS") ? NULL : shared_out, NULL};
    arguments[1] = client;
    pid_t children[MOST_CALLERS] = {0};
    int sockets[MOST_CALLERS] = {0}, ends[2];
    for (int i = 0; i < processes; i++) {
        if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
            err(EXIT_FAILURE, "cannot start a process");
        children[i] = start_self(arguments, environment, ends[1], ends[1]);
        close(ends[1]);
        sockets[i] = ends[0];
    }
    arguments[1] = NULL;
    meet_clients(sockets, processes);
    double start = seconds_now();
    release_clients(sockets, processes);
    struct tally total = meet_clients(sockets, processes);
    release_clients(sockets, processes);
    for (int i = 0; i < processes; i++) {
        if (wait_for_exit(children[i]) != 0)
            exit(EXIT_FAILURE);
        close(sockets[i]);
    }
    *offloaded_share = total.offloaded_flops / total.flops;
    return total.flops / (total.end - start) / 1e9;
}

static double compare(const char **arguments, int processes, int threads) {
    double offloaded = 0, cpu = measure(arguments, "openblas", processes, threads, &offloaded);
    double automatic = measure(arguments, "auto", processes, threads, &offloaded);
    printf("%9d %7d %9.1f %9.1f %6.2f %9.0f%%\n", processes, threads, cpu, automatic,
           automatic / cpu, 100 * offloaded);
    return automatic / cpu;
}

int main(int count, char **arguments) {
    parse_arguments(&(struct argp){OPTIONS, parse_option, "[CASES]", .doc = HELP}, count, arguments,
                    NULL);
    if (options.client_threads) {
        be_client();
        return EXIT_SUCCESS;
    }
    const char **passed_on = reallocate(NULL, (count + 2) * sizeof *passed_on);
    for (int i = 0; i <= count; i++)
        passed_on[i + (i > 0)] = arguments[i];
    printf("%9s %7s %9s %9s %6s %10s   (GFLOP/s in all)\n", "processes", "threads", "openblas",
           "auto", "ratio", "offloaded");
    double worst = compare(passed_on, 1, options.threads);
    worst = fmin(worst, compare(passed_on, options.processes, 1));
    printf("least ratio to OpenBLAS: %.2f; target 1: %s\n", worst, verdict(worst >= 1));
    free(passed_on);
    return EXIT_SUCCESS;
}
