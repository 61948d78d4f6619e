/* The general road from Java: check, choose a back end, and only then pin or copy the arrays. */
#include "host_call.h"

#include "call/dispatch.h"
#include "call/normalise.h"
#include "copies.h"
#include "platform/system.h"
#include "report/message.h"
#include "select/automatic.h"

struct errand {
    const struct loans *loans;
    blasmux_call *call;
    struct choice choice;
    blasmux_status status;
};

static bool have_room(const struct loans *loans, const blasmux_call *call) {
    for (const struct loan *loan = loans->list; loan < loans->list + loans->count; loan++) {
        struct shape shape = shape_of(call, loan->operand);
        int64_t extent =
            in_java_elements(extent_of(call, loan->operand), java_elements_each(call, &shape));
        if (!require_room(loans->env, name_of(call), loan, loans->are_direct, extent))
            return false;
    }
    return true;
}

static void compute(struct errand *errand, const blasmux_call *call) {
    if (errand->loans->are_direct && !errand->choice.device) {
        errand->status = dispatch_as(call, &errand->choice);
        return;
    }
    double start = seconds_now();
    errand->status = dispatch_as(call, &errand->choice);
    if (errand->status == BLASMUX_OK && !is_trivial(call))
        record_duration(call, errand->choice.device, seconds_now() - start);
}

static void refuse_loan(struct errand *errand, const struct loan *loan) {
    const char *routine = name_of(errand->call);
    if (errand->choice.device)
        errand->choice.device->backlog -= errand->choice.booked;
    if (loan->memory)
        errand->status = fail(BLASMUX_INVALID_ARGUMENT, "%s: %s is not aligned to %zu bytes",
                              routine, loan->name, java_element_size(errand->call->precision));
    else
        errand->status = fail(BLASMUX_NO_MEMORY, "%s: the JVM cannot lend %s", routine, loan->name);
}

static void run_in_place(struct errand *errand) {
    const struct loans *loans = errand->loans;
    blasmux_call *call = errand->call;
    unsigned collections = collections_so_far();
    struct loan *loan = loans->list, *end = loan + loans->count;
    while (loan < end && borrow(loans->env, loans->are_direct, loan, call->precision,
                                operand_in(call, loan->operand)))
        loan++;
    if (loan == end)
        compute(errand, call);
    else
        refuse_loan(errand, loan);
    for (loan = loans->list; loan < end; loan++)
        give_back(loans->env, loans->are_direct, loan, shape_of(call, loan->operand).access);
    if (!loans->are_direct)
        note_unpinned(collections);
}

/* Without memory for copies, holding up the collector is the lesser evil. */
static void run_unpinned(struct errand *errand) {
    blasmux_call copied;
    if (errand->loans->are_direct || !make_copies(errand->loans, errand->call, &copied)) {
        run_in_place(errand);
        return;
    }
    compute(errand, &copied);
    if (errand->status == BLASMUX_OK)
        write_copies_back(errand->loans, errand->call);
    free_copies(errand->loans);
}

static void run_chosen(struct errand *errand) {
    const struct device *device = errand->choice.device;
    bool is_long = !is_brief(errand->call, device);
    bool pins = !errand->loans->are_direct && !is_long && may_pin_by_now();
    if (pins && !device) {
        run_in_place(errand);
    } else if (pins && begin_pinned_use()) {
        run_in_place(errand);
        end_pinned_use();
    } else if (is_long && device) {
        begin_long_use();
        run_unpinned(errand);
        end_long_use();
    } else {
        run_unpinned(errand);
    }
}

void run_call(const struct loans *loans, blasmux_call *call) {
    blasmux_status validity = require_valid(call);
    if (validity != BLASMUX_OK) {
        throw_status(loans->env, loans->owner, validity);
        return;
    }
    to_column_major(call); /* only the matrix copies take a layout */
    if (!have_room(loans, call))
        return;
    struct errand errand = {.loans = loans, .call = call};
    errand.status = dispatch_choose(*call, &errand.choice);
    if (errand.status == BLASMUX_OK && is_empty(call))
        errand.status = dispatch_as(call, &errand.choice);
    else if (errand.status == BLASMUX_OK)
        run_chosen(&errand);
    throw_status(loans->env, loans->owner, errand.status);
}

void return_complex(JNIEnv *env, jdoubleArray result, double _Complex value) {
    if (!(*env)->ExceptionCheck(env))
        (*env)->SetDoubleArrayRegion(env, result, 0, 2,
                                     (const jdouble[]){__real__ value, __imag__ value});
}
