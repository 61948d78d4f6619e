/* This process's standing with each device back end: what it knows, and what it has started. */
#ifndef SELECT_STATION_H
#define SELECT_STATION_H

#include "device/device.h"
#include "profile/profile.h"

/* What is known so far, from the cache folder or from a probe; NULL if nothing is. It lasts as long
 * as the process. */
const struct profile *station_profile(const struct backend *backend);

/* Replaces that with a newer profile, and takes it over. */
void station_adopt(const struct backend *backend, struct profile *profile);

/* One thread at a time may learn about a back end or start it. */
bool station_claim(const struct backend *backend, bool waits);
void station_release(const struct backend *backend);

/* Under a claim: probes, unless the profile already settles the wish. NULL if out of memory. */
const struct profile *station_learn(const struct backend *backend, struct wish wish,
                                    enum knowledge wanted);

/* Under a claim: opens a device that the profile lists. A failure goes into the profile, so that it
 * is not tried again. */
void station_start(const struct backend *backend, int index);

/* Why the back end has no device for a wish, as this thread's message and for the summary. */
blasmux_status station_refusal(const struct backend *backend, struct wish wish);

/* The running device that meets a wish, checked and started now if need be. If there is none: NULL,
 * with the reason, and the cause as this thread's message. */
struct device *station_device(const struct backend *backend, struct wish wish,
                              blasmux_reason *reason);

/* Says, once for each back end, that it was named but that this thread's message rules it out. */
void warn_of_fallback(const struct backend *backend);

#endif
