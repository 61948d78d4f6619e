/* How a level-3 call would fare on each back end, as far as is known without starting anything. */
#ifndef SELECT_OUTLOOK_H
#define SELECT_OUTLOOK_H

#include "select/station.h"

struct outlook {
    const struct backend *backend;
    bool is_usable, is_measured;
    blasmux_reason obstacle; /* if it is not usable */
    int index;               /* of the device, once the back end has been probed */
    struct device *device;   /* NULL until it has been started */
    const struct rates *rates;
    const blasmux_device_info *info; /* NULL if the back end is known to have no device */
    double seconds, start_seconds;
};

struct outlooks {
    double cpu_seconds;
    bool cpu_is_measured;
    int count;
    struct outlook items[BLASMUX_MAX_BACKENDS]; /* the device back ends, by rank */
};

/* A back end that has never been measured counts only if none of a lower rank is usable: two stacks
 * usually drive the same card, and the second is not worth its start-up. Unless `in_full`, a
 * device that cannot win gets only a lower bound, and no times are given if none is usable: a
 * prediction takes about a microsecond. */
void outlooks_for(const blasmux_call *call, struct outlooks *outlooks, bool in_full);

/* The usable one predicted to be fastest, among all or only those started; NULL if there is none.
 */
const struct outlook *fastest_outlook(const struct outlooks *outlooks, bool only_started);

/* Why no device is usable. */
blasmux_reason main_obstacle(const struct outlooks *outlooks);

#endif
