/* The back ends that have registered, and the start of the library's life. */
#ifndef REGISTRY_REGISTRY_H
#define REGISTRY_REGISTRY_H

#include <blasmux/backend.h>

struct backend {
    const blasmux_backend *table;
    const char *file; /* the plug-in's */
    int number;
};

/* Loads the plug-ins and reads the settings, once. It runs when the library is loaded, but another
 * library's initialiser may call in even earlier. */
void registry_start(void);

/* Registers the plug-ins in a list of folders, separated by colons. */
void registry_add_folders(const char *folders);

/* Back ends are only ever added, so a number stays valid. */
int registry_count(void);
const struct backend *registry_at(int number);

/* The first CPU back end, or NULL. */
const struct backend *registry_cpu(void);

/* For the public calls: NULL, with a message, if the number is out of range. */
const struct backend *registry_find(int number);

/* The device back ends, lowest rank first. Returns how many there are. */
int registry_rank_devices(const struct backend *ranked[BLASMUX_MAX_BACKENDS]);

#endif
