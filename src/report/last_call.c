/* The words for each reason. */
#include "report/last_call.h"

#include "registry/registry.h"

FAST_THREAD_LOCAL struct last_call last_call;

static const struct {
    const char *name, *text;
} REASONS[BLASMUX_REASON_COUNT] = {
    [BLASMUX_REASON_SMALL] = {"small", "too small for any device"},
    [BLASMUX_REASON_LOW_LEVEL] = {"level-1-2", "copying would take longer than computing"},
    [BLASMUX_REASON_TRIVIAL] = {"trivial", "an empty size or alpha = 0 leaves no product"},
    [BLASMUX_REASON_NAMED] = {"named", "this back end was named"},
    [BLASMUX_REASON_DEVICE_FASTER] = {"device-faster", "the device is predicted to be faster"},
    [BLASMUX_REASON_CPU_FASTER] = {"cpu-faster", "the CPU is predicted to be faster"},
    [BLASMUX_REASON_START_UP] = {"start-up", "the savings so far do not pay for starting a device"},
    [BLASMUX_REASON_BUSY] = {"busy", "other threads were keeping the device occupied"},
    [BLASMUX_REASON_NO_DEVICE] = {"no-device", "no usable device; 'blasmux info' says why"},
    [BLASMUX_REASON_DECLINED] = {"declined", "the device cannot do this call correctly"},
    [BLASMUX_REASON_NO_MEMORY] = {"no-memory", "the device had no room for this call"},
    [BLASMUX_REASON_FAILED] = {"failed", "the device failed and was retired"},
    [BLASMUX_REASON_FORKED] = {"forked", "a forked child cannot use a device"},
    [BLASMUX_REASON_EXITING] = {"exiting", "devices are closed once the process is exiting"},
    [BLASMUX_REASON_RESIDENT] = {"resident", "the buffers are on this device"},
};

const char *reason_text(blasmux_reason reason) {
    return REASONS[reason].text;
}

/* A shared summary may hold calls from a process that had more plug-ins than this one. */
static const char *name_of_place(int place) {
    if (place == PROGRAM_CPU)
        return "program";
    const struct backend *backend = place == DEFAULT_CPU ? registry_cpu() : registry_at(place);
    return backend && backend->table ? backend->table->name : "other";
}

blasmux_call_report report_of(struct last_call call) {
    return (blasmux_call_report){
        .routine = TRAITS[call.routine_from_one - 1].names[call.precision],
        .backend = name_of_place(call.backend),
        .reason = call.reason,
        .reason_name = REASONS[call.reason].name,
        .reason_text = REASONS[call.reason].text,
    };
}

bool blasmux_last_call(blasmux_call_report *report) {
    if (!report || last_call.routine_from_one == 0)
        return false;
    *report = report_of(last_call);
    return true;
}
