/* Chooses the entries of a result to hold against the definition of its routine. */
#include "cli/workload/definition.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"

#include <inttypes.h>
#include <math.h>
#include <stdatomic.h>

#define NANOSECONDS_PER_TERM 30.0
/* Long sums get fewer samples. */
#define TERMS_PER_CHECK 1e6
enum { FEWEST_SAMPLES = 32, MOST_SAMPLES = 256, MOST_CHECKED_IN_FULL = 2048 };

struct check {
    const struct problem *problem;
    enum operand output;
    const struct storage *storage;
    int64_t rows; /* with one of padding, if there is any that must be left alone */
    atomic_bool has_fault;
    struct entry fault; /* of the stored matrix */
};

static void note_fault(struct check *check, struct entry stored) {
    if (!atomic_exchange(&check->has_fault, true))
        check->fault = stored;
}

/* The columns of all members of a batch are numbered through. */
static struct entry entry_in(const struct check *check, int64_t row, int64_t column) {
    return (struct entry){row, column % check->storage->columns, column / check->storage->columns};
}

static double stored_excess(const struct check *check, struct entry stored) {
    return excess_at(check->problem, check->output, flip_entry(check->storage, stored));
}

static void check_entry(struct check *check, struct entry stored) {
    bool is_right = true;
    if (holds_entry(check->storage, stored))
        is_right = stored_excess(check, stored) <= 1;
    else if (check->storage->packing == FULL)
        is_right = present_value(check->problem, check->output, stored) ==
                   first_value(check->problem, check->output, stored);
    if (!is_right)
        note_fault(check, stored);
}

static void check_in_full(int64_t begin, int64_t end, void *context) {
    struct check *check = context;
    for (int64_t i = begin; i < end; i++)
        check_entry(check, entry_in(check, i % check->rows, i / check->rows));
}

/* Half of the samples lie anywhere, and the others where tiling tends to go wrong. */
static void check_samples(int64_t begin, int64_t end, void *context) {
    struct check *check = context;
    int64_t rows = check->storage->rows,
            columns = check->storage->columns * check->storage->members;
    for (int64_t sample = begin; sample < end; sample++) {
        uint64_t counter = 2 * (check->problem->checks_made * MOST_SAMPLES + (uint64_t)sample);
        int64_t row = random_below(&counter, rows), column = random_below(&counter, columns);
        switch (sample % 8) {
        case 0: row = rows - 1; break;
        case 1: column = columns - 1; break;
        case 2: row = column % rows; break;
        case 3: row = rows % check->rows; break; /* the padding, or else the first row */
        default: break;
        }
        check_entry(check, entry_in(check, row, column));
        if (check->storage->is_triangle && row < rows)
            check_entry(check, entry_in(check, column, row));
    }
}

/* Counts without branching, so that the compiler can use vectors. */
static bool has_poison(const struct check *check, struct entry first, int64_t count) {
    blasmux_precision precision = check->storage->precision;
    const void *parts =
        address_of((blasmux_operand){problem_matrix(check->problem, check->output)->elements,
                                     position_of(check->storage, first), 0},
                   precision);
    count <<= blasmux_is_complex(precision);
    int found = 0;
    if (blasmux_is_double(precision))
        for (int64_t i = 0; i < count; i++)
            found |= !(fabsf((float)((const double *)parts)[i]) < (float)POISON / 2);
    else
        for (int64_t i = 0; i < count; i++)
            found |= !(fabsf(((const float *)parts)[i]) < (float)POISON / 2);
    return found;
}

static void scan_columns(int64_t begin, int64_t end, void *context) {
    struct check *check = context;
    for (int64_t column = begin; column < end; column++) {
        struct entry entry = entry_in(check, 0, column);
        struct range rows = stored_rows(check->storage, entry.column);
        entry.row = rows.begin;
        if (!has_poison(check, entry, length_of(rows)))
            continue;
        while (!has_poison(check, entry, 1))
            entry.row++;
        note_fault(check, entry);
        return;
    }
}

static bool describe(const struct check *check, bool is_poison, char *error) {
    struct entry entry = flip_entry(check->storage, check->fault);
    char cause[BLASMUX_TEXT_SIZE] = "was left unwritten, or is not finite";
    if (!holds_entry(check->storage, check->fault))
        refuse(cause, "is not the routine's, yet was changed");
    else if (!is_poison)
        refuse(cause, "is off by %.3g times the tolerance", stored_excess(check, check->fault));
    if (check->output == OPERAND_RESULT)
        return refuse(error, "the result %s", cause);
    return refuse(error, "entry (%" PRId64 ", %" PRId64 ") %s", entry.row + 1, entry.column + 1,
                  cause);
}

static bool verify_output(const struct problem *problem, enum operand output, char *error) {
    const struct storage *storage = &problem->storages[output];
    bool has_padding = storage->packing == FULL && storage->stride > storage->rows &&
                       owner_of(&problem->item, output) == output;
    struct check check = {problem, output, storage, .rows = storage->rows + has_padding};
    int64_t columns = storage->columns * storage->members, entries = check.rows * columns;
    in_parallel(columns, (double)entries, scan_columns, &check);
    if (check.has_fault)
        return describe(&check, true, error);
    double terms = (double)term_count(problem);
    double affordable = fmax(FEWEST_SAMPLES, TERMS_PER_CHECK / terms);
    bool is_full = (double)entries <= fmin(affordable, MOST_CHECKED_IN_FULL);
    int64_t count = is_full ? entries : (int64_t)fmin(affordable, MOST_SAMPLES);
    in_parallel(count, (double)count * terms * NANOSECONDS_PER_TERM,
                is_full ? check_in_full : check_samples, &check);
    return !check.has_fault || describe(&check, false, error);
}

bool problem_verify(struct problem *problem, char error[BLASMUX_TEXT_SIZE]) {
    const blasmux_call *call = &problem->item.call;
    bool is_right = true;
    for (enum operand operand = 0; is_right && operand < OPERAND_COUNT; operand++) {
        bool is_overlaid = operand == OPERAND_A && call->routine == BLASMUX_IMATCOPY;
        if (is_written(call, operand) && !is_overlaid)
            is_right = verify_output(problem, operand, error);
    }
    problem->checks_made++;
    return is_right;
}
