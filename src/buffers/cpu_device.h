/* The CPU, as a device whose memory is the host's and whose queues do everything at once. */
#ifndef BUFFERS_CPU_DEVICE_H
#define BUFFERS_CPU_DEVICE_H

#include "device/device.h"

/* Fails if there is no CPU BLAS. */
blasmux_status cpu_device(struct device **device);

#endif
