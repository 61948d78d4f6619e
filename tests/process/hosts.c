/* The program's signals, children, descriptors and floating-point mode. */
#include "any_device.h"

#include <fcntl.h>
#include <fenv.h>
#include <float.h>
#include <signal.h>
#include <stdatomic.h>
#include <sys/prctl.h>
#include <unistd.h>

static void ignore(int number) {
    (void)number;
}

struct signals {
    struct sigaction actions[NSIG];
    sigset_t blocked;
    stack_t stack;
};

static void observe_signals(struct signals *signals) {
    for (int number = 1; number < NSIG; number++)
        sigaction(number, NULL, &signals->actions[number]);
    pthread_sigmask(SIG_SETMASK, NULL, &signals->blocked);
    sigaltstack(NULL, &signals->stack);
}

void signal_handlers_stay_as_they_were(void) {
    enum { FLAGS = SA_SIGINFO | SA_RESTART | SA_ONSTACK | SA_NODEFER | SA_RESETHAND };
    static struct signals before, after;
    signal(SIGINT, ignore);
    signal(SIGSEGV, ignore);
    signal(SIGPIPE, SIG_IGN);
    observe_signals(&before);
    expect_gemm("named");
    observe_signals(&after);
    for (int number = 1; number < NSIG; number++) {
        assert_ptr_equal(after.actions[number].sa_handler, before.actions[number].sa_handler);
        assert_int_equal(after.actions[number].sa_flags & FLAGS,
                         before.actions[number].sa_flags & FLAGS);
        assert_int_equal(sigismember(&after.blocked, number), sigismember(&before.blocked, number));
    }
    assert_ptr_equal(after.stack.ss_sp, before.stack.ss_sp);
}

__attribute__((no_sanitize("undefined"))) void integer_division_by_zero_still_traps(void) {
    static volatile int dividend = 7, zero;
    signal(SIGFPE, SIG_DFL);
    expect_gemm("named");
    prctl(PR_SET_DUMPABLE, 0);
    dividend /= zero; /* NOLINT(clang-analyzer-core.DivideZero) */
}

void the_floating_point_mode_stays_as_it_was(void) {
    volatile float one = 1, least_normal = FLT_MIN;
    fesetround(FE_UPWARD);
    expect_gemm("named");
    assert_int_equal(fegetround(), FE_UPWARD);
    assert_true(one + least_normal > one);
    volatile float subnormal = least_normal / 2;
    assert_true(subnormal * 2 == least_normal);
}

/* As in a Fortran program built with -ffpe-trap. */
void floating_point_traps_do_not_fire(void) {
    struct problem problem = small_gemm(1);
    problem_create(&problem);
    feclearexcept(FE_ALL_EXCEPT);
    feenableexcept(FE_INVALID | FE_DIVBYZERO | FE_OVERFLOW);
    int traps = fegetexcept();
    problem_run(&problem);
    assert_int_equal(fedisableexcept(FE_ALL_EXCEPT), traps);
    assert_string_equal(last_reason(), "named");
    assert_true(problem_is_right(&problem));
}

static atomic_bool is_done;

static void *interrupt(void *thread) {
    while (!is_done) {
        pthread_kill(*(pthread_t *)thread, SIGURG);
        usleep(300);
    }
    return NULL;
}

/* As under a sampling profiler. */
void a_stream_of_signals_disturbs_nothing(void) {
    pthread_t self = pthread_self();
    sigaction(SIGURG, &(struct sigaction){.sa_handler = ignore}, NULL);
    pthread_t interrupter = start(interrupt, &self);
    for (int i = 0; i < 50; i++)
        expect_gemm("named");
    is_done = true;
    join(interrupter);
}

void a_host_that_ignores_its_children_gets_the_device(void) {
    signal(SIGCHLD, SIG_IGN);
    expect_gemm("named");
}

void a_host_with_closed_standard_streams_gets_the_device(void) {
    int errors = fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 100);
    for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
        close(stream);
    bool is_right = problem_passes(small_gemm(1));
    dup2(errors, STDERR_FILENO);
    assert_true(is_right);
    assert_string_equal(last_reason(), "named");
}
