/* The dynamic linker of Linux. */
#include "platform/loader.h"

#include "platform/text.h"
#include "report/message.h"

#include <dlfcn.h>
#include <fcntl.h>
#include <limits.h>
#include <link.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

static void (*watcher)(const char *name);
static char own_file[PATH_MAX], own_folder[PATH_MAX];

void loader_watch(void (*opening)(const char *name)) {
    watcher = opening;
}

/* The dynamic linker maps a file without looking at its size, and dies of SIGBUS if it is short. */
static bool is_truncated(const char *path) {
    int file = open(path, O_RDONLY | O_CLOEXEC);
    if (file < 0)
        return false;
    ElfW(Ehdr) header;
    struct stat status;
    bool is_short =
        read(file, &header, sizeof header) == sizeof header &&
        memcmp(header.e_ident, ELFMAG, SELFMAG) == 0 && fstat(file, &status) == 0 &&
        header.e_ehsize == sizeof header &&
        header.e_shoff + (size_t)header.e_shnum * header.e_shentsize > (size_t)status.st_size;
    close(file);
    return is_short;
}

void *loader_open_first(const char *const *names) {
    char causes[BLASMUX_TEXT_SIZE] = "";
    for (; *names; names++) {
        const char *separator = *causes ? "; " : "";
        if (strchr(*names, '/') && is_truncated(*names)) {
            APPEND_TEXT(causes, "%s%s: the file is truncated", separator, *names);
            continue;
        }
        if (watcher)
            watcher(*names);
        void *library = dlopen(*names, RTLD_NOW | RTLD_LOCAL | RTLD_NODELETE);
        if (library)
            return library;
        APPEND_TEXT(causes, "%s%s", separator, dlerror());
    }
    fail(BLASMUX_UNAVAILABLE, "%s", causes);
    return NULL;
}

struct link_map *loader_object_of(const void *address) {
    Dl_info info;
    struct link_map *object = NULL;
    return dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) ? object : NULL;
}

void *loader_symbol(void *library, const char *name) {
    void *address = dlsym(library, name);
    if (!address) {
        fail(BLASMUX_UNAVAILABLE, "%s", dlerror());
        return NULL;
    }
    /* A BLAS name may lead back to this library, or to another copy of it. */
    void *mark = dlsym(library, "blasmux_version");
    if (mark && loader_object_of(mark) == loader_object_of(address)) {
        fail(BLASMUX_UNAVAILABLE, "%s is blasmux itself", loader_file_of(address));
        return NULL;
    }
    dlerror();
    return address;
}

const char *loader_file_of(const void *address) {
    const struct link_map *object = loader_object_of(address);
    return object ? object->l_name : "";
}

static void find_self(void) {
    if (realpath(loader_file_of(own_file), own_file))
        SET_TEXT(own_folder, "%.*s/blasmux", (int)(strrchr(own_file, '/') - own_file), own_file);
}

const char *loader_own_file(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_self);
    return own_file;
}

const char *loader_own_folder(void) {
    loader_own_file();
    return own_folder;
}

struct segment loader_segment_of(const struct dl_phdr_info *object, uintptr_t address) {
    for (int i = 0; i < object->dlpi_phnum; i++) {
        const ElfW(Phdr) *header = &object->dlpi_phdr[i];
        uintptr_t begin = object->dlpi_addr + header->p_vaddr;
        if (header->p_type == PT_LOAD && address - begin < header->p_memsz)
            return (struct segment){begin, begin + header->p_memsz};
    }
    return (struct segment){0, 0};
}

struct census {
    uintptr_t address;
    int position;
};

static int count_object(struct dl_phdr_info *object, size_t size, void *context) {
    (void)size;
    struct census *census = context;
    if (loader_segment_of(object, census->address).end)
        return 1;
    census->position++;
    return 0;
}

int loader_position(const void *address) {
    struct census census = {(uintptr_t)address, 0};
    dl_iterate_phdr(count_object, &census);
    return census.position;
}

static int list_object(struct dl_phdr_info *object, size_t size, void *list) {
    (void)size;
    if (strchr(object->dlpi_name, '/'))
        fwrite(object->dlpi_name, strlen(object->dlpi_name) + 1, 1, list);
    return 0;
}

/* The names are copied first, since dlopen may not be called while the linker's list is held. */
void loader_each_library(void (*visit)(const char *file, void *context), void *context) {
    char *names = NULL;
    size_t size = 0;
    FILE *list = open_memstream(&names, &size);
    if (!list)
        return;
    dl_iterate_phdr(list_object, list);
    if (fclose(list) == 0)
        for (const char *name = names; name < names + size; name += strlen(name) + 1)
            visit(name, context);
    free(names);
}

/* dlsym also searches the library's dependencies. */
static void *own_definition(void *library, const char *name) {
    struct link_map *object = NULL;
    void *address = dlsym(library, name);
    return address && dlinfo(library, RTLD_DI_LINKMAP, &object) == 0 &&
                   loader_object_of(address) == object
               ? address
               : NULL;
}

struct search {
    const char *name;
    const char *const *marks;
    void *found;
};

/* A NULL file is the executable, which marks do not rule out. */
static void search_in(const char *file, void *context) {
    struct search *search = context;
    void *library = search->found ? NULL : dlopen(file, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return;
    search->found = own_definition(library, search->name);
    for (const char *const *mark = search->marks; file && search->found && *mark; mark++)
        if (own_definition(library, *mark))
            search->found = NULL;
    dlclose(library);
}

void *loader_find_elsewhere(const char *name, const char *const *marks) {
    struct search search = {name, marks, NULL};
    search_in(NULL, &search);
    loader_each_library(search_in, &search);
    dlerror();
    return loader_object_of(search.found) == loader_object_of(own_file) ? NULL : search.found;
}
