/* A call to measure, without its data: its arguments, its work, and its form as text. */
#ifndef CLI_WORKLOAD_CASE_H
#define CLI_WORKLOAD_CASE_H

#include "cli/workload/routines.h"
#include "cli/workload/storage.h"

enum { ROUTINE_NAME_SIZE = 32, CASE_TEXT_SIZE = 256 };

/* The level-3 routines on single matrices are these many, from BLASMUX_GEMM on. */
enum { LEVEL_3_COUNT = BLASMUX_TRSM - BLASMUX_GEMM + 1 };

struct workload_case {
    blasmux_call call;   /* with no base addresses */
    bool b_is_a;         /* the same array is passed twice */
    unsigned free_sizes; /* a bit for each of the routine's sizes that a sweep has set */
};

const struct routine *routine_of(const blasmux_call *call);
bool routine_exists(const struct routine *routine, blasmux_precision precision);
void routine_name(const blasmux_call *call, char name[ROUTINE_NAME_SIZE]);

/* With the default for everything but the sizes and the leading dimensions. */
blasmux_call usual_call(const struct routine *routine, blasmux_precision precision);

char *option_field(blasmux_call *call, int option);
char option_value(const blasmux_call *call, int option);
/* The letters that the routine takes there, the default first. */
const char *option_letters(const blasmux_call *call, int option);

/* `letter` is 'm', 'n' or 'k'. */
int64_t *size_field(blasmux_call *call, char letter);
int64_t size_value(const blasmux_call *call, char letter);

int64_t *count_field(blasmux_call *call, int count);
blasmux_scalar *scalar_field(blasmux_call *call, int scalar);
bool is_real_scalar(const blasmux_call *call, int scalar);

bool has_operand(const blasmux_call *call, enum operand operand);
bool has_leading_dimension(const blasmux_call *call, enum operand operand);
/* Gives every leading dimension that is still 0 its least value plus `padding`, and puts the
 * members of a batch one after another. */
void choose_strides(blasmux_call *call, int64_t padding);

bool is_written(const blasmux_call *call, enum operand operand);
/* Whether the call's result depends on what an output held. */
bool reads_output(const blasmux_call *call);
bool is_solve(const blasmux_call *call);
bool is_outer_product(const blasmux_call *call);

/* The operand whose array is passed for this one: itself, or A for a B that is A. */
enum operand owner_of(const struct workload_case *item, enum operand operand);
/* Of its own array, padding included. */
double case_operand_bytes(const struct workload_case *item, enum operand operand);
/* Of its entries alone. */
double case_used_bytes(const struct workload_case *item, enum operand operand);
/* The least that the call reads and writes. */
double case_traffic(const struct workload_case *item);
double case_flops(const struct workload_case *item);

/* Whether a word is the name of a routine; if so, makes `call` its usual one. */
bool case_start(const char *word, blasmux_call *call);

/* Reads "dgemm 4096 4096 256 transb=T beta=1". One size stands for all. The size `n`, or no size at
 * all, means `free_size`, if that is not 0. */
bool case_parse(const char *text, int64_t free_size, struct workload_case *item,
                char error[BLASMUX_TEXT_SIZE]);

/* In the form that case_parse reads, leaving out defaults. */
void case_format(const struct workload_case *item, char text[CASE_TEXT_SIZE]);

/* The same with `n` for the sizes of a sweep. Returns their value, or 0 if there are none. */
int64_t case_format_sweep(const struct workload_case *item, char text[CASE_TEXT_SIZE]);

/* Whether the whole text is a whole number within the bounds. */
bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);

/* Fills in `error`, and returns false. */
bool refuse(char error[BLASMUX_TEXT_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
