/* The probe. It reports on one back end in the lines of a profile; profile/survey.c reads them. */
#include "cpu/library.h"
#include "platform/child.h"
#include "platform/loader.h"
#include "platform/system.h"
#include "platform/text.h"
#include "probe/probe.h"
#include "registry/settings.h"
#include "report/message.h"

#include <err.h>
#include <fnmatch.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <unistd.h>

static FILE *report;
static struct profile profile;

void announce(const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    fputs("step ", report);
    vfprintf(report, format, arguments);
    fputc('\n', report);
    va_end(arguments);
}

void announce_percent(int percent) {
    static int announced = -1;
    if (percent > announced)
        fprintf(report, "percent %d\n", announced = percent);
}

static void announce_library(const char *name) {
    announce("loading %s", name);
}

/* Leaves out the kernels that an OpenCL driver compiles into libraries of its own. */
static void note_file(const char *file, void *already_loaded) {
    if (fnmatch("*/lib*.so*", strrchr(file, '/'), 0) == 0 && !strstr(already_loaded, file))
        APPEND_TEXT(profile.files, "%s\n", file);
}

static void note_library(const blasmux_library *library, blasmux_status status) {
    SET_TEXT(profile.library, "%s", library->file);
    SET_TEXT(profile.version, "%s", library->version);
    SET_TEXT(profile.remedy, "%s", library->advice);
    if (status == BLASMUX_OK)
        return;
    SET_TEXT(profile.problem, "%s", blasmux_error_message());
    SET_TEXT(profile.remedy, "%s", library->remedy ? library->remedy : "reinstall the driver");
}

static void probe_cpu(void) {
    blasmux_library library = {0};
    blasmux_status status = library_load(settings_cpu_library(), &library);
    note_library(&library, status);
    profile.threads = status == BLASMUX_OK ? library_threads() : 0;
}

/* It is of no use without a CPU library for all other calls. */
static void probe_small(const struct backend *backend) {
    static blasmux_small_table offers;
    blasmux_library library = {.remedy = "make the CPU back end usable"};
    blasmux_status status = backend->table->small->load(&library, offers);
    SET_TEXT(library.file, "%s", backend->file);
    if (status == BLASMUX_OK)
        status = library_load(settings_cpu_library(), &(blasmux_library){0});
    note_library(&library, status);
}

static double seconds_of(struct timeval time) {
    return (double)time.tv_sec + 1e-6 * (double)time.tv_usec;
}

/* Later programs will find the libraries in the page cache, so waiting for a disk does not count.
 */
static double as_if_cached(double seconds) {
    struct rusage usage;
    if (getrusage(RUSAGE_SELF, &usage) != 0 || usage.ru_majflt == 0)
        return seconds;
    double busy = seconds_of(usage.ru_utime) + seconds_of(usage.ru_stime);
    return busy < seconds ? busy : seconds;
}

static blasmux_status examine(const struct backend *backend, int index, enum knowledge wanted,
                              double started) {
    struct device_record *record = &profile.devices[index];
    struct device *device = NULL;
    announce("opening %s with %s", record->info.name, profile.library);
    blasmux_status status = device_open(backend, index, &device);
    double start_seconds = as_if_cached(seconds_now() - started), first_call_seconds = 0;
    if (status == BLASMUX_OK)
        status = library_require();
    if (status == BLASMUX_OK)
        status = check_device(device, record, &first_call_seconds);
    bool measures = status == BLASMUX_OK && wanted >= MEASURED && !*record->problem;
    if (measures)
        status = measure_machine(device, &record->rates, wanted == TUNED, started);
    record->rates.start = start_seconds + first_call_seconds;
    if (status == BLASMUX_OK)
        record->knowledge = measures ? wanted : CHECKED;
    return status;
}

static void probe_devices(const struct backend *backend, struct wish wish, enum knowledge wanted) {
    static blasmux_device_info devices[BLASMUX_MAX_DEVICES];
    blasmux_library library = {0};
    double started = seconds_now();
    blasmux_status status = device_list(backend, &library, devices, &profile.count);
    for (int i = 0; i < profile.count; i++)
        profile.devices[i].info = devices[i];
    int index = status == BLASMUX_OK ? profile_choose(&profile, wish) : -1;
    if (index >= 0 && wanted >= CHECKED) {
        library.remedy = "see whether other programs can use the device, and whether it is full";
        loader_watch(NULL);
        status = examine(backend, index, wanted, started);
    }
    note_library(&library, status);
}

int main(int argc, char **argv) {
    enum { WANTED, DEVICE, RANK, ALLOWS_CPU, FIELDS };
    child_settle_in();
    report = fdopen(CHILD_REPORT_DESCRIPTOR, "w");
    if (argc != 3 || !report)
        errx(2, "this program is run by the blasmux library; try 'blasmux info'");
    setlinebuf(report);
    child_report_faults("crash ");
    long request[FIELDS];
    for (int i = 0; i < FIELDS; i++)
        request[i] = strtol(argv[2], &argv[2], 10);

    static char already_loaded[sizeof profile.files];
    loader_each_library(note_file, already_loaded);
    SET_TEXT(already_loaded, "%s", profile.files);
    loader_watch(announce_library);
    if (blasmux_set_backend(argv[1]) == BLASMUX_OK) {
        const struct backend *backend = registry_at(named_backend());
        announce("loading the libraries of %s", backend->file);
        if (backend->table->cpu)
            probe_cpu();
        else if (backend->table->small)
            probe_small(backend);
        else
            probe_devices(backend,
                          (struct wish){(int)request[DEVICE], request[RANK], request[ALLOWS_CPU]},
                          (enum knowledge)request[WANTED]);
        SET_TEXT(profile.files, "%s\n", backend->file);
        loader_each_library(note_file, already_loaded);
    } else {
        note_library(&(blasmux_library){.remedy = "reinstall the plug-in"}, BLASMUX_UNAVAILABLE);
    }
    profile_print(report, &profile);
    fputs("end\n", report);
    _exit(EXIT_SUCCESS); /* vendor libraries take their time over exit handlers */
}
