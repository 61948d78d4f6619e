/* The test device as a software stack: loading, listing, opening, and the ways those go wrong. */
#include "parts.h"

#include <fenv.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/prctl.h>
#include <unistd.h>
#ifdef __SSE__
#include <xmmintrin.h>
#endif

const blasmux_host *host;
struct device devices[BLASMUX_MAX_DEVICES];
bool gives_wrong_gemm;
int64_t largest_solve;

static int device_count;
static pid_t owner;
static atomic_bool is_torn_down;
static _Thread_local int entries[BLASMUX_MAX_DEVICES]; /* not yet left, for each device */

void report_broken(const char *rule) {
    fprintf(stderr, "testdevice: broken rule: %s\n", rule);
    abort();
}

static void require_alive(void) {
    require(getpid() == owner, "a forked child leaves the device alone");
    require(!is_torn_down, "no call follows the stack's exit handler");
}

void require_entered(const struct device *device) {
    require_alive();
    require(entries[device - devices] > 0, "operations come between enter and leave");
}

static int64_t setting(const char *name, int64_t otherwise) {
    const char *text = getenv(name);
    return text ? strtoll(text, NULL, 10) : otherwise;
}

static void note_load(void) {
    tally(&tallies.loads, 1);
    const char *name = getenv("TESTDEVICE_LOAD_LOG");
    FILE *log = name ? fopen(name, "ae") : NULL;
    if (log) {
        fprintf(log, "%d\n", getpid());
        fclose(log);
    }
}

static void misbehave(void) {
    if (setting("TESTDEVICE_CRASH", 0)) {
        prctl(PR_SET_DUMPABLE, 0);
        signal(SIGSEGV, SIG_DFL);
        raise(SIGSEGV);
    }
    while (setting("TESTDEVICE_HANG", 0))
        pause();
}

static void tear_down(void) {
    is_torn_down = true;
}

static void describe_devices(void) {
    int64_t memory = setting("TESTDEVICE_MEMORY", 1 << 30);
    device_count = (int)setting("TESTDEVICE_COUNT", 1);
    require(device_count <= BLASMUX_MAX_DEVICES, "TESTDEVICE_COUNT fits the list");
    for (int i = 0; i < device_count; i++) {
        devices[i].info = (blasmux_device_info){
            .platform = "host memory",
            .kind = (blasmux_device_kind)setting("TESTDEVICE_KIND", BLASMUX_DEVICE_GPU),
            .has_double = !setting("TESTDEVICE_NO_DOUBLE", 0),
            .memory = (uint64_t)memory,
            .largest_buffer = (uint64_t)setting("TESTDEVICE_LARGEST_BUFFER", memory)};
        snprintf(devices[i].info.name, BLASMUX_NAME_SIZE, "Test device %d", i);
    }
}

static blasmux_status load_once(void) {
    const char *const needed[] = {getenv("TESTDEVICE_LIBRARY"), NULL};
    if (needed[0] && !host->open_library(needed))
        return BLASMUX_UNAVAILABLE;
    misbehave();
    if (load_arithmetic(getenv("TESTDEVICE_BLAS")) != BLASMUX_OK)
        return BLASMUX_UNAVAILABLE;
    describe_devices();
    gives_wrong_gemm = setting("TESTDEVICE_WRONG_GEMM", 0);
    delay_seed = (unsigned)setting("TESTDEVICE_DELAYS", delay_seed);
    owner = getpid();
    atexit(tear_down);
    return BLASMUX_OK;
}

static blasmux_status load(blasmux_library *library, blasmux_device_info *listed, int *count) {
    note_load();
    library->remedy = "unset the TESTDEVICE variables";
    if (!owner && load_once() != BLASMUX_OK)
        return BLASMUX_UNAVAILABLE;
    require_alive();
    snprintf(library->file, sizeof library->file, "%s", host->file_of(devices));
    snprintf(library->version, sizeof library->version, "1");
    for (*count = 0; *count < device_count; ++*count)
        listed[*count] = devices[*count].info;
    return *count ? BLASMUX_OK : host->fail(BLASMUX_UNAVAILABLE, "there is no test device");
}

static void swallow(int number) {
    (void)number;
}

static void intrude(void) {
    static const int SIGNALS[] = {SIGHUP, SIGINT, SIGFPE, SIGSEGV, SIGPIPE, SIGTERM, SIGUSR2};
    for (size_t i = 0; i < sizeof SIGNALS / sizeof *SIGNALS; i++)
        signal(SIGNALS[i], swallow);
    fesetround(FE_TOWARDZERO);
#ifdef __SSE__
    _MM_SET_FLUSH_ZERO_MODE(_MM_FLUSH_ZERO_ON);
#endif
}

