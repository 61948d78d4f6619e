/* Profiles in the user's cache folder. */
#ifndef PROFILE_STORE_H
#define PROFILE_STORE_H

#include "profile/profile.h"
#include "registry/registry.h"

/* The file for this back end on this hardware; "" if there is no cache folder. */
void store_path(const struct backend *backend, char path[BLASMUX_TEXT_SIZE]);

/* NULL if the file is absent, damaged, of another format or stale. The caller frees the result. */
struct profile *store_read(const char *path);

blasmux_status store_write(const char *path, const struct profile *profile);

#endif
