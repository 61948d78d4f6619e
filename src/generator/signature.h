/* One routine in one precision, with its arguments parsed, and the C declarations that follow. */
#ifndef GENERATOR_SIGNATURE_H
#define GENERATOR_SIGNATURE_H

#include "routines/table.h"

#include <stdbool.h>

enum { MAX_ARGUMENTS = 20, WORD_SIZE = 32, OPERAND_COUNT = 6 };

enum kind { OPTION, SIZE, SCALAR, OPERAND, LEADING_DIMENSION, INCREMENT };

enum interface { FORTRAN, CBLAS, BUFFERS };

/* Of integers: 32 bits, 64 bits, or whichever the library behind the shim takes. */
enum width { NARROW, WIDE, EITHER_WIDTH };

/* dgemm_64_ and cblas_dgemm64_, as in OpenBLAS; the reference has cblas_dgemm_64. */
#define WIDE_SUFFIX "64_"
#define REFERENCE_WIDE_SUFFIX "_64"

struct argument {
    char name[WORD_SIZE];
    char field[WORD_SIZE]; /* of blasmux_call; for a stride, the operand's */
    enum kind kind;
};

struct signature {
    const struct routine_entry *routine;
    enum interface interface;
    char precision;
    char name[WORD_SIZE];     /* "dgemm", or the alias */
    char constant[WORD_SIZE]; /* "BLASMUX_GEMM" */
    bool is_alias;
    int count;
    struct argument arguments[MAX_ARGUMENTS];

    /* For variants of the usual symbol. */
    enum width width;
    const char *prefix, *suffix;
    bool is_subroutine; /* a Fortran function in the form that ends in sub */
};

extern const char *const OPERAND_NAMES[OPERAND_COUNT];

/* Prints to the file being generated. */
void emit(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct signature signature_of(const struct routine_entry *routine, char precision,
                              enum interface interface);
/* Visits every precision of every routine, and of every alias. */
void for_each_signature(enum interface interface, void (*visit)(const struct signature *));

const struct operand_entry *operand_named(const struct routine_entry *routine, const char *name);
bool has_field(const struct signature *signature, const char *field, enum kind kind);
bool is_complex_scalar(const struct signature *signature, const struct argument *argument);
const char *integer_type(const struct signature *signature);
const char *real_type(const struct signature *signature);
const char *precision_constant(const struct signature *signature);

/* The type in which Fortran returns the routine's value, or "void". */
const char *result_type(const struct signature *signature);
bool has_result(const struct signature *signature);
bool has_complex_result(const struct signature *signature);
/* CBLAS hands back a complex value through one more argument, under a name that ends in _sub. */
bool returns_through_pointer(const struct signature *signature);
const char *return_type(const struct signature *signature);

void emit_c_parameter(const struct signature *signature, const struct argument *argument);
void emit_parameters(const struct signature *signature);
void emit_argument_names(const struct signature *signature);
/* Prints `each` once for every length that Fortran passes after the arguments. */
void emit_hidden_lengths(const struct signature *signature, const char *each);
void emit_symbol(const struct signature *signature);
/* The public function's return type, name and parameters. */
void emit_prototype(const struct signature *signature);

#endif
