/* Turns a description into a call on buffers, by the public prototypes. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

/* A letter that is no option gives a number that is none. */
static int option(char letter, const char *letters, int first) {
    return first + (int)(strchrnul(letters, letter) - letters);
}

#define PASTE(first, second, third) first##second##third
#define SPELL(prefix, stem) PASTE(blasmux_, prefix, stem)
#define NAMED(prefix, stem, ...) return SPELL(prefix, stem)(queue, __VA_ARGS__)
#define CALL(stem, ...) NAMED(LETTER, stem, __VA_ARGS__)
#define LAID_OUT(stem, ...) CALL(stem, option(call->layout, "RC", BLASMUX_ROW_MAJOR), __VA_ARGS__)

#define AT(operand) call->operand.base, call->operand.offset
#define SPACED(operand) AT(operand), call->operand.stride
#define REAL_OF(scalar) ((REAL)call->scalar.re)
#define PAIR_OF(scalar) ((REAL[]){(REAL)call->scalar.re, (REAL)call->scalar.im})
#define TRANSPOSE(field) option(call->field, "NTCR", BLASMUX_NO_TRANS)

#define FUNCTION call_in_s
#define LETTER s
#define REAL float
#define IS_COMPLEX 0
#define REAL_RESULT s
#define INDEX_RESULT is
#define REAL_FACTOR s
#include "call_typed.h"

#define FUNCTION call_in_d
#define LETTER d
#define REAL double
#define IS_COMPLEX 0
#define REAL_RESULT d
#define INDEX_RESULT id
#define REAL_FACTOR d
#include "call_typed.h"

#define FUNCTION call_in_c
#define LETTER c
#define REAL float
#define IS_COMPLEX 1
#define REAL_RESULT sc
#define INDEX_RESULT ic
#define REAL_FACTOR cs
#include "call_typed.h"

#define FUNCTION call_in_z
#define LETTER z
#define REAL double
#define IS_COMPLEX 1
#define REAL_RESULT dz
#define INDEX_RESULT iz
#define REAL_FACTOR zd
#include "call_typed.h"

blasmux_status call_on_buffers(blasmux_queue *queue, const blasmux_call *call) {
    static blasmux_status (*const CALLERS[])(blasmux_queue *, const blasmux_call *) = {
        call_in_s, call_in_d, call_in_c, call_in_z};
    switch (call->routine) {
    case BLASMUX_DSDOT: return blasmux_dsdot(queue, call->n, SPACED(x), SPACED(y), AT(result));
    case BLASMUX_SDSDOT:
        return blasmux_sdsdot(queue, call->n, (float)call->alpha.re, SPACED(x), SPACED(y),
                              AT(result));
    case BLASMUX_CABS1:
        return (call->precision == BLASMUX_C ? blasmux_scabs1 : blasmux_dcabs1)(queue, AT(x),
                                                                                AT(result));
    default: return CALLERS[call->precision](queue, call);
    }
}
