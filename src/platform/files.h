/* The user's cache folder, and files in it that several processes share. */
#ifndef PLATFORM_FILES_H
#define PLATFORM_FILES_H

#include <blasmux.h>

/* The path of `name` in our cache folder; "" if the user has no such folder. */
void cache_path(const char *name, char *path, size_t size);

/* The start of a file, up to `limit` bytes and with a NUL after it, for the caller to free. NULL if
 * it cannot be read. */
char *read_file(const char *path, size_t limit, size_t *size);

/* Readers see the old file or the whole new one. Creates missing folders. */
blasmux_status replace_file(const char *path, const char *text, size_t size);

/* Maps a file of exactly that size for good, so that other processes see what is written. NULL,
 * with a message, if that fails. */
void *map_shared_file(const char *path, size_t size);

/* Keeps other processes and threads away from `path`, if that is possible within `patience`
 * seconds. Returns what unlock_file needs. */
int lock_file(const char *path, double patience);
void unlock_file(int lock);

#endif
