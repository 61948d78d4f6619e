/* The vocabulary in which the routine table describes a routine, shared by generator and core. */
#ifndef ROUTINES_TRAITS_H
#define ROUTINES_TRAITS_H

enum access {
    UNUSED,
    IN,
    OUT,
    INOUT,
    SCALED /* multiplied by beta and added to; never read if beta is 0 */
};

enum element { OF_PRECISION, OF_REAL, OF_DOUBLE, OF_INDEX };

enum trait {
    REAL_ALPHA = 1 << 0,
    REAL_BETA = 1 << 1,
    HERMITIAN = 1 << 2,      /* the triangle stands for a Hermitian matrix */
    RANK_UPDATE = 1 << 3,    /* syrk and its kin, which take only one kind of transposition */
    ALPHA_CANCELS = 1 << 4,  /* alpha = 0 removes the product; implied above level 1 */
    POSITIVE_STEP = 1 << 5,  /* an increment below 1 means an empty vector */
    MATRIX_COPY = 1 << 6,    /* takes a layout in Fortran too, and 'R' to conjugate alone */
    IN_CORE = 1 << 7,        /* computed by the core, since CPU libraries lack it or get it wrong */
    OPTIONAL = 1 << 8,       /* computed by the core if the CPU library lacks it */
    SWAP_INPUTS = 1 << 9,    /* in row-major order, the two inputs change places */
    FLIP_TRANSPOSE = 1 << 10 /* in row-major order, the transposition is reversed */
};

#endif
