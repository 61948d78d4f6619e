/* Finds plug-ins and keeps their tables. */
#include "registry/registry.h"

#include "cpu/small.h"
#include "platform/loader.h"
#include "platform/text.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
#include "report/message.h"

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

static struct backend backends[BLASMUX_MAX_BACKENDS];
static atomic_int count;
static _Atomic(const struct backend *) cpu;
/* Text is only added, so earlier readers keep a valid string. */
static char problems[4 * BLASMUX_TEXT_SIZE];
static pthread_mutex_t adding = PTHREAD_MUTEX_INITIALIZER;

static const blasmux_host HOST = {fail, loader_open_first, loader_symbol, loader_file_of,
                                  blasmux_error_message};

static void note_problem(const char *path, const char *problem) {
    APPEND_TEXT(problems, "%s%s: %s", *problems ? "\n" : "", path, problem);
}

static bool is_plain_name(const char *name) {
    return name && *name && strlen(name) < BLASMUX_NAME_SIZE / 4 && strcmp(name, "auto") != 0 &&
           name[strspn(name, "abcdefghijklmnopqrstuvwxyz0123456789")] == '\0';
}

static blasmux_status admit(const blasmux_backend *table) {
    if (!table || table->version < 1 || table->version > BLASMUX_BACKEND_VERSION)
        return fail(BLASMUX_UNAVAILABLE, "built for version %d of the plug-in interface, not %d",
                    table ? table->version : 0, BLASMUX_BACKEND_VERSION);
    if (!is_plain_name(table->name) || !!table->cpu + !!table->device + !!table->small != 1)
        return fail(BLASMUX_UNAVAILABLE, "its table needs a plain name and one set of operations");
    for (int i = 0; i < count; i++)
        if (strcmp(backends[i].table->name, table->name) == 0)
            return fail(BLASMUX_UNAVAILABLE, "%s already provides '%s'", backends[i].file,
                        table->name);
    if (table->cpu && cpu)
        return fail(BLASMUX_UNAVAILABLE, "%s is already the CPU back end", cpu->file);
    if (count == BLASMUX_MAX_BACKENDS)
        return fail(BLASMUX_UNAVAILABLE, "there are already %d back ends", BLASMUX_MAX_BACKENDS);
    return table->small ? small_adopt(table, count) : BLASMUX_OK;
}

static void add_plugin(const char *path) {
    for (int i = 0; i < count; i++)
        if (strcmp(backends[i].file, path) == 0)
            return;
    void *module = loader_open_first((const char *const[]){path, NULL});
    __typeof__(blasmux_backend_entry) *entry =
        module ? loader_symbol(module, "blasmux_backend_entry") : NULL;
    const blasmux_backend *table = entry ? entry(&HOST) : NULL;
    if (!entry || admit(table) != BLASMUX_OK) {
        note_problem(path, blasmux_error_message());
        return;
    }
    char *file = strdup(path);
    if (!file)
        return;
    backends[count] = (struct backend){table, file, count};
    if (table->cpu)
        cpu = &backends[count];
    count++;
}

static int is_plugin(const struct dirent *entry) {
    return fnmatch("*.so", entry->d_name, FNM_PERIOD) == 0;
}

/* An empty entry in the list is skipped: it never stands for the current directory. */
static void add_folder(const char *given) {
    char *folder = realpath(given, NULL);
    struct dirent **entries = NULL;
    int found = folder ? scandir(folder, &entries, is_plugin, versionsort) : -1;
    if (found < 0)
        note_problem(given, strerror(errno));
    for (int i = 0; i < found; i++) {
        char path[PATH_MAX];
        SET_TEXT(path, "%s/%s", folder, entries[i]->d_name);
        add_plugin(path);
        free(entries[i]);
    }
    free(entries);
    free(folder);
}

static void add_own_folder(void) {
    char folder[PATH_MAX];
    SET_TEXT(folder, "%s/plugins", loader_own_folder());
    add_folder(folder);
}

/* The first call is made at start, even with no folders. The user's come before our own, so that
 * they can replace a back end. */
void registry_add_folders(const char *folders) {
    static bool has_own;
    char *list = strdup(folders), *position = NULL;
    pthread_mutex_lock(&adding);
    for (char *folder = list ? strtok_r(list, ":", &position) : NULL; folder;
         folder = strtok_r(NULL, ":", &position))
        add_folder(folder);
    if (!has_own)
        add_own_folder();
    has_own = true;
    pthread_mutex_unlock(&adding);
    free(list);
}

static void start_once(void) {
    int saved_errno = errno;
    lifetime_start();
    settings_read_environment();
    errno = saved_errno;
}

__attribute__((constructor)) void registry_start(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, start_once);
}

int registry_count(void) {
    return count;
}

const struct backend *registry_at(int number) {
    return &backends[number];
}

const struct backend *registry_cpu(void) {
    return cpu;
}

int registry_rank_devices(const struct backend *ranked[BLASMUX_MAX_BACKENDS]) {
    int found = 0;
    for (const struct backend *next = backends, *end = backends + count; next < end; next++) {
        if (!next->table->device)
            continue;
        int place = found++;
        for (; place > 0 && ranked[place - 1]->table->rank > next->table->rank; place--)
            ranked[place] = ranked[place - 1];
        ranked[place] = next;
    }
    return found;
}

const struct backend *registry_find(int number) {
    if (number >= 0 && number < blasmux_backend_count())
        return &backends[number];
    fail(BLASMUX_INVALID_ARGUMENT, "backend is %d, but there are %d back ends", number, count);
    return NULL;
}

int blasmux_backend_count(void) {
    registry_start();
    return count;
}

const char *blasmux_backend_name(int number) {
    const struct backend *backend = registry_find(number);
    return backend ? backend->table->name : NULL;
}

const char *blasmux_plugin_problems(void) {
    registry_start();
    return problems;
}

const char *blasmux_version(void) {
    return BLASMUX_VERSION;
}
