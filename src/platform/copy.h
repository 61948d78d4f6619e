/* Memory copies and spin waits that use what the processor offers. */
#ifndef PLATFORM_COPY_H
#define PLATFORM_COPY_H

#include <stddef.h>

/* Like memcpy, but writes whole cache lines without reading them first. Other threads and devices
 * see the data only after finish_copies_past_cache. `next` is where reading will go on afterwards;
 * it is only prefetched, so it need not be valid. */
void copy_past_cache(void *to, const void *from, size_t bytes, const void *next);
void finish_copies_past_cache(void);

/* Starts fetching the beginning of a range that will be read soon. */
void prefetch_start(const void *address, size_t bytes);

/* The size of the last level of cache, or 0 if that is unknown. */
size_t shared_cache_bytes(void);

/* One short step of a busy wait. */
void spin_once(void);

#endif
