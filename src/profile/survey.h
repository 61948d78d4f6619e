/* First contact with a back end, made by a child process so that nothing can harm the program. */
#ifndef PROFILE_SURVEY_H
#define PROFILE_SURVEY_H

#include "profile/profile.h"
#include "registry/registry.h"

struct survey {
    const struct backend *backend;
    struct wish wish;
    enum knowledge wanted; /* of the device that meets the wish */
    bool is_fresh;         /* run the child even if the stored profile would do */
    blasmux_progress *progress;
    void *context;
    /* Results: */
    char path[BLASMUX_TEXT_SIZE]; /* of the stored profile */
    blasmux_status stored;        /* how writing it went, with the cause as this thread's message */
};

/* Whether a profile settles a wish: it has no device for it, or knows enough of that device. */
bool profile_settles(const struct profile *profile, struct wish wish, enum knowledge wanted);

/* Returns a profile that settles the wish, for the caller to free; NULL only if out of memory. A
 * crash or a hang becomes the profile's problem. */
struct profile *survey_run(struct survey *survey);

#endif
