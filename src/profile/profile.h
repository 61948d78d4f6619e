/* What is known about one device back end on this machine, and its text form. The same lines serve
 * as the stored profile and as the report of the probing child. */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/rates.h"

#include <stdio.h>

enum { PROFILE_VERSION = 1 };

/* How much is known of a device, and how much a probe is asked to find out. */
enum knowledge { LISTED, CHECKED, MEASURED, TUNED };

struct device_record {
    blasmux_device_info info;
    enum knowledge knowledge;
    char problem[BLASMUX_TEXT_SIZE / 4]; /* what the check found wrong, or "" */
    struct rates rates;                  /* from MEASURED on */
};

struct profile {
    char library[BLASMUX_TEXT_SIZE], version[BLASMUX_NAME_SIZE];
    char problem[BLASMUX_TEXT_SIZE],
        remedy[BLASMUX_TEXT_SIZE / 4]; /* if it is unusable; or advice */
    int threads;                       /* of a CPU back end */
    int count;
    struct device_record devices[BLASMUX_MAX_DEVICES];
    char files[8 * BLASMUX_TEXT_SIZE]; /* every library that took part, one to a line */
    const struct profile *previous;    /* one that other threads may still be reading */
};

void profile_print(FILE *stream, const struct profile *profile);

/* Adds one printed line, without its newline, to a profile that started as zeros. False if the line
 * is not valid. */
bool profile_read_line(struct profile *profile, const char *line);

/* The rest of a line that starts with `key` and a space, or NULL. */
const char *value_after(const char *line, const char *key);

/* Which device to use. */
struct wish {
    int device;      /* BLASMUX_DEVICE, or -1 */
    int64_t rank;    /* of this process on its machine */
    bool allows_cpu; /* only if the back end is named */
};

struct wish current_wish(bool is_named);

/* The index of the device that meets a wish, or -1. The second gives the cause of a -1. */
int profile_choose(const struct profile *profile, struct wish wish);
blasmux_status profile_explain_refusal(const struct profile *profile, struct wish wish,
                                       const char **remedy);

#endif
