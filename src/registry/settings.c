/* Parses settings, the same way for the environment and for blasmux_set. */
#include "registry/settings.h"

#include "platform/system.h"
#include "platform/text.h"
#include "registry/registry.h"
#include "report/log.h"
#include "report/message.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NOT_LOADED = 1, NAMED_OR_LOGGED = 2 };

struct settings settings = {.detours = NOT_LOADED};
FAST_THREAD_LOCAL int thread_backend;

static const char PREFIX[] = "BLASMUX_";

/* Earlier values are never freed, since another thread may be reading one. */
static _Atomic(const char *) cpu_library, absent_backend;
static atomic_bool cpu_library_is_fixed;

/* Each parser gets a trimmed value that is not empty, and records what would have been valid. */
struct setting {
    const char *name;
    blasmux_status (*parse)(const struct setting *setting, const char *text, int64_t *value);
    _Atomic int64_t *value; /* NULL if the parser does all there is to do, even with "" */
    int64_t least, most;
};

static blasmux_status parse_backend(const struct setting *setting, const char *text,
                                    int64_t *value) {
    (void)setting;
    char valid[BLASMUX_TEXT_SIZE] = "auto";
    *value = strcasecmp(text, "auto") == 0 ? AUTOMATIC : UNSET;
    for (int i = 0; i < registry_count(); i++) {
        const char *name = registry_at(i)->table->name;
        if (strcasecmp(text, name) == 0)
            *value = FIRST_NAMED + i;
        APPEND_TEXT(valid, ", %s", name);
    }
    return *value != UNSET ? BLASMUX_OK : fail(BLASMUX_INVALID_ARGUMENT, "one of %s", valid);
}

static blasmux_status parse_switch(const struct setting *setting, const char *text,
                                   int64_t *value) {
    (void)setting;
    static const char *const WORDS[] = {"0", "1", "no", "yes", "off", "on", "false", "true"};
    for (size_t i = 0; i < COUNT_OF(WORDS); i++) {
        *value = (int64_t)i % 2;
        if (strcasecmp(text, WORDS[i]) == 0)
            return BLASMUX_OK;
    }
    return fail(BLASMUX_INVALID_ARGUMENT, "one of 1, 0, yes, no, on, off, true, false");
}

static blasmux_status parse_math(const struct setting *setting, const char *text, int64_t *value) {
    (void)setting;
    *value = strcasecmp(text, "native") == 0;
    return *value || strcasecmp(text, "auto") == 0
               ? BLASMUX_OK
               : fail(BLASMUX_INVALID_ARGUMENT, "auto or native");
}

static blasmux_status parse_log(const struct setting *setting, const char *text, int64_t *value) {
    (void)setting;
    static const char *const WORDS[] = {
        [0] = "off", [LOG_CALLS] = "calls", [LOG_SUMMARY] = "summary"};
    while (*(text += strspn(text, ", \t"))) {
        size_t length = strcspn(text, ", \t"), word = 0;
        while (word < COUNT_OF(WORDS) &&
               (strlen(WORDS[word]) != length || strncasecmp(text, WORDS[word], length) != 0))
            word++;
        if (word == COUNT_OF(WORDS))
            return fail(BLASMUX_INVALID_ARGUMENT, "calls, summary, both with a comma, or off");
        *value |= (int64_t)word;
        text += length;
    }
    return BLASMUX_OK;
}

static blasmux_status parse_count(const struct setting *setting, const char *text, int64_t *value) {
    char *end = NULL;
    *value = strtoll(text, &end, 10);
    if (*end || *value < setting->least || *value > setting->most)
        return fail(BLASMUX_INVALID_ARGUMENT, "a whole number from %" PRId64 " to %" PRId64,
                    setting->least, setting->most);
    return BLASMUX_OK;
}

static blasmux_status parse_index(const struct setting *setting, const char *text, int64_t *value) {
    blasmux_status status = parse_count(setting, text, value);
    *value += status == BLASMUX_OK;
    return status;
}

