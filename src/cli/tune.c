/* blasmux tune: measures devices thoroughly, and prints the sizes from which each one wins. */
#include "cli/commands.h"

#include "cli/explain.h"
#include "cli/inspect.h"
#include "cli/progress.h"
#include "platform/text.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

enum { LARGEST_SIZE = 16384 };

static const char HELP[] =
    "Measure the selected device of each back end, or of those named, and store the profile that "
    "automatic selection uses. Then print the size of square problem from which the device is "
    "predicted to beat the CPU. Run it on an idle machine.\v"
    "Examples:\n  blasmux tune\n  BLASMUX_DEVICE=1 blasmux tune cublas";

static error_t parse_option(int key, char *text, struct argp_state *state) {
    if (key != ARGP_KEY_ARG)
        return ARGP_ERR_UNKNOWN;
    choose_backend(state, state->input, text);
    return 0;
}

struct rivals {
    const char *cpu, *device;
};

static bool device_wins(struct rivals rivals, blasmux_call call, int64_t size) {
    for (const char *letter = routine_of(&call)->sizes; *letter; letter++)
        *size_field(&call, *letter) = size;
    blasmux_explanation explanation;
    if (explain_call(&call, &explanation) != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
    return predicted_seconds(&explanation, rivals.device) <
           predicted_seconds(&explanation, rivals.cpu);
}

/* 0 if the device loses even at the largest size. */
static int64_t crossover(struct rivals rivals, blasmux_call call) {
    int64_t winning = 0, losing = LARGEST_SIZE;
    for (; losing > 0 && device_wins(rivals, call, losing); losing /= 2)
        winning = losing;
    while (winning - losing > 1) {
        int64_t middle = (winning + losing) / 2;
        *(device_wins(rivals, call, middle) ? &winning : &losing) = middle;
    }
    return winning;
}

static void print_crossovers(struct rivals rivals) {
    printf("Once started, %s is predicted to beat %s from these sizes:\n", rivals.device,
           rivals.cpu);
    printf("  %-8s %7s %7s %7s %7s\n", "", "s", "d", "c", "z");
    for (const struct routine *routine = &ROUTINES[BLASMUX_GEMM];
         routine->id < BLASMUX_GEMM + LEVEL_3_COUNT; routine++) {
        printf("  %-8s", routine->stem);
        for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++) {
            char text[BLASMUX_NAME_SIZE] = "-";
            if (routine_exists(routine, precision)) {
                int64_t size = crossover(
                    rivals, (blasmux_call){.routine = routine->id, .precision = precision});
                SET_TEXT(text, size ? "%" PRId64 : "never", size);
            }
            printf(" %7s", text);
        }
        putchar('\n');
    }
}

static void show_progress(double fraction_done, void *label) {
    progress_show(fraction_done, label);
}

static bool tune(int backend, const char *cpu) {
    blasmux_backend_info info = *inspect_backend(backend);
    printf("%s: measuring %s\n", info.name, info.devices[info.device].name);
    fflush(stdout);
    blasmux_status status = blasmux_tune(backend, show_progress, info.devices[info.device].name);
    progress_clear();
    if (status != BLASMUX_OK || blasmux_inspect(backend, &info) != BLASMUX_OK) {
        warnx("%s: %s", blasmux_backend_name(backend), blasmux_error_message());
        return false;
    }
    printf("Stored in %s\n", info.profile);
    print_crossovers((struct rivals){cpu, info.name});
    return true;
}

/* NULL if it is worth measuring. */
static const char *reason_to_skip(const blasmux_backend_info *info) {
    if (info->is_cpu)
        return "a CPU back end is measured together with each device";
    if (!info->usable || info->device < 0)
        return info->problem;
    if (has_cpu_device(info))
        return "its device is a CPU, which automatic selection never takes";
    return NULL;
}

static const char *cpu_backend(void) {
    for (int backend = 0; backend < blasmux_backend_count(); backend++)
        if (inspect_backend(backend)->is_cpu && !inspect_backend(backend)->is_small &&
            inspect_backend(backend)->usable)
            return blasmux_backend_name(backend);
    errx(EXIT_FAILURE, "there is no usable CPU back end; 'blasmux info' says why");
}

int tune_command(int count, char **arguments) {
    struct backend_choice choice = {0};
    parse_arguments(&(struct argp){.parser = parse_option, .args_doc = "[BACKEND...]", .doc = HELP},
                    count, arguments, &choice);
    const char *cpu = cpu_backend();
    bool is_done = true, has_device = false;
    for (int backend = 0; backend < blasmux_backend_count(); backend++) {
        if (choice.has_names ? !choice.is_named[backend] : inspect_backend(backend)->is_cpu)
            continue;
        const char *reason = reason_to_skip(inspect_backend(backend));
        if (reason)
            printf("%s: skipped: %s\n", blasmux_backend_name(backend), reason);
        is_done &= reason ? !choice.has_names : tune(backend, cpu);
        has_device |= !reason;
    }
    if (!has_device && !choice.has_names)
        puts("There is no GPU to measure, so every call runs on the CPU.");
    return is_done ? EXIT_SUCCESS : EXIT_FAILURE;
}
