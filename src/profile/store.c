/* A profile's file name is a hash of the hardware, the driver and the settings that shape it, so
 * that machines which share a home folder keep apart. Its last line is a hash of its own text and
 * of the libraries that it lists, so that damage and staleness are one and the same check. */
#include "profile/store.h"

#include "platform/files.h"
#include "platform/system.h"
#include "platform/text.h"
#include "registry/settings.h"
#include "report/message.h"

#include <glob.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

enum { LARGEST_FILE = 1 << 20, HEADER_SIZE = 32, SEAL_SIZE = 32 };

/* A stored problem is a stack that hung. It is tried again after this long. */
enum { PROBLEM_SECONDS = 3600 };

/* FNV-1a. */
static const uint64_t HASH_START = 0xcbf29ce484222325, HASH_PRIME = 0x100000001b3;

static void hash_bytes(uint64_t *hash, const void *bytes, size_t size) {
    for (size_t i = 0; i < size; i++)
        *hash = (*hash ^ ((const unsigned char *)bytes)[i]) * HASH_PRIME;
}

static void hash_text(uint64_t *hash, const char *text) {
    hash_bytes(hash, text ? text : "", text ? strlen(text) + 1 : 0);
    hash_bytes(hash, "|", 1);
}

static void hash_contents(uint64_t *hash, const char *pattern) {
    glob_t found;
    if (glob(pattern, 0, NULL, &found) != 0)
        return;
    for (size_t i = 0; i < found.gl_pathc; i++) {
        size_t size = 0;
        char *text = read_file(found.gl_pathv[i], LARGEST_FILE, &size);
        hash_bytes(hash, text, size);
        free(text);
    }
    globfree(&found);
}

static void hash_processor(uint64_t *hash) {
    char name[BLASMUX_NAME_SIZE];
    processor_name(name, sizeof name);
    hash_text(hash, name);
    hash_bytes(hash, &(int){allowed_processors()}, sizeof(int));
}

void store_path(const struct backend *backend, char path[BLASMUX_TEXT_SIZE]) {
    uint64_t hash = HASH_START;
    hash_processor(&hash);
    hash_text(&hash, backend->file);
    hash_text(&hash, settings_cpu_library());
    hash_text(&hash, getenv("OPENBLAS_CORETYPE"));
    /* Another library may not say how many threads it has, and is then measured as it is. */
    static const char *const THREADS[] = {"OMP_NUM_THREADS", "MKL_NUM_THREADS", "BLIS_NUM_THREADS"};
    for (size_t i = 0; i < COUNT_OF(THREADS) && settings_cpu_library(); i++)
        hash_text(&hash, getenv(THREADS[i]));
    for (const char *const *item = backend->table->device->depends_on; item && *item; item++) {
        if (**item == '$')
            hash_text(&hash, getenv(*item + 1));
        else
            hash_contents(&hash, *item);
    }
    char name[BLASMUX_NAME_SIZE];
    SET_TEXT(name, "%s-%016" PRIx64 ".profile", backend->table->name, hash);
    cache_path(name, path, BLASMUX_TEXT_SIZE);
}

static void hash_identity(uint64_t *hash, const char *path) {
    struct stat status;
    if (stat(path, &status) != 0)
        return;
    hash_bytes(hash, &status.st_size, sizeof status.st_size);
    hash_bytes(hash, &status.st_mtim, sizeof status.st_mtim);
}

/* Covers the file itself, and any of the same name that the loader would now take instead. */
static void hash_library(uint64_t *hash, const char *file) {
    hash_identity(hash, file);
    const char *name = strrchr(file, '/'), *folders = getenv("LD_LIBRARY_PATH");
    while (name && folders && *folders) {
        int length = (int)strcspn(folders, ":;");
        char path[PATH_MAX];
        SET_TEXT(path, "%.*s%s", length ? length : 1, length ? folders : ".", name);
        struct stat own, other;
        if (stat(path, &other) == 0) {
            if (stat(file, &own) != 0 || own.st_ino != other.st_ino || own.st_dev != other.st_dev)
                hash_identity(hash, path);
            return;
        }
        folders += length + (folders[length] != '\0');
    }
}

static void make_seal(char seal[SEAL_SIZE], const char *text, size_t size,
                      const struct profile *profile) {
    uint64_t hash = HASH_START;
    hash_bytes(&hash, text, size);
    hash_contents(&hash, "/etc/ld.so.cache");
    /* A probe that hung listed no files, and may only have needed longer. */
    if (*profile->problem) {
        hash_text(&hash, getenv("LD_LIBRARY_PATH"));
        hash_bytes(&hash, &(int64_t){settings.probe_timeout}, sizeof(int64_t));
    }
    for (const char *file = profile->files, *end; (end = strchr(file, '\n')); file = end + 1) {
        char path[PATH_MAX];
        SET_TEXT(path, "%.*s", (int)(end - file), file);
        hash_library(&hash, path);
    }
    snprintf(seal, SEAL_SIZE, "seal %016" PRIx64 "\n", hash);
}

static void make_header(char header[HEADER_SIZE]) {
    snprintf(header, HEADER_SIZE, "blasmux-profile %d\n", PROFILE_VERSION);
}

static bool parse(struct profile *profile, char *text, size_t size) {
    char header[HEADER_SIZE], seal[SEAL_SIZE];
    make_header(header);
    if (strlen(text) != size || strncmp(text, header, strlen(header)) != 0)
        return false;
    char *line = text + strlen(header);
    for (char *end; !value_after(line, "seal"); line = end + 1) {
        if (!(end = strchr(line, '\n')))
            return false;
        *end = '\0';
        bool is_valid = profile_read_line(profile, line);
        *end = '\n';
        if (!is_valid)
            return false;
    }
    make_seal(seal, text, (size_t)(line - text), profile);
    return strcmp(line, seal) == 0;
}

static bool is_old(const char *path) {
    struct stat status;
    return stat(path, &status) != 0 || time(NULL) - status.st_mtime > PROBLEM_SECONDS;
}

struct profile *store_read(const char *path) {
    size_t size = 0;
    char *text = read_file(path, LARGEST_FILE, &size);
    struct profile *profile = text ? calloc(1, sizeof *profile) : NULL;
    if (profile && (!parse(profile, text, size) || (*profile->problem && is_old(path)))) {
        free(profile);
        profile = NULL;
    }
    free(text);
    return profile;
}

blasmux_status store_write(const char *path, const struct profile *profile) {
    char *text = NULL, header[HEADER_SIZE], seal[SEAL_SIZE];
    size_t size = 0;
    FILE *stream = open_memstream(&text, &size);
    if (!stream)
        return fail(BLASMUX_NO_MEMORY, "out of host memory");
    make_header(header);
    fputs(header, stream);
    profile_print(stream, profile);
    fflush(stream);
    make_seal(seal, text, size, profile);
    fputs(seal, stream);
    blasmux_status status = fclose(stream) == 0 ? replace_file(path, text, size)
                                                : fail(BLASMUX_NO_MEMORY, "out of host memory");
    free(text);
    return status;
}
