/* Follows the dynamic linker of Linux: it searches the global scope, and then the library that was
 * named to dlopen, with all that it needs. Python's wheels keep their BLAS in the latter. */
#include "shim/scope.h"

#include "platform/loader.h"

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <string.h>
#include <unistd.h>

static const char *base_name(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? slash + 1 : path;
}

static bool needs(const struct link_map *object, const struct link_map *other) {
    uintptr_t strings = 0;
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++)
        if (entry->d_tag == DT_STRTAB)
            strings = entry->d_un.d_ptr;
    /* The linker relocates that address only where the section is writable. */
    if (strings < object->l_addr)
        strings += object->l_addr;
    for (const ElfW(Dyn) *entry = object->l_ld; entry && entry->d_tag != DT_NULL; entry++) {
        const char *name = (const char *)(strings + entry->d_un.d_val); /* NOLINT(*-int-to-ptr) */
        if (entry->d_tag == DT_NEEDED && strcmp(base_name(name), base_name(other->l_name)) == 0)
            return true;
    }
    return false;
}

struct origin {
    uintptr_t caller;
    const struct link_map *root; /* the caller's object, and then the one that brought it in */
    struct reach *reach;
};

/* Runs under the linker's lock, which keeps the list still. An object follows whatever needed it.
 */
static int trace_origin(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct origin *origin = context;
    struct segment segment = loader_segment_of(object, origin->caller);
    if (!segment.end)
        return 0;
    origin->reach->begin = segment.begin;
    origin->reach->end = segment.end;
    for (const struct link_map *earlier = origin->root; earlier; earlier = earlier->l_prev)
        if (needs(earlier, origin->root))
            origin->root = earlier;
    return 1;
}

/* The library stays loaded if it reaches a definition. */
static void *definition_from(const char *file, const char *name) {
    void *library = *file ? dlopen(file, RTLD_LAZY | RTLD_NOLOAD) : NULL;
    void *function = library ? dlsym(library, name) : NULL;
    if (function && loader_object_of(function) != loader_object_of(scope_reach))
        return function;
    if (library)
        dlclose(library);
    return NULL;
}

struct search {
    const char *name;
    void *found;
};

static void search_in(const char *file, void *context) {
    struct search *search = context;
    if (!search->found)
        search->found = definition_from(file, search->name);
}

/* A library that reaches a private BLAS is kept loaded, lest other code take over its addresses. */
static void *find(const char *name, const struct link_map *root) {
    void *global = dlsym(RTLD_NEXT, name);
    if (global && (!root || loader_position(global) <= loader_position(root->l_ld)))
        return global;
    /* What became global only later came too late for a library that was bound as it loaded. */
    struct search search = {name, root ? definition_from(root->l_name, name) : NULL};
    if (!search.found)
        search.found = global;
    /* After a tail call, as from SciPy's cython_blas, the apparent caller has no BLAS at all. */
    if (!search.found)
        loader_each_library(search_in, &search);
    return search.found;
}

struct reach scope_reach(const char *name, const void *caller) {
    /* Code that was compiled at run time belongs to no object. */
    uintptr_t page = (uintptr_t)getpagesize(), address = (uintptr_t)caller;
    struct reach reach = {.begin = address / page * page, .end = (address / page + 1) * page};
    struct origin origin = {address, loader_object_of(caller), &reach};
    dl_iterate_phdr(trace_origin, &origin);
    reach.function = find(name, origin.root);
    if (reach.function)
        reach.library = dlopen(loader_file_of(reach.function), RTLD_LAZY | RTLD_NOLOAD);
    dlerror();
    return reach;
}
