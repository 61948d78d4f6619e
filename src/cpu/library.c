/* Loads the CPU BLAS at the first call. No lock is held: a thread inside a static initialiser holds
 * the loader's own, and would deadlock against ours. Racing threads all store the same values. */
#include "cpu/library.h"

#include "cpu/loan.h"
#include "cpu/stand_ins.h"
#include "platform/loader.h"
#include "registry/registry.h"
#include "registry/settings.h"
#include "report/message.h"

#include <dlfcn.h>
#include <stdio.h>

_Atomic(void *) library_functions[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];
struct direct_functions direct_functions[BLASMUX_ROUTINE_COUNT][PRECISION_COUNT];

FAST_THREAD_LOCAL struct loan *current_loan;

static atomic_bool is_loaded;

/* It must come from the same file as the Fortran function, which so is no stand-in either. */
static void *cblas_twin(void *handle, blasmux_routine routine, blasmux_precision precision,
                        const void *function) {
    char symbol[BLASMUX_NAME_SIZE];
    snprintf(symbol, sizeof symbol, "cblas_%s%s", TRAITS[routine].names[precision],
             routine == BLASMUX_DOTU || routine == BLASMUX_DOTC ? "_sub" : "");
    void *twin = dlsym(handle, symbol);
    dlerror();
    return twin && loader_position(twin) == loader_position(function) ? twin : NULL;
}

static blasmux_status bind_functions(void *handle, bool takes_any_caller) {
    function_table found = {{NULL}};
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        const struct traits *traits = &TRAITS[routine];
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            if (!traits->names[precision] || traits->flags & IN_CORE)
                continue;
            char symbol[BLASMUX_NAME_SIZE];
            snprintf(symbol, sizeof symbol, "%s_", traits->names[precision]);
            found[routine][precision] = loader_symbol(handle, symbol);
            if (!found[routine][precision] && !(traits->flags & OPTIONAL))
                return BLASMUX_UNAVAILABLE;
        }
    }
    add_stand_ins(found);
    for (int routine = 0; routine < BLASMUX_ROUTINE_COUNT; routine++) {
        for (int precision = 0; precision < PRECISION_COUNT; precision++) {
            void *function = found[routine][precision];
            library_functions[routine][precision] = function;
            bool has_hidden_lengths = TRAITS[routine].level > 1;
            direct_functions[routine][precision].fortran =
                takes_any_caller || !has_hidden_lengths ? function : NULL;
            direct_functions[routine][precision].cblas =
                takes_any_caller && function ? cblas_twin(handle, routine, precision, function)
                                             : NULL;
        }
    }
    return BLASMUX_OK;
}

blasmux_status library_load(const char *file, blasmux_library *library) {
    const struct backend *backend = registry_cpu();
    if (!backend) {
        library->remedy = "reinstall blasmux";
        return fail(BLASMUX_UNAVAILABLE, "no CPU plug-in in %s/plugins. %s", loader_own_folder(),
                    blasmux_plugin_problems());
    }
    /* Loading tries the library out, and one that answers with a call of ours starts it again. */
    enum { DEEPEST_LOAD = 4 };
    static FAST_THREAD_LOCAL int depth;
    if (depth == DEEPEST_LOAD) {
        fail(BLASMUX_UNAVAILABLE,
             "%s calls back into blasmux without end: set BLASMUX_CPU_LIBRARY to another BLAS",
             file ? file : "the CPU library");
        exit_with_message();
    }
    depth++;
    void *handle = NULL;
    blasmux_status status = backend->table->cpu->load(file, library, &handle);
    if (status == BLASMUX_OK)
        status = bind_functions(handle, library->takes_any_caller);
    depth--;
    return status;
}

static NEVER_INLINE blasmux_status load_for_good(void) {
    static atomic_flag has_warned = ATOMIC_FLAG_INIT;
    registry_start();
    blasmux_library library = {.remedy = "set BLASMUX_CPU_LIBRARY to a complete BLAS library"};
    const char *file = settings_fix_cpu_library();
    blasmux_status status = library_load(file, &library);
    if (status != BLASMUX_OK && file) {
        fail(status, "BLASMUX_CPU_LIBRARY: %s", blasmux_error_message());
        if (settings.strict)
            return status;
        if (!atomic_flag_test_and_set(&has_warned))
            say("%s; using the default CPU library", blasmux_error_message());
        status = library_load(NULL, &library);
    }
    if (status != BLASMUX_OK)
        return fail(status, "no CPU BLAS: %s (%s)", library.remedy, blasmux_error_message());
    is_loaded = true;
    settings_allow_short_cut();
    return BLASMUX_OK;
}

blasmux_status library_require(void) {
    return LIKELY(is_loaded) ? BLASMUX_OK : load_for_good();
}

bool library_borrow(const blasmux_call *call) {
    if (current_loan->compute(current_loan->lender, call))
        return true;
    if (library_require() != BLASMUX_OK)
        exit_with_message();
    return false;
}

int library_threads(void) {
    if (current_loan)
        return current_loan->threads ? current_loan->threads() : 0;
    return registry_cpu()->table->cpu->threads();
}
