/* A problem whose operands stay on a device, through <blasmux/device.h>. The library is reached by
 * its handle, since the programs that time it link no BLAS. */
#ifndef CLI_WORKLOAD_RESIDENT_H
#define CLI_WORKLOAD_RESIDENT_H

#include "cli/workload/problem.h"

/* Starts as all zeros. What returns false has put the library's words in `error`. */
struct resident {
    void *library;
    blasmux_device *device;
    blasmux_queue *queue;
    blasmux_device_entry entry;
    blasmux_buffer *buffers[OPERAND_COUNT];
};

/* `backend` may be "auto". */
bool resident_open(struct resident *resident, void *library, const char *backend,
                   char error[BLASMUX_TEXT_SIZE]);

/* Puts the operands of a prepared problem on the device, in place of any others. */
bool resident_place(struct resident *resident, const struct problem *problem,
                    char error[BLASMUX_TEXT_SIZE]);

/* The call on the operands that were placed last. */
struct invocation resident_invocation(const struct resident *resident,
                                      const struct problem *problem);

/* Restores the outputs, makes the call, and brings them back for problem_verify. The seconds are
 * those from the call until its queue is empty. */
bool resident_time(const struct resident *resident, struct problem *problem, double *seconds,
                   char error[BLASMUX_TEXT_SIZE]);

void resident_close(struct resident *resident);

#endif
