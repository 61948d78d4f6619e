/* Runs the probe, reads its report, and merges it with the stored profile. */
#include "profile/survey.h"

#include "platform/child.h"
#include "platform/files.h"
#include "platform/loader.h"
#include "platform/text.h"
#include "profile/store.h"
#include "registry/settings.h"
#include "report/message.h"

#include <inttypes.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

/* Compiling one OpenCL program can take 20 s. The probe speaks up after every step. */
enum { DEFAULT_PATIENCE_SECONDS = 60 };

/* On the heap, for the sake of small stacks. */
struct contact {
    const struct survey *survey;
    struct profile *profile;
    char step[BLASMUX_TEXT_SIZE], faulty_file[BLASMUX_TEXT_SIZE];
    bool is_complete;
    char program[PATH_MAX], plugins[2 * PATH_MAX], cpu_library[PATH_MAX];
};

static double patience(void) {
    int64_t seconds = settings.probe_timeout;
    return (double)(seconds ? seconds : DEFAULT_PATIENCE_SECONDS);
}

static void read_report(char *line, void *context) {
    struct contact *contact = context;
    const char *value = NULL;
    if ((value = value_after(line, "step"))) {
        SET_TEXT(contact->step, "%s", value);
    } else if ((value = value_after(line, "crash"))) {
        SET_TEXT(contact->faulty_file, " in %s", value);
    } else if ((value = value_after(line, "percent"))) {
        if (contact->survey->progress)
            contact->survey->progress((double)strtol(value, NULL, 10) / 100,
                                      contact->survey->context);
    } else if (strcmp(line, "end") == 0) {
        contact->is_complete = true;
    } else {
        profile_read_line(contact->profile, line);
    }
}

static int folder_length(const char *file) {
    return (int)(strrchr(file, '/') - file);
}

static blasmux_status run_probe(struct contact *contact, struct child_ending *ending) {
    const struct survey *survey = contact->survey;
    const char *plugin = survey->backend->file,
               *cpu = registry_cpu() ? registry_cpu()->file : plugin;
    const char *cpu_library = settings_cpu_library();
    char request[BLASMUX_NAME_SIZE];
    SET_TEXT(request, "%d %d %" PRId64 " %d", survey->wanted, survey->wish.device,
             survey->wish.rank, survey->wish.allows_cpu);
    SET_TEXT(contact->program, "%s/probe", loader_own_folder());
    SET_TEXT(contact->plugins, "BLASMUX_PLUGIN_PATH=%.*s:%.*s", folder_length(plugin), plugin,
             folder_length(cpu), cpu);
    SET_TEXT(contact->cpu_library, "BLASMUX_CPU_LIBRARY=%s", cpu_library ? cpu_library : "");
    /* A profile describes the machine, not this run's limits. */
    const char *const variables[] = {contact->plugins,
                                     contact->cpu_library,
                                     "BLASMUX_THREADS=",
                                     "BLASMUX_DEVICE_MEMORY=",
                                     "BLASMUX_TILE=",
                                     "BLASMUX_STRICT=",
                                     NULL};
    const char *const arguments[] = {contact->program, survey->backend->table->name, request, NULL};
    return child_run(arguments, variables, patience(), read_report, contact, ending);
}

static void explain_silence(struct contact *contact, struct child_ending ending) {
    struct profile *profile = contact->profile;
    if (ending.timed_out)
        SET_TEXT(profile->problem, "hung for %.0f s", patience());
    else if (ending.signal)
        SET_TEXT(profile->problem, "crashed (%s)%s", strsignal(ending.signal),
                 contact->faulty_file);
    else
        SET_TEXT(profile->problem, "ended without an answer%s", contact->faulty_file);
    APPEND_TEXT(profile->problem, " while %s", contact->step);
    SET_TEXT(profile->remedy, "reinstall that library or its driver: a file may be damaged%s",
             ending.timed_out ? "; if it is only slow, raise BLASMUX_PROBE_TIMEOUT" : "");
}

/* Returns whether the result is worth storing. A quick failure is not, so that a repair takes
 * effect at once; a hang is, so that not every program has to sit it out. */
static bool make_contact(const struct survey *survey, struct profile *profile) {
    struct contact *contact = calloc(1, sizeof *contact);
    struct child_ending ending = {0};
    blasmux_status status = BLASMUX_NO_MEMORY;
    if (contact) {
        contact->survey = survey;
        contact->profile = profile;
        SET_TEXT(contact->step, "starting the probe");
        status = run_probe(contact, &ending);
    }
    if (status != BLASMUX_OK) {
        SET_TEXT(profile->problem, "%s", contact ? blasmux_error_message() : "out of host memory");
        SET_TEXT(profile->remedy, "reinstall blasmux, or allow the program to start a process");
    } else if (!contact->is_complete) {
        explain_silence(contact, ending);
    }
    free(contact);
    return !*profile->problem || ending.timed_out;
}

/* Keeps what was known of the devices that the probe looked at less closely this time. */
static void keep_knowledge(struct profile *fresh, const struct profile *stored) {
    for (int i = 0; i < fresh->count && fresh->count == stored->count; i++) {
        const struct device_record *old = &stored->devices[i];
        struct device_record *record = &fresh->devices[i];
        if (old->knowledge > record->knowledge && !*record->problem &&
            strcmp(old->info.name, record->info.name) == 0)
            *record = *old;
    }
    if (strlen(stored->files) > strlen(fresh->files))
        SET_TEXT(fresh->files, "%s", stored->files);
}

bool profile_settles(const struct profile *profile, struct wish wish, enum knowledge wanted) {
    int index = profile_choose(profile, wish);
    return index < 0 || profile->devices[index].knowledge >= wanted;
}

static struct profile *renew(struct survey *survey) {
    struct profile *stored = store_read(survey->path);
    if (stored && !survey->is_fresh && profile_settles(stored, survey->wish, survey->wanted))
        return stored;
    struct profile *fresh = calloc(1, sizeof *fresh);
    if (fresh && make_contact(survey, fresh) && survey->backend->table->device) {
        if (stored)
            keep_knowledge(fresh, stored);
        survey->stored = store_write(survey->path, fresh);
    }
    free(stored);
    return fresh;
}

struct profile *survey_run(struct survey *survey) {
    int cancel_state = 0;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    if (survey->backend->table->device)
        store_path(survey->backend, survey->path);
    /* Of many processes that start together, one measures undisturbed and the rest read its result.
     */
    int lock = lock_file(survey->path, 2 * patience());
    struct profile *profile = renew(survey);
    unlock_file(lock);
    pthread_setcancelstate(cancel_state, NULL);
    if (!profile)
        fail(BLASMUX_NO_MEMORY, "out of host memory");
    return profile;
}
