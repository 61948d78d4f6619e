/* A timer is two markers, and the profiling times at which they passed. */
#include "timers.h"

blasmux_status start_timer(void *queue, int timer) {
    struct queue *own = queue;
    if (!own->has_profiling)
        return host->fail(BLASMUX_UNAVAILABLE, "the queue was made without profiling");
    return record(own, &own->marks[timer][0]);
}

blasmux_status stop_timer(void *queue, int timer, double *seconds) {
    struct event *marks = ((struct queue *)queue)->marks[timer];
    blasmux_status status = record(queue, &marks[1]);
    if (status == BLASMUX_OK)
        status = finish(queue);
    cl_ulong nanoseconds[2] = {0, 0};
    for (int i = 0; i < 2 && status == BLASMUX_OK; i++)
        if (cl.GetEventProfilingInfo(marks[i].marker, CL_PROFILING_COMMAND_END, sizeof(cl_ulong),
                                     &nanoseconds[i], NULL))
            status = host->fail(BLASMUX_UNAVAILABLE, "this OpenCL driver does not time markers");
    if (status == BLASMUX_OK)
        *seconds =
            nanoseconds[1] > nanoseconds[0] ? 1e-9 * (double)(nanoseconds[1] - nanoseconds[0]) : 0;
    return status;
}
