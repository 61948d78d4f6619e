/* Stands in for a CUDA driver that is too old, or that crashes or hangs as it is loaded. */
#include <blasmux.h>

#include <signal.h>
#include <sys/prctl.h>
#include <unistd.h>

BLASMUX_API int cuDriverGetVersion(int *version) {
    *version = 11000;
    return 0;
}

BLASMUX_API int cuInit(unsigned flags) {
    (void)flags;
    return 0;
}

#ifdef CRASHES
__attribute__((constructor)) static void crash(void) {
    prctl(PR_SET_DUMPABLE, 0);
    signal(SIGSEGV, SIG_DFL);
    raise(SIGSEGV);
}
#endif

#ifdef HANGS
__attribute__((constructor)) static void hang(void) {
    for (;;)
        pause();
}
#endif
