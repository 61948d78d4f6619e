/* blasmux info: the back ends and their devices, or the predictions for one call. */
#include "cli/commands.h"

#include "cli/explain.h"
#include "cli/info_json.h"
#include "cli/inspect.h"
#include "platform/text.h"

#include <err.h>
#include <inttypes.h>
#include <stdlib.h>

static const struct argp_option OPTIONS[] = {
    {"explain", 'e', NULL, 0, "Predict a level-3 call on each back end, and say which is chosen",
     0},
    {"json", 'j', NULL, 0, "Print JSON", 0},
    {0}};

static const char HELP[] =
    "Show each back end with its library and devices, or why it is unusable and what to do. The "
    "status is 1 if no CPU back end is usable.\v"
    "SIZES are in the routine's own order: m n k for gemm, n k for syrk, m n for trsm. One stands "
    "for all.\n\n"
    "Examples:\n  blasmux info\n  blasmux info --json\n"
    "  blasmux info --explain dgemm 4096 4096 256";

struct question {
    bool is_asked, wants_json;
    char text[BLASMUX_TEXT_SIZE];
    struct workload_case item;
};

static void complete(struct argp_state *state, struct question *question) {
    char error[BLASMUX_TEXT_SIZE];
    if (!question->is_asked && *question->text)
        argp_error(state, "a call such as '%s' goes with --explain", question->text);
    if (question->is_asked && (!*question->text || strchr(question->text, '=')))
        argp_error(state, "--explain takes just a routine and its sizes: dgemm 4096 4096 256");
    if (question->is_asked && !case_parse(question->text, 0, &question->item, error))
        argp_error(state, "%s", error);
    if (question->is_asked && level_of(&question->item.call) < 3)
        argp_error(state, "'%s' is not a level-3 routine: on host memory it stays on the CPU",
                   name_of(&question->item.call));
}

static error_t parse_option(int key, char *text, struct argp_state *state) {
    struct question *question = state->input;
    switch (key) {
    case 'e': question->is_asked = true; break;
    case 'j': question->wants_json = true; break;
    case ARGP_KEY_ARG: APPEND_TEXT(question->text, "%s%s", *question->text ? " " : "", text); break;
    case ARGP_KEY_END: complete(state, question); break;
    default: return ARGP_ERR_UNKNOWN;
    }
    return 0;
}

static void print_prediction(const blasmux_prediction *prediction, double flops) {
    if (!prediction->usable) {
        printf("%-10s not available to automatic selection\n", prediction->backend);
        return;
    }
    printf("%-10s %12.4f %10.1f %12.0f  %s\n", prediction->backend, 1e3 * prediction->seconds,
           flops / prediction->seconds / 1e9, 1e3 * prediction->start_seconds,
           prediction->measured ? "measurements" : "built-in estimates");
}

static int explain(const struct workload_case *item, bool wants_json) {
    blasmux_explanation explanation;
    if (explain_call(&item->call, &explanation) != BLASMUX_OK)
        errx(EXIT_FAILURE, "%s", blasmux_error_message());
    char label[CASE_TEXT_SIZE];
    case_format(item, label);
    if (wants_json) {
        print_explanation_as_json(label, &explanation);
        return EXIT_SUCCESS;
    }
    printf("%s\n%-10s %12s %10s %12s  %s\n", label, "back end", "predicted ms", "GFLOP/s",
           "start-up ms", "from");
    for (int i = 0; i < explanation.count; i++)
        print_prediction(&explanation.predictions[i], case_flops(item));
    printf("Choice: %s (%s)\n", explanation.choice.backend, explanation.choice.reason_text);
    if (explanation.calls_before_start > 0)
        printf("The device starts once that pays: after %" PRId64 " such call%s on the CPU.\n",
               explanation.calls_before_start, explanation.calls_before_start == 1 ? "" : "s");
    return EXIT_SUCCESS;
}

static void print_fact(const char *name, const char *value) {
    if (*value)
        printf("  %-10s %s\n", name, value);
}

static void print_device(const blasmux_backend_info *info, int index) {
    static const char *const KINDS[] = {[BLASMUX_DEVICE_GPU] = "GPU",
                                        [BLASMUX_DEVICE_INTEGRATED] = "integrated GPU",
                                        [BLASMUX_DEVICE_CPU] = "CPU, used only when named"};
    const blasmux_device_info *device = &info->devices[index];
    printf("  device %-3d %s%s\n", index, device->name, index == info->device ? " (selected)" : "");
    printf("  %-10s %s; %.1f GiB%s%s%s\n", "",
           device->kind < COUNT_OF(KINDS) ? KINDS[device->kind] : "unknown kind",
           (double)device->memory / 0x1p30, device->has_double ? "" : "; single precision only",
           *device->platform ? "; " : "", device->platform);
}

static void print_backend(const blasmux_backend_info *info) {
    printf("\n%s: %s\n", info->name, info->usable ? "usable" : "unusable");
    print_fact("library", info->library);
    print_fact("version", info->version);
    if (info->threads)
        printf("  %-10s %d\n", "threads", info->threads);
    for (int i = 0; i < info->device_count; i++)
        print_device(info, i);
    print_fact("profile", info->profile);
    print_fact("problem", info->problem);
    print_fact(info->usable ? "advice" : "remedy", info->remedy);
}

static bool has_cpu(void) {
    for (int backend = 0; backend < blasmux_backend_count(); backend++)
        if (inspect_backend(backend)->is_cpu && inspect_backend(backend)->usable)
            return true;
    return false;
}

static void print_backends(void) {
    printf("blasmux %s\n", blasmux_version());
    for (int backend = 0; backend < blasmux_backend_count(); backend++)
        print_backend(inspect_backend(backend));
    const char *problems = blasmux_plugin_problems();
    if (*problems)
        puts("\nPlug-ins left out:");
    for (char line[BLASMUX_TEXT_SIZE]; next_line(&problems, line);)
        printf("  %s\n", line);
    if (!has_cpu())
        puts("\nNo CPU back end is usable, so no BLAS call can run.");
}

int info_command(int count, char **arguments) {
    struct question question = {0};
    parse_arguments(
        &(struct argp){OPTIONS, parse_option, "\n--explain ROUTINE SIZES...", .doc = HELP}, count,
        arguments, &question);
    if (question.is_asked)
        return explain(&question.item, question.wants_json);
    if (question.wants_json)
        print_backends_as_json();
    else
        print_backends();
    return has_cpu() ? EXIT_SUCCESS : EXIT_FAILURE;
}