static blasmux_status open_device(int index, void **device) {
    require_alive();
    require(index >= 0 && index < device_count, "only a listed device is opened");
    if (setting("TESTDEVICE_INTRUDE", 0))
        intrude();
    tallies.opened = index;
    *device = &devices[index];
    return begin_operation("open", NULL);
}

static blasmux_status enter(void *handle, bool *was_reset) {
    struct device *device = handle;
    require_alive();
    blasmux_status status = begin_operation("enter", NULL);
    if (status != BLASMUX_OK)
        return status;
    entries[device - devices]++;
    if (atomic_exchange_explicit(&device->was_reset, false, RELAXED))
        *was_reset = true;
    return BLASMUX_OK;
}

static void leave(void *handle) {
    struct device *device = handle;
    require_entered(device);
    entries[device - devices]--;
}

/* The test device has no language, so a kernel's C function always stands in. */
static blasmux_status build_kernel(void *device, const blasmux_kernel_source *source, void **kernel,
                                   blasmux_kernel_info *info) {
    (void)source, (void)kernel, (void)info;
    require_entered(device);
    return begin_operation("build_kernel", NULL);
}

static int version(void) {
    return (int)setting("TESTDEVICE_VERSION", BLASMUX_BACKEND_VERSION);
}

static bool wants_wide_tiles(void *device, const blasmux_call *call) {
    (void)device, (void)call;
    require(version() >= 2, "a table of version 1 ends before wants_wide_tiles");
    return setting("TESTDEVICE_WIDE", 0);
}

static blasmux_status compute_part(void *queue, const blasmux_call *part,
                                   const blasmux_call *whole) {
    require(version() >= 2, "a table of version 1 ends before compute_part");
    require(whole->routine >= BLASMUX_GEMM && whole->precision == part->precision &&
                part->n <= whole->n,
            "a part is cut out of a level-3 call");
    return compute(queue, part);
}

static const blasmux_resident_operations RESIDENT = {.release_pinned = release_pinned,
                                                     .destroy_event = destroy_event,
                                                     .destroy_queue = destroy_queue,
                                                     .check_memory = check_memory,
                                                     .is_idle = is_idle,
                                                     .native_queue = native_queue,
                                                     .wrap_queue = wrap_queue,
                                                     .start_timer = start_timer,
                                                     .stop_timer = stop_timer,
                                                     .build_kernel = build_kernel};

const blasmux_backend *blasmux_backend_entry(const blasmux_host *core) {
    static const char *const DEPENDS_ON[] = {"$TESTDEVICE_COUNT",
                                             "$TESTDEVICE_KIND",
                                             "$TESTDEVICE_MEMORY",
                                             "$TESTDEVICE_LARGEST_BUFFER",
                                             "$TESTDEVICE_LARGEST_SOLVE",
                                             "$TESTDEVICE_NO_DOUBLE",
                                             "$TESTDEVICE_WRONG_GEMM",
                                             "$TESTDEVICE_CRASH",
                                             "$TESTDEVICE_HANG",
                                             "$TESTDEVICE_LIBRARY",
                                             "$TESTDEVICE_INTRUDE",
                                             "$TESTDEVICE_BLAS",
                                             NULL};
    static blasmux_device_operations operations = {.load = load,
                                                   .open = open_device,
                                                   .enter = enter,
                                                   .leave = leave,
                                                   .allocate = allocate,
                                                   .release = release,
                                                   .allocate_pinned = allocate_pinned,
                                                   .is_pinned = is_pinned,
                                                   .create_queue = create_queue,
                                                   .finish = finish,
                                                   .create_event = create_event,
                                                   .record = record,
                                                   .wait = wait_for,
                                                   .query = query,
                                                   .upload = upload,
                                                   .download = download,
                                                   .supports = supports,
                                                   .compute = compute,
                                                   .depends_on = DEPENDS_ON,
                                                   .resident = &RESIDENT,
                                                   .wants_wide_tiles = wants_wide_tiles,
                                                   .compute_part = compute_part,
                                                   .scale = scale};
    static blasmux_backend backend = {.name = "testdevice", .rank = 30, .device = &operations};
    backend.version = version();
    host = core;
    operations.largest_solve = largest_solve = setting("TESTDEVICE_LARGEST_SOLVE", 0);
    return &backend;
}
