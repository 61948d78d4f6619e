/* Cache files, after the XDG base directory specification. */
#include "platform/files.h"

#include "platform/system.h"
#include "platform/text.h"
#include "report/message.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

void cache_path(const char *name, char *path, size_t size) {
    const char *cache = secure_getenv("XDG_CACHE_HOME"), *home = secure_getenv("HOME");
    *path = '\0';
    if (cache && *cache == '/')
        text_append(path, size, "%s/blasmux/%s", cache, name);
    else if (home && *home == '/')
        text_append(path, size, "%s/.cache/blasmux/%s", home, name);
}

char *read_file(const char *path, size_t limit, size_t *size) {
    int file = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    char *text = file >= 0 ? malloc(limit + 1) : NULL;
    ssize_t got = 0;
    for (*size = 0; text && (got = read(file, text + *size, limit - *size)) > 0;)
        *size += (size_t)got;
    if (text)
        text[*size] = '\0';
    if (file >= 0)
        close(file);
    return text;
}

static void make_folders_for(const char *path) {
    char folder[PATH_MAX];
    for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
        SET_TEXT(folder, "%.*s", (int)(slash - path), path);
        mkdir(folder, S_IRWXU);
    }
}

blasmux_status replace_file(const char *path, const char *text, size_t size) {
    if (!*path)
        return fail(BLASMUX_UNAVAILABLE, "there is no cache folder: set HOME or XDG_CACHE_HOME");
    make_folders_for(path);
    char temporary[PATH_MAX];
    SET_TEXT(temporary, "%s.XXXXXX", path);
    int file = mkostemp(temporary, O_CLOEXEC);
    errno = file < 0 ? errno : ENOSPC; /* a short write sets no error of its own */
    bool is_written = file >= 0 && write(file, text, size) == (ssize_t)size;
    if (file >= 0 && close(file) == 0 && is_written && rename(temporary, path) == 0)
        return BLASMUX_OK;
    fail(BLASMUX_UNAVAILABLE, "cannot write %s: %s", path, strerror(errno));
    if (file >= 0)
        unlink(temporary);
    return BLASMUX_UNAVAILABLE;
}

void *map_shared_file(const char *path, size_t size) {
    int file = open(path, O_RDWR | O_CLOEXEC | O_NOFOLLOW);
    struct stat status;
    void *memory = MAP_FAILED;
    if (file >= 0 && fstat(file, &status) == 0 && (size_t)status.st_size == size &&
        status.st_uid == geteuid())
        memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, file, 0);
    if (memory == MAP_FAILED)
        fail(BLASMUX_UNAVAILABLE, "cannot map %s", path);
    if (file >= 0)
        close(file);
    return memory == MAP_FAILED ? NULL : memory;
}

int lock_file(const char *path, double patience) {
    if (!*path)
        return -1;
    make_folders_for(path);
    char name[PATH_MAX];
    SET_TEXT(name, "%s.lock", path);
    int lock = open(name, O_RDWR | O_CREAT | O_CLOEXEC, S_IRUSR | S_IWUSR);
    double deadline = seconds_now() + patience;
    while (lock >= 0 && flock(lock, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK &&
           seconds_now() < deadline)
        sleep_seconds(0.01);
    return lock;
}

void unlock_file(int lock) {
    if (lock < 0)
        return;
    flock(lock, LOCK_UN); /* closing would not do, if a forked child still has the descriptor */
    close(lock);
}
