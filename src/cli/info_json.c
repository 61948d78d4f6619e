/* What `blasmux info` prints, as JSON. */
#include "cli/info_json.h"

#include "cli/arguments.h"
#include "cli/inspect.h"
#include "cli/json.h"
#include "platform/text.h"

#include <math.h>

static void add_device(struct json *json, const blasmux_backend_info *info, int index) {
    static const char *const KINDS[] = {[BLASMUX_DEVICE_GPU] = "gpu",
                                        [BLASMUX_DEVICE_INTEGRATED] = "integrated",
                                        [BLASMUX_DEVICE_CPU] = "cpu"};
    const blasmux_device_info *device = &info->devices[index];
    json_open(json, NULL, '{');
    json_text(json, "name", device->name);
    json_text(json, "platform", device->platform);
    json_text(json, "kind", device->kind < COUNT_OF(KINDS) ? KINDS[device->kind] : "");
    json_flag(json, "selected", index == info->device);
    json_flag(json, "has_double", device->has_double);
    json_number(json, "memory_bytes", (double)device->memory);
    json_close(json, '}');
}

static void add_backend(struct json *json, const blasmux_backend_info *info) {
    json_open(json, NULL, '{');
    json_text(json, "name", info->name);
    json_flag(json, "is_cpu", info->is_cpu);
    json_flag(json, "usable", info->usable);
    json_text(json, "library", info->library);
    json_text(json, "version", info->version);
    json_number(json, "threads", info->threads ? (double)info->threads : NAN);
    json_text(json, "profile", info->profile);
    json_text(json, "problem", info->problem);
    json_text(json, "remedy", info->usable ? "" : info->remedy);
    json_text(json, "advice", info->usable ? info->remedy : "");
    json_open(json, "devices", '[');
    for (int i = 0; i < info->device_count; i++)
        add_device(json, info, i);
    json_close(json, ']');
    json_close(json, '}');
}

void print_backends_as_json(void) {
    /* All are asked first, so that no progress bar lands in the middle of a line. */
    for (int backend = 0; backend < blasmux_backend_count(); backend++)
        inspect_backend(backend);
    struct json json = {.file = stdout};
    json_open(&json, NULL, '{');
    json_text(&json, "version", blasmux_version());
    json_open(&json, "backends", '[');
    for (int backend = 0; backend < blasmux_backend_count(); backend++)
        add_backend(&json, inspect_backend(backend));
    json_close(&json, ']');
    json_open(&json, "plugin_problems", '[');
    char line[BLASMUX_TEXT_SIZE];
    for (const char *problems = blasmux_plugin_problems(); next_line(&problems, line);)
        json_text(&json, NULL, line);
    json_close(&json, ']');
    json_close(&json, '}');
}

void print_explanation_as_json(const char *label, const blasmux_explanation *explanation) {
    struct json json = {.file = stdout};
    json_open(&json, NULL, '{');
    json_text(&json, "case", label);
    json_text(&json, "choice", explanation->choice.backend);
    json_text(&json, "reason", explanation->choice.reason_name);
    json_number(&json, "calls_before_start", (double)explanation->calls_before_start);
    json_open(&json, "predictions", '[');
    for (int i = 0; i < explanation->count; i++) {
        const blasmux_prediction *prediction = &explanation->predictions[i];
        json_open(&json, NULL, '{');
        json_text(&json, "backend", prediction->backend);
        json_flag(&json, "usable", prediction->usable);
        json_flag(&json, "measured", prediction->measured);
        json_number(&json, "ms", prediction->usable ? 1e3 * prediction->seconds : NAN);
        json_number(&json, "start_ms", prediction->usable ? 1e3 * prediction->start_seconds : NAN);
        json_close(&json, '}');
    }
    json_close(&json, ']');
    json_close(&json, '}');
}
