/* Binds a name for a new caller, and asks the library behind it what kind it is. */
#include "shim/binding.h"

#include "platform/loader.h"
#include "platform/text.h"
#include "report/message.h"
#include "shim/core.h"

#include <dlfcn.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

static void *symbol_in(const struct binding *binding, const char *stem, const char *suffix) {
    char symbol[BLASMUX_NAME_SIZE];
    SET_TEXT(symbol, "%s%s%s", binding->name->prefix, stem, suffix);
    void *address = binding->reach.library ? dlsym(binding->reach.library, symbol) : NULL;
    dlerror();
    return address;
}

void *sibling_of(const struct binding *binding, const char *routine) {
    return symbol_in(binding, routine, binding->name->suffix);
}

/* Only the low half of this length is positive. */
static bool takes_64_bit_integers(const struct binding *binding) {
    double (*sum)(const int64_t *, const double *, const int64_t *) = sibling_of(binding, "dasum");
    return sum && sum(&(int64_t){1 - (1LL << 32)}, &(double){1}, &(int64_t){1}) == 0;
}

static void *thread_counter(const struct binding *binding) {
    static const char *const NAMES[] = {"flexiblas_get_num_threads", "openblas_get_num_threads",
                                        "MKL_Get_Max_Threads", "bli_thread_get_num_threads"};
    void *found = NULL;
    for (size_t i = 0; i < COUNT_OF(NAMES) && !found; i++)
        if (!(found = symbol_in(binding, NAMES[i], binding->name->suffix + strlen("_"))))
            found = symbol_in(binding, NAMES[i], "");
    return found;
}

static void describe_library(struct binding *binding) {
    void *mark = symbol_in(binding, "blasmux_version", "");
    binding->is_blasmux =
        mark && loader_object_of(mark) == loader_object_of(binding->reach.function);
    binding->is_wide = strstr(binding->name->suffix, "64") ||
                       (!binding->is_blasmux && takes_64_bit_integers(binding));
    binding->threads = thread_counter(binding);
}

const struct binding *bind_caller(struct name *name, const void *caller) {
    int saved_errno = errno;
    struct binding *binding = calloc(1, sizeof *binding);
    if (!binding) {
        fail(BLASMUX_NO_MEMORY, "%s: out of memory", name->text);
        exit_with_message();
    }
    binding->name = name;
    binding->reach = scope_reach(name->text, caller);
    if (binding->reach.function) {
        describe_library(binding);
    } else {
        /* The program looked for a routine that its BLAS lacks, and found it here. */
        core_slot slot = NULL;
        binding->reach.function = core_require(&slot, name->text + strlen(name->prefix));
        binding->is_blasmux = true;
    }
    binding->next = name->bindings;
    while (!atomic_compare_exchange_weak(&name->bindings, &binding->next, binding))
        continue;
    errno = saved_errno;
    return binding;
}
