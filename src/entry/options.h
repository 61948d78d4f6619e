/* Options as the interfaces pass them, turned into letters. An invalid one stays invalid. */
#ifndef ENTRY_OPTIONS_H
#define ENTRY_OPTIONS_H

#include "call/call.h"

#include <blasmux/cblas.h>

ALWAYS_INLINE char fortran_option(const char *option) {
    return (char)(*option & ~('a' ^ 'A'));
}

ALWAYS_INLINE char option_letter(unsigned value, unsigned first, const char *letters,
                                 unsigned count) {
    unsigned index = value - first;
    if (LIKELY(index == 0))
        return letters[0];
    return (char)(index < count ? letters[index] : '?');
}

ALWAYS_INLINE char cblas_layout(unsigned layout) {
    return (char)(layout == CblasColMajor ? 'C' : layout == CblasRowMajor ? 'R' : '?');
}

ALWAYS_INLINE char cblas_transpose(unsigned transpose) {
    return option_letter(transpose, CblasNoTrans, "NTCR", 4);
}

ALWAYS_INLINE char cblas_uplo(unsigned uplo) {
    return option_letter(uplo, CblasUpper, "UL", 2);
}

ALWAYS_INLINE char cblas_diag(unsigned diag) {
    return option_letter(diag, CblasNonUnit, "NU", 2);
}

ALWAYS_INLINE char cblas_side(unsigned side) {
    return option_letter(side, CblasLeft, "LR", 2);
}

#endif