static blasmux_status parse_bytes(const struct setting *setting, const char *text, int64_t *value) {
    static const char UNITS[] = "KMGT";
    char *end = NULL;
    double bytes = strtod_l(text, &end, c_locale());
    end += strspn(end, " ");
    const char *unit = *end ? strchr(UNITS, toupper((unsigned char)*end)) : NULL;
    if (unit) {
        bytes *= (double)(1LL << (10 * (unit - UNITS + 1)));
        end += tolower((unsigned char)end[1]) == 'i' ? 2 : 1;
    }
    if ((*end && strcasecmp(end, "B") != 0) ||
        !(bytes >= (double)setting->least && bytes <= (double)setting->most))
        return fail(BLASMUX_INVALID_ARGUMENT, "a size such as 512M or 4G, from 64K to 1024T");
    *value = (int64_t)bytes;
    return BLASMUX_OK;
}

static blasmux_status set_cpu_library(const struct setting *setting, const char *text,
                                      int64_t *value) {
    (void)setting, (void)value;
    if (cpu_library_is_fixed)
        return fail(BLASMUX_INVALID_ARGUMENT, "it only before the first BLAS call");
    cpu_library = *text ? strdup(text) : NULL;
    return BLASMUX_OK;
}

static blasmux_status add_plugins(const struct setting *setting, const char *text, int64_t *value) {
    (void)setting, (void)value;
    registry_add_folders(text);
    return BLASMUX_OK;
}

/* Paths come first, and are not read from the environment of a privileged program. */
static const struct setting SETTINGS[] = {
    {"BLASMUX_PLUGIN_PATH", add_plugins, NULL, 0, 0},
    {"BLASMUX_CPU_LIBRARY", set_cpu_library, NULL, 0, 0},
    {"BLASMUX_STRICT", parse_switch, &settings.strict, 0, 0},
    {"BLASMUX_BACKEND", parse_backend, &settings.backend, 0, 0},
    {"BLASMUX_LOG", parse_log, &settings.log, 0, 0},
    {"BLASMUX_MATH", parse_math, &settings.native_math, 0, 0},
    {"BLASMUX_DEVICE", parse_index, &settings.device_from_one, 0, BLASMUX_MAX_DEVICES - 1},
    {"BLASMUX_THREADS", parse_count, &settings.threads, 1, 4096},
    {"BLASMUX_DEVICE_MEMORY", parse_bytes, &settings.device_memory, 1 << 16, 1LL << 50},
    {"BLASMUX_TILE", parse_count, &settings.tile, 1, 1 << 20},
    {"BLASMUX_PROBE_TIMEOUT", parse_count, &settings.probe_timeout, 1, 86400},
};

/* The caller frees the result. */
static char *trimmed(const char *text) {
    text = text ? text : "";
    while (isspace((unsigned char)*text))
        text++;
    size_t length = strlen(text);
    while (length > 0 && isspace((unsigned char)text[length - 1]))
        length--;
    return strndup(text, length);
}

static blasmux_status parse(const struct setting *setting, const char *raw, int64_t *value) {
    char *text = trimmed(raw);
    if (!text)
        return fail(BLASMUX_NO_MEMORY, "%s: out of memory", setting->name);
    *value = 0;
    blasmux_status status =
        *text || !setting->value ? setting->parse(setting, text, value) : BLASMUX_OK;
    if (status != BLASMUX_OK)
        fail(status, "%s cannot be '%s': set %s", setting->name, text, blasmux_error_message());
    free(text);
    return status;
}

static bool needs_general_road(void) {
    return settings.log || settings.backend >= FIRST_NAMED || (absent_backend && settings.strict);
}

static blasmux_status apply(const struct setting *setting, const char *text) {
    int64_t value = 0;
    blasmux_status status = parse(setting, text, &value);
    if (status == BLASMUX_OK && setting->value)
        *setting->value = value;
    if (status == BLASMUX_OK && setting->value == &settings.backend)
        absent_backend = NULL;
    /* Repeats if another thread changed a setting meanwhile, so that the last word is right. */
    bool detour;
    do {
        detour = needs_general_road();
        if (detour)
            settings.detours |= NAMED_OR_LOGGED;
        else
            settings.detours &= ~NAMED_OR_LOGGED;
    } while (detour != needs_general_road());
    return status;
}

