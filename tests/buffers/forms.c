/* The table of routines, and the shapes that its letters stand for. */
#include "forms.h"

#include <ctype.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* Operands are a letter each for a, b, c, x, y and the result, in upper case if it is written. */
static const struct form {
    const char *name, *precisions, *arguments, *operands;
    const char *own_names[PLACE_COUNT];
} FORMS[BLASMUX_ROUTINE_COUNT] = {
#define FORM(routine, ...) [BLASMUX_##routine] = {.name = #routine, __VA_ARGS__}
    FORM(ROTG, "sdcz", "", "OORO--", {[AT_X] = "s"}),
    FORM(ROTMG, "sd", "p", "OOFO--", {"d1", "d2", "param", "x1"}),
    FORM(ROT, "sdcz", "nPQ", "---NN-"),
    FORM(ROTM, "sd", "n", "f--NN-", {"param"}),
    FORM(SWAP, "sdcz", "n", "---NN-"),
    FORM(SCAL, "sdcz", "np", "---N--"),
    FORM(SCAL_REAL, "cz", "nP", "---N--"),
    FORM(COPY, "sdcz", "n", "---nN-"),
    FORM(AXPY, "sdcz", "np", "---nN-"),
    FORM(AXPBY, "sdcz", "npq", "---nN-"),
    FORM(DOT, "sd", "n", "---nnO"),
    FORM(DOTU, "cz", "n", "---nnO"),
    FORM(DOTC, "cz", "n", "---nnO"),
    FORM(DSDOT, "s", "n", "---nnD"),
    FORM(SDSDOT, "s", "np", "---nnO"),
    FORM(NRM2, "sdcz", "n", "---n-R"),
    FORM(ASUM, "sdcz", "n", "---n-R"),
    FORM(IAMAX, "sdcz", "n", "---n-D"),
    FORM(CABS1, "cz", "", "---o-R", {[AT_X] = "z"}),
    FORM(GEMV, "sdcz", "Amnpq", "g--xY-"),
    FORM(GBMV, "sdcz", "Amnlpq", "l--xY-"),
    FORM(SYMV, "sd", "Unpq", "q--nN-"),
    FORM(HEMV, "cz", "Unpq", "q--nN-"),
    FORM(SBMV, "sd", "Unkpq", "k--nN-"),
    FORM(HBMV, "cz", "Unkpq", "k--nN-"),
    FORM(SPMV, "sd", "Unpq", "p--nN-", {"ap"}),
    FORM(HPMV, "cz", "Unpq", "p--nN-", {"ap"}),
    FORM(TRMV, "sdcz", "UADn", "q--N--"),
    FORM(TBMV, "sdcz", "UADnk", "k--N--"),
    FORM(TPMV, "sdcz", "UADn", "p--N--", {"ap"}),
    FORM(TRSV, "sdcz", "UADn", "q--N--"),
    FORM(TBSV, "sdcz", "UADnk", "k--N--"),
    FORM(TPSV, "sdcz", "UADn", "p--N--", {"ap"}),
    FORM(GER, "sd", "mnp", "G--mn-"),
    FORM(GERU, "cz", "mnp", "G--mn-"),
    FORM(GERC, "cz", "mnp", "G--mn-"),
    FORM(SYR, "sd", "Unp", "Q--n--"),
    FORM(HER, "cz", "UnP", "Q--n--"),
    FORM(SPR, "sd", "Unp", "P--n--", {"ap"}),
    FORM(HPR, "cz", "UnP", "P--n--", {"ap"}),
    FORM(SYR2, "sd", "Unp", "Q--nn-"),
    FORM(HER2, "cz", "Unp", "Q--nn-"),
    FORM(SPR2, "sd", "Unp", "P--nn-", {"ap"}),
    FORM(HPR2, "cz", "Unp", "P--nn-", {"ap"}),
    FORM(OMATCOPY, "sdcz", "Amnp", "gT----"),
    FORM(IMATCOPY, "sdcz", "Amnp", "GT----", {"a", "a"}),
    FORM(GEMM, "sdcz", "ABmnkpq", "abG---"),
    FORM(GEMMTR, "sdcz", "UABnkpq", "ubQ---"),
    FORM(SYMM, "sdcz", "SUmnpq", "sgG---"),
    FORM(HEMM, "cz", "SUmnpq", "sgG---"),
    FORM(SYRK, "sdcz", "UAnkpq", "u-Q---"),
    FORM(HERK, "cz", "UAnkPQ", "u-Q---"),
    FORM(SYR2K, "sdcz", "UAnkpq", "uuQ---"),
    FORM(HER2K, "cz", "UAnkpQ", "uuQ---"),
    FORM(TRMM, "sdcz", "SUADmnp", "sG----"),
    FORM(TRSM, "sdcz", "SUADmnp", "sG----"),
    FORM(GEMM_BATCH_STRIDED, "sdcz", "ABmnkpq", "abG---"),
};

blasmux_operand *operand_at(blasmux_call *call, int place) {
    return (blasmux_operand *[]){
        &call->a, &call->b, &call->c, &call->x, &call->y, &call->result}[place];
}

int64_t *step_at(blasmux_call *call, int place) {
    return place == AT_A ? &call->batch.a : place == AT_B ? &call->batch.b : &call->batch.c;
}

