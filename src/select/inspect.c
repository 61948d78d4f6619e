/* The public calls that examine and measure a back end. */
#include "platform/text.h"
#include "profile/survey.h"
#include "report/message.h"
#include "select/station.h"

#include <stdlib.h>

static void describe(blasmux_backend_info *info, const struct survey *survey,
                     const struct profile *profile) {
    SET_TEXT(info->library, "%s", profile->library);
    SET_TEXT(info->version, "%s", profile->version);
    info->threads = profile->threads;
    info->device_count = profile->count;
    for (int i = 0; i < profile->count; i++)
        info->devices[i] = profile->devices[i].info;
    info->device = profile_choose(profile, survey->wish);
    info->usable = info->is_cpu ? !*profile->problem : info->device >= 0;
    if (!info->usable) {
        const char *remedy = "";
        profile_explain_refusal(profile, survey->wish, &remedy);
        SET_TEXT(info->problem, "%s", blasmux_error_message());
        SET_TEXT(info->remedy, "%s", remedy);
    } else if (info->is_cpu) {
        SET_TEXT(info->remedy, "%s", profile->remedy);
    } else if (profile->devices[info->device].knowledge >= MEASURED) {
        SET_TEXT(info->profile, "%s", survey->path);
    }
}

blasmux_status blasmux_inspect(int number, blasmux_backend_info *info) {
    const struct backend *backend = registry_find(number);
    if (!backend)
        return BLASMUX_INVALID_ARGUMENT;
    if (!info)
        return fail(BLASMUX_INVALID_ARGUMENT, "info is NULL");
    *info = (blasmux_backend_info){.name = backend->table->name,
                                   .is_cpu = !backend->table->device,
                                   .is_small = backend->table->small};
    /* Checking a CPU device would mean a long compilation, for a device that few will name. */
    struct survey survey = {backend, current_wish(false), CHECKED, .is_fresh = true};
    struct profile *profile = survey_run(&survey);
    if (!profile)
        return BLASMUX_NO_MEMORY;
    survey.wish.allows_cpu = true;
    describe(info, &survey, profile);
    free(profile);
    return BLASMUX_OK;
}

blasmux_status blasmux_tune(int number, blasmux_progress *progress, void *context) {
    const struct backend *backend = registry_find(number);
    if (!backend)
        return BLASMUX_INVALID_ARGUMENT;
    if (!backend->table->device)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s has no device: it is measured beside each device",
                    backend->table->name);
    struct survey survey = {backend, current_wish(false), TUNED, true, progress, context,
                            "",      BLASMUX_OK};
    struct profile *profile = survey_run(&survey);
    if (!profile)
        return BLASMUX_NO_MEMORY;
    station_adopt(backend, profile);
    return profile_choose(profile, survey.wish) < 0 ? station_refusal(backend, survey.wish)
                                                    : survey.stored;
}