static void read_local_rank(void) {
    static const char *const NAMES[] = {"OMPI_COMM_WORLD_LOCAL_RANK", "MV2_COMM_WORLD_LOCAL_RANK",
                                        "MPI_LOCALRANKID", "PALS_LOCAL_RANKID", "SLURM_LOCALID"};
    for (size_t i = 0; i < COUNT_OF(NAMES); i++) {
        const char *text = getenv(NAMES[i]);
        if (text && *text) {
            int64_t rank = strtoll(text, NULL, 10);
            settings.local_rank = rank > 0 ? rank : 0;
            return;
        }
    }
}

void settings_read_environment(void) {
    for (const struct setting *setting = SETTINGS; setting < SETTINGS + COUNT_OF(SETTINGS);
         setting++) {
        const char *text = setting->value ? getenv(setting->name) : secure_getenv(setting->name);
        if (apply(setting, text) == BLASMUX_OK)
            continue;
        if (setting->value == &settings.backend)
            absent_backend = strdup(blasmux_error_message());
        if (setting->value != &settings.backend || !settings.strict)
            say("%s; using the default", blasmux_error_message());
    }
    read_local_rank();
    /* Where the file is out of reach, as on another node, the process prints a summary of its own.
     */
    const char *summary = secure_getenv("BLASMUX_SUMMARY_FILE");
    if (summary)
        log_share(summary);
}

static const struct setting *setting_named(const char *raw) {
    char *name = trimmed(raw);
    const struct setting *found = NULL;
    char valid[BLASMUX_TEXT_SIZE] = "";
    for (size_t i = 0; name && i < COUNT_OF(SETTINGS); i++) {
        const char *full = SETTINGS[i].name;
        if (strcasecmp(name, full) == 0 || strcasecmp(name, full + strlen(PREFIX)) == 0)
            found = &SETTINGS[i];
        APPEND_TEXT(valid, "%s%s", i ? ", " : "", full);
    }
    if (!found)
        fail(BLASMUX_INVALID_ARGUMENT, "there is no setting '%s': use one of %s", name ? name : "",
             valid);
    free(name);
    return found;
}

blasmux_status blasmux_set(const char *name, const char *value) {
    registry_start();
    const struct setting *setting = setting_named(name);
    return setting ? apply(setting, value) : BLASMUX_INVALID_ARGUMENT;
}

blasmux_status blasmux_set_backend(const char *name) {
    return blasmux_set("BLASMUX_BACKEND", name);
}

static blasmux_status parse_choice(const char *name, int64_t *choice) {
    static const struct setting CHOICE = {"the back end", parse_backend, &settings.backend, 0, 0};
    registry_start();
    return parse(&CHOICE, name, choice);
}

blasmux_status blasmux_set_thread_backend(const char *name) {
    int64_t choice = 0;
    blasmux_status status = parse_choice(name, &choice);
    if (status == BLASMUX_OK)
        thread_backend = (int)choice;
    return status;
}

blasmux_status settings_find_backend(const char *name, int *number) {
    int64_t choice = 0;
    blasmux_status status = parse_choice(name, &choice);
    *number = choice >= FIRST_NAMED ? (int)choice - FIRST_NAMED : -1;
    return status;
}

blasmux_status require_named_backend(void) {
    const char *absent = absent_backend;
    if (absent && settings.strict && thread_backend == UNSET)
        return fail(BLASMUX_UNAVAILABLE, "BLASMUX_STRICT: %s", absent);
    return BLASMUX_OK;
}

const char *settings_cpu_library(void) {
    return cpu_library;
}

const char *settings_fix_cpu_library(void) {
    cpu_library_is_fixed = true;
    return cpu_library;
}

void settings_allow_short_cut(void) {
    settings.detours &= ~NOT_LOADED;
}
