/* The calls that `blasmux check` makes: rounds of every routine in every precision. */
#include "cli/check_cases.h"

#include "cli/workload/machine.h"
#include "cli/workload/random.h"

/* All rounds but the first draw their options and strides at random. */
static const struct round {
    enum entrance entrance;
    int64_t size; /* of a matrix, roughly; the large one takes several tiles */
} ROUNDS[] = {{THROUGH_FORTRAN, 14}, {THROUGH_CBLAS, 14},   {THROUGH_BUFFERS, 14},
              {THROUGH_FORTRAN, 3},  {THROUGH_FORTRAN, 90}, {THROUGH_CBLAS, 90},
              {THROUGH_BUFFERS, 90}, {THROUGH_FORTRAN, 900}};
enum { QUICK_ROUNDS = 4 };

static void draw_options(blasmux_call *call, enum entrance entrance, uint64_t *counter) {
    const struct routine *routine = routine_of(call);
    for (int option = 0; option < OPTION_COUNT; option++) {
        const char *letters = option_letters(call, option);
        if (routine->options[option] && (option != OPTION_LAYOUT || entrance != THROUGH_FORTRAN))
            *option_field(call, option) = letters[random_below(counter, (int64_t)strlen(letters))];
    }
    for (enum operand vector = OPERAND_X; vector <= OPERAND_Y; vector++) {
        bool is_reversed = random_below(counter, 2) && !has_trait(call, POSITIVE_STEP);
        operand_in(call, vector)->stride *= (1 + random_below(counter, 3)) * (is_reversed ? -1 : 1);
    }
}

static struct workload_case draw_case(blasmux_call call, const struct round *round,
                                      uint64_t *counter) {
    const struct routine *routine = routine_of(&call);
    int64_t size = level_of(&call) == 1 ? 50 * round->size : round->size;
    for (const char *letter = routine->sizes; *letter; letter++)
        *size_field(&call, *letter) = size + random_below(counter, size / 2 + 1);
    for (int count = 0; count < COUNT_KINDS; count++)
        if (routine->counts[count])
            *count_field(&call, count) = 2 + random_below(counter, 3);
    for (int scalar = 0; scalar < SCALAR_COUNT; scalar++) {
        bool is_zero = scalar == SCALAR_BETA && random_below(counter, 3) == 0;
        if (routine->scalars[scalar] && !is_zero)
            *scalar_field(&call, scalar) =
                (blasmux_scalar){0.3 + 0.4 * scalar, is_real_scalar(&call, scalar) ? 0 : -0.6};
    }
    if (round != ROUNDS)
        draw_options(&call, round->entrance, counter);
    choose_strides(&call, round == ROUNDS ? 0 : random_below(counter, 3));
    return (struct workload_case){.call = call};
}

/* From gemm through level 3, and then downwards through the other levels. */
static const struct routine *routine_in_place(int place) {
    int above = BLASMUX_ROUTINE_COUNT - BLASMUX_GEMM;
    return &ROUTINES[place < above ? BLASMUX_GEMM + place : BLASMUX_ROUTINE_COUNT - 1 - place];
}

struct check_case *check_cases(bool is_quick, size_t *count) {
    struct check_case *cases = reallocate(NULL, sizeof *cases * COUNT_OF(ROUNDS) *
                                                    BLASMUX_ROUTINE_COUNT * PRECISION_COUNT);
    uint64_t counter = 0;
    *count = 0;
    const struct round *end = ROUNDS + (is_quick ? QUICK_ROUNDS : COUNT_OF(ROUNDS));
    for (const struct round *round = ROUNDS; round < end; round++) {
        for (int place = 0; place < BLASMUX_ROUTINE_COUNT; place++) {
            const struct routine *routine = routine_in_place(place);
            for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++)
                if (routine_exists(routine, precision))
                    cases[(*count)++] = (struct check_case){
                        draw_case(usual_call(routine, precision), round, &counter),
                        round->entrance};
        }
    }
    return cases;
}
