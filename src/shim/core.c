/* No lock is held, since the caller may hold the loader's. Racing threads get the same answer. */
#include "shim/core.h"

#include "platform/loader.h"
#include "platform/text.h"
#include "report/message.h"

#include <dlfcn.h>
#include <limits.h>
#include <string.h>

void *core_look_up(core_slot *slot, const char *name) {
    static _Atomic(void *) core;
    if (!core) {
        const char *own = loader_own_file(), *slash = strrchr(own, '/');
        char path[PATH_MAX];
        SET_TEXT(path, "%.*s/%s", slash ? (int)(slash - own) : 0, own, BLASMUX_TO_CORE);
        void *opened = loader_open_first((const char *const[]){path, NULL});
        if (!opened)
            return NULL;
        core = opened;
    }
    void *function = dlsym(core, name);
    if (!function)
        fail(BLASMUX_UNAVAILABLE, "%s", dlerror());
    *slot = function;
    return function;
}

void *core_require(core_slot *slot, const char *name) {
    void *function = core_look_up(slot, name);
    if (!function)
        exit_with_message();
    return function;
}
