/* Shared libraries: opening them, and asking the dynamic linker what is where. */
#ifndef PLATFORM_LOADER_H
#define PLATFORM_LOADER_H

#include <stdint.h>

/* These three are offered to plug-ins, and are described in <blasmux/backend.h>. */
void *loader_open_first(const char *const *names);
void *loader_symbol(void *library, const char *name);
const char *loader_file_of(const void *address);

/* Told of each library just before it is opened. Set only while there is one thread. */
void loader_watch(void (*opening)(const char *name));

/* The core's own file, and the folder "blasmux" beside it, with links resolved. */
const char *loader_own_file(void);
const char *loader_own_folder(void);

/* Finds a symbol that the executable or a loaded library other than blasmux defines itself, passing
 * over libraries that also define one of the NULL-terminated `marks`. */
void *loader_find_elsewhere(const char *name, const char *const *marks);

/* The linker's record of the object that holds an address, or NULL. This searches all of its
 * symbols, which for OpenBLAS takes 20 us. */
struct link_map *loader_object_of(const void *address);

struct segment {
    uintptr_t begin, end;
};

/* The part of an object's memory that holds an address; zeros if none does. */
struct dl_phdr_info;
struct segment loader_segment_of(const struct dl_phdr_info *object, uintptr_t address);

/* How many objects were loaded before the one that holds an address; all of them if none does. */
int loader_position(const void *address);

/* Visits the file of each shared library now loaded, in load order. */
void loader_each_library(void (*visit)(const char *file, void *context), void *context);

#endif
