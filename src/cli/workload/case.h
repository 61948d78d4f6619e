/* A level-3 call to measure, without its data: its shapes, its work, and its form as text. */
#ifndef CLI_WORKLOAD_CASE_H
#define CLI_WORKLOAD_CASE_H

#include <blasmux/backend.h>

enum { ROUTINE_NAME_SIZE = 16, CASE_TEXT_SIZE = 256, OPTION_COUNT = 5 };

struct routine {
    const char *stem; /* the name without its precision */
    blasmux_routine id;
    const char *sizes;                 /* "mnk", in the routine's own order */
    const char *options[OPTION_COUNT]; /* its names for side, uplo, transa, transb, diag, or NULL */
    char structure;                    /* of A: 'G'eneral, 'S'ymmetric, 'H'ermitian, 'T'riangular */
    bool is_hermitian;                 /* exists in complex precisions only */
    bool has_b;
};

enum { ROUTINE_COUNT = 10 };
extern const struct routine ROUTINES[ROUTINE_COUNT];

struct workload_case {
    blasmux_call call; /* with no base addresses */
    bool b_is_a;       /* the same array is passed twice */
};

enum operand { OPERAND_A, OPERAND_B, OPERAND_C, OPERAND_COUNT };

/* As stored. All zero for an operand that the routine lacks. */
struct shape {
    int64_t rows, columns, stride;
};

const struct routine *routine_of(const blasmux_call *call);
bool routine_exists(const struct routine *routine, blasmux_precision precision);
void routine_name(const blasmux_call *call, char name[ROUTINE_NAME_SIZE]);

/* Options are numbered as in `struct routine`. */
char *option_field(blasmux_call *call, int option);
char option_value(const blasmux_call *call, int option);
/* The letters that the routine takes there, the default first. */
const char *option_letters(const blasmux_call *call, int option);

/* `letter` is 'm', 'n' or 'k'. */
int64_t *size_field(blasmux_call *call, char letter);
int64_t size_value(const blasmux_call *call, char letter);

blasmux_operand *operand_field(blasmux_call *call, enum operand operand);
struct shape shape_of(const blasmux_call *call, enum operand operand);
/* Gives every leading dimension that is still 0 the operand's rows plus `padding`. */
void choose_strides(blasmux_call *call, int64_t padding);

enum operand output_of(const blasmux_call *call);
bool writes_triangle(const blasmux_call *call);
bool reads_output(const blasmux_call *call);
bool is_in_triangle(const blasmux_call *call, int64_t row, int64_t column);
/* How many terms each of the call's products sums for one entry. */
int64_t depth_of(const blasmux_call *call);

double case_flops(const struct workload_case *item);
/* Of its own array, padding included: 0 for a B that is A. */
double case_operand_bytes(const struct workload_case *item, enum operand operand);
double case_bytes(const struct workload_case *item);

/* Whether a word is the name of a level-3 routine; if so, starts `call` with default options. */
bool case_start(const char *word, blasmux_call *call);

/* Reads "dgemm 4096 4096 256 transb=T beta=1". One size stands for all. The size `n`, or no size at
 * all, means `free_size`, if that is not 0. */
bool case_parse(const char *text, int64_t free_size, struct workload_case *item,
                char error[BLASMUX_TEXT_SIZE]);

/* In the form that case_parse reads, leaving out defaults. */
void case_format(const struct workload_case *item, char text[CASE_TEXT_SIZE]);

/* Whether the whole text is a whole number within the bounds. */
bool parse_integer(const char *text, int64_t least, int64_t most, int64_t *value);

/* Fills in `error`, and returns false. */
bool refuse(char error[BLASMUX_TEXT_SIZE], const char *format, ...)
    __attribute__((format(printf, 2, 3)));

#endif
