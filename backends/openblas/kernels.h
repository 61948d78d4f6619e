/* Whether OpenBLAS has picked kernels that suit the processor. */
#ifndef OPENBLAS_KERNELS_H
#define OPENBLAS_KERNELS_H

#include <stddef.h>

/* Writes what to do if the kernels named `core` are for an older processor, and otherwise nothing.
 */
void advise_on_kernels(const char *core, char *advice, size_t size);

#endif