bool takes(const blasmux_call *call, char letter) {
    return strchr(FORMS[call->routine].arguments, letter);
}

static struct outline in_a_row(int64_t count) {
    return (struct outline){.run = count, .runs = 1};
}

static struct outline spaced(int64_t length) {
    return (struct outline){.is_vector = true, .has_stride = true, .run = 1, .runs = length};
}

static struct outline lines(int64_t run, int64_t runs) {
    return (struct outline){.has_stride = true, .run = run, .runs = runs};
}

static struct outline stored(const blasmux_call *call, char transpose, int64_t rows,
                             int64_t columns) {
    bool is_across = (transpose == 'T' || transpose == 'C') != (call->layout == 'R');
    return is_across ? lines(columns, rows) : lines(rows, columns);
}

static struct outline outline_for(const blasmux_call *call, int letter) {
    int64_t m = call->m, n = call->n, k = call->k;
    switch (letter) {
    case 'f': return in_a_row(5);
    case 'p': return in_a_row(n * (n + 1) / 2);
    case 'm': return spaced(m);
    case 'n': return spaced(n);
    case 'x': return spaced(call->transa == 'N' ? n : m);
    case 'y': return spaced(call->transa == 'N' ? m : n);
    case 'l': return lines(call->kl + call->ku + 1, call->layout == 'R' ? m : n);
    case 'k': return lines(k + 1, n);
    case 'q': return lines(n, n);
    case 's': return call->side == 'L' ? lines(m, m) : lines(n, n);
    case 'g': return stored(call, 'N', m, n);
    case 't': return stored(call, call->transa, m, n);
    case 'a': return stored(call, call->transa, m, k);
    case 'u': return stored(call, call->transa, n, k);
    case 'b': return stored(call, call->transb, k, n);
    default: return in_a_row(1); /* o: one element, r: one real, d: one double */
    }
}

struct outline outline_of(const blasmux_call *call, int place) {
    static const char *const NAMES[] = {"a", "b", "c", "x", "y", "result"};
    const struct form *form = &FORMS[call->routine];
    int letter = tolower(form->operands[place]);
    struct outline outline = outline_for(call, letter);
    outline.exists = letter != '-';
    outline.is_written = isupper(form->operands[place]);
    outline.name = form->own_names[place] ? form->own_names[place] : NAMES[place];
    outline.precision = call->precision;
    if (letter == 'r' || letter == 'd')
        outline.precision =
            letter == 'd' || blasmux_is_double(call->precision) ? BLASMUX_D : BLASMUX_S;
    return outline;
}

int64_t span_of(const blasmux_call *call, int place) {
    blasmux_call own = *call;
    struct outline outline = outline_of(call, place);
    bool is_batch = call->routine == BLASMUX_GEMM_BATCH_STRIDED;
    bool is_empty = (takes(call, 'm') && call->m <= 0) || (takes(call, 'n') && call->n <= 0) ||
                    (is_batch && call->batch.count == 0);
    if (!outline.exists || (is_empty && place != AT_RESULT) || !outline.run || !outline.runs)
        return 0;
    int64_t span = (outline.runs - 1) * llabs(operand_at(&own, place)->stride) + outline.run;
    return span + (is_batch ? (call->batch.count - 1) * *step_at(&own, place) : 0);
}

bool next_variant(blasmux_call *call) {
    const char *wanted = getenv("TEST_PRECISIONS");
    if (call->layout == 'C' && call->routine >= BLASMUX_GEMV) {
        call->layout = 'R';
        return true;
    }
    for (int next = (int)(call->routine * 4 + call->precision) + (call->layout != 0);
         next < 4 * BLASMUX_ROUTINE_COUNT; next++) {
        char letter = "sdcz"[next % 4];
        if (strchr(FORMS[next / 4].precisions, letter) && (!wanted || strchr(wanted, letter))) {
            call->routine = next / 4, call->precision = next % 4, call->layout = 'C';
            return true;
        }
    }
    return false;
}

const char *routine_name(blasmux_routine routine) {
    return FORMS[routine].name;
}

void print_call(const blasmux_call *call) {
    blasmux_call own = *call;
    fprintf(stderr,
            "%c%s layout=%c side=%.1s uplo=%.1s transa=%.1s transb=%.1s diag=%.1s m=%" PRId64
            " n=%" PRId64 " k=%" PRId64 " kl=%" PRId64 " ku=%" PRId64
            " alpha=(%g,%g) beta=(%g,%g) batch=%" PRId64,
            "SDCZ"[call->precision], routine_name(call->routine), call -> layout, &call -> side,
            &call -> uplo, &call -> transa, &call -> transb, &call -> diag, call -> m, call -> n,
            call -> k, call -> kl, call -> ku, call -> alpha.re, call->alpha.im, call->beta.re,
            call->beta.im, call->batch.count);
    for (int place = 0; place < PLACE_COUNT; place++)
        if (FORMS[call->routine].operands[place] != '-')
            fprintf(stderr, " %c=(offset %" PRId64 ", stride %" PRId64 ", step %" PRId64 ")",
                    "abcxyr"[place], operand_at(&own, place) -> offset,
                    operand_at(&own, place) -> stride, place <= AT_C ? *step_at(&own, place) : 0);
    fputc('\n', stderr);
}
