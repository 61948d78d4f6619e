/* Takes every call to the CPU. */
#include "select/route.h"

#include "cpu/cpu.h"
#include "report/last_call.h"

blasmux_status route(const blasmux_call *call) {
    cpu_run(call);
    remember_call(call, DEFAULT_CPU, BLASMUX_REASON_NO_DEVICE);
    return BLASMUX_OK;
}
