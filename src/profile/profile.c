/* A profile as lines of "key value", and the choice of a device from it. */
#include "profile/profile.h"

#include "platform/system.h"
#include "platform/text.h"
#include "registry/settings.h"
#include "report/message.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

enum { RATE_COUNT = sizeof(struct rates) / sizeof(double) };

static void print_text(FILE *stream, const char *key, const char *text) {
    if (!*text)
        return;
    fprintf(stream, "%s ", key);
    for (; *text; text++)
        fputc(*text == '\n' ? ' ' : *text, stream);
    fputc('\n', stream);
}

static void print_device(FILE *stream, const struct device_record *record) {
    const blasmux_device_info *info = &record->info;
    fprintf(stream, "device %d %d %" PRIu64 " %" PRIu64 " %d\n", info->kind, info->has_double,
            info->memory, info->largest_buffer, record->knowledge);
    print_text(stream, "name", info->name);
    print_text(stream, "platform", info->platform);
    print_text(stream, "fault", record->problem);
    if (record->knowledge < MEASURED)
        return;
    fputs("rates", stream);
    locale_t program_locale = uselocale(c_locale());
    for (size_t i = 0; i < RATE_COUNT; i++)
        fprintf(stream, " %.5g", ((const double *)&record->rates)[i]);
    uselocale(program_locale);
    fputc('\n', stream);
}

void profile_print(FILE *stream, const struct profile *profile) {
    print_text(stream, "library", profile->library);
    print_text(stream, "version", profile->version);
    print_text(stream, "problem", profile->problem);
    print_text(stream, "remedy", profile->remedy);
    if (profile->threads > 0)
        fprintf(stream, "threads %d\n", profile->threads);
    for (int i = 0; i < profile->count; i++)
        print_device(stream, &profile->devices[i]);
    for (const char *file = profile->files, *end; (end = strchr(file, '\n')); file = end + 1)
        fprintf(stream, "file %.*s\n", (int)(end - file), file);
}

const char *value_after(const char *line, const char *key) {
    size_t length = strlen(key);
    return strncmp(line, key, length) == 0 && line[length] == ' ' ? line + length + 1 : NULL;
}

/* Exactly `count` numbers, none of them negative, and none too large to be a size. */
static bool read_numbers(const char *text, double *numbers, size_t count) {
    for (size_t i = 0; i < count; i++) {
        char *end = NULL;
        numbers[i] = strtod_l(text, &end, c_locale());
        if (end == text || !(numbers[i] >= 0 && numbers[i] < 0x1p63))
            return false;
        text = end;
    }
    return *text == '\0';
}

static bool read_device(struct profile *profile, const char *text) {
    enum { KIND, HAS_DOUBLE, MEMORY, LARGEST_BUFFER, KNOWLEDGE, FIELDS };
    double fields[FIELDS];
    if (profile->count == BLASMUX_MAX_DEVICES || !read_numbers(text, fields, FIELDS) ||
        fields[KIND] > BLASMUX_DEVICE_CPU || fields[KNOWLEDGE] > TUNED)
        return false;
    profile->devices[profile->count++] =
        (struct device_record){.info = {.kind = (blasmux_device_kind)fields[KIND],
                                        .has_double = fields[HAS_DOUBLE] != 0,
                                        .memory = (uint64_t)fields[MEMORY],
                                        .largest_buffer = (uint64_t)fields[LARGEST_BUFFER]},
                               .knowledge = (enum knowledge)fields[KNOWLEDGE]};
    return true;
}

/* The model divides by some of them. */
static bool read_rates(struct rates *rates, const char *text) {
    double *numbers = (double *)rates;
    bool is_valid = read_numbers(text, numbers, RATE_COUNT);
    for (size_t i = 0; i < RATE_COUNT; i++)
        is_valid &= numbers[i] > 0;
    return is_valid;
}

bool profile_read_line(struct profile *profile, const char *line) {
    struct device_record *last = &profile->devices[profile->count > 0 ? profile->count - 1 : 0];
    const struct {
        const char *key;
        char *text;
        size_t size;
    } texts[] = {
        {"library", profile->library, sizeof profile->library},
        {"version", profile->version, sizeof profile->version},
        {"problem", profile->problem, sizeof profile->problem},
        {"remedy", profile->remedy, sizeof profile->remedy},
        {"name", last->info.name, sizeof last->info.name},
        {"platform", last->info.platform, sizeof last->info.platform},
        {"fault", last->problem, sizeof last->problem},
    };
    const char *value = NULL;
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        if ((value = value_after(line, texts[i].key))) {
            text_append(texts[i].text, texts[i].size, "%s", value);
            return true;
        }
    }
    if ((value = value_after(line, "device")))
        return read_device(profile, value);
    if ((value = value_after(line, "rates")))
        return read_rates(&last->rates, value);
    if ((value = value_after(line, "threads")))
        profile->threads = (int)strtol(value, NULL, 10);
    else if ((value = value_after(line, "file")))
        APPEND_TEXT(profile->files, "%s\n", value);
    return value != NULL;
}

struct wish current_wish(bool is_named) {
    return (struct wish){(int)settings.device_from_one - 1, settings.local_rank, is_named};
}

/* Ranks share out the best kind of device that there is. */
static int wished_for(const struct profile *profile, struct wish wish) {
    if (wish.device >= 0)
        return wish.device < profile->count ? wish.device : -1;
    for (blasmux_device_kind kind = BLASMUX_DEVICE_GPU; kind <= BLASMUX_DEVICE_CPU; kind++) {
        int found[BLASMUX_MAX_DEVICES], count = 0;
        for (int i = 0; i < profile->count; i++)
            if (profile->devices[i].info.kind == kind)
                found[count++] = i;
        if (count > 0)
            return found[wish.rank % count];
    }
    return -1;
}

int profile_choose(const struct profile *profile, struct wish wish) {
    int index = *profile->problem ? -1 : wished_for(profile, wish);
    if (index < 0 || *profile->devices[index].problem)
        return -1;
    return wish.allows_cpu || profile->devices[index].info.kind != BLASMUX_DEVICE_CPU ? index : -1;
}

blasmux_status profile_explain_refusal(const struct profile *profile, struct wish wish,
                                       const char **remedy) {
    int index = wished_for(profile, wish);
    *remedy = profile->remedy;
    if (*profile->problem)
        return fail(BLASMUX_UNAVAILABLE, "%s", profile->problem);
    *remedy = "set BLASMUX_DEVICE to a device that 'blasmux info' lists, or unset it";
    if (index < 0)
        return fail(BLASMUX_UNAVAILABLE, "BLASMUX_DEVICE is %d, but the devices are 0 to %d",
                    wish.device, profile->count - 1);
    const struct device_record *record = &profile->devices[index];
    *remedy = *record->problem ? "update the driver and the library, then run 'blasmux tune'"
                               : "name the back end in BLASMUX_BACKEND";
    return fail(BLASMUX_UNAVAILABLE, "device %d (%s) %s", index, record->info.name,
                *record->problem ? record->problem : "is a CPU, which is only used when named");
}
