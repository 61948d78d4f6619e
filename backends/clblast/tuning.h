/* Kernel parameters for devices that CLBlast's own database does not know. */
#ifndef CLBLAST_TUNING_H
#define CLBLAST_TUNING_H

#include "opencl.h"

/* Does nothing for any other device. */
void tune_device(cl_device_id id);

#endif
