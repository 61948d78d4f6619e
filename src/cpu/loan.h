/* How the library that `blasmux run` preloads offers a call to the core. It lends the program's own
 * BLAS along with the call, so that the core need not load one. Private to this version. */
#ifndef CPU_LOAN_H
#define CPU_LOAN_H

#include "platform/compiler.h"

#include <blasmux/backend.h>

struct loan {
    /* From the lender. `compute` finishes a part of the call after a device has failed, or returns
     * false if the program's BLAS lacks that routine. */
    const void *lender;
    bool (*compute)(const void *lender, const blasmux_call *part);
    int (*threads)(void); /* NULL if that library does not say */
    bool is_forked;       /* perhaps before the core was there to see it */

    /* The core's own. */
    bool stays;
    double start;
};

enum verdict {
    OFFER_TAKEN,   /* the result is complete */
    OFFER_INVALID, /* the program's BLAS is to report the bad argument */
    OFFER_DECLINED /* it is to compute the call, and blasmux_note_declined must follow */
};

/* For level 3, as the caller described it. Ends the process if BLASMUX_STRICT is not met. */
BLASMUX_API enum verdict blasmux_offer(const blasmux_call *call, struct loan *loan);
BLASMUX_API void blasmux_note_declined(const blasmux_call *call, const struct loan *loan);

/* Inside the core: what this thread has on loan during an offer, and otherwise NULL. */
extern INTERNAL FAST_THREAD_LOCAL struct loan *current_loan;

#endif
