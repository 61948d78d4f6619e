/* Plans for seeded calls, up to sizes that no test could run. Coverage is checked by area: parts
 * that do not overlap, and whose elements add up to those of the whole, cover it exactly once. */
#include "offload/plan.h"

#include "draw.h"
#include "support/test.h"

#include <stdlib.h>

struct rectangle {
    struct range rows, columns;
};

static struct rectangle common_part(const struct transfer *transfer, struct rectangle other) {
    return (struct rectangle){overlap_of(transfer->rows, other.rows),
                              overlap_of(transfer->columns, other.columns)};
}

static int64_t triangular(int64_t n) {
    return n > 0 ? n * (n + 1) / 2 : 0;
}

/* How many elements of a rectangle have row - column >= least. */
static int64_t below(struct rectangle part, int64_t least) {
    int64_t corner = part.rows.end - part.columns.begin - least;
    int64_t height = length_of(part.rows), width = length_of(part.columns);
    return triangular(corner) - triangular(corner - height) - triangular(corner - width) +
           triangular(corner - height - width);
}

/* The elements of a rectangle that hold data. */
static int64_t owned(const struct shape *shape, struct rectangle part) {
    int64_t all = length_of(part.rows) * length_of(part.columns);
    if (all == 0 || !is_triangle(shape))
        return all;
    return shape->form == LOWER ? below(part, shape->has_unit_diagonal)
                                : all - below(part, !shape->has_unit_diagonal);
}

/* Whether the first `count` transfers carry all the data in a rectangle of a mirror. */
static bool cover(const struct transfers *list, size_t count, const struct mirror *mirror,
                  struct rectangle part) {
    int64_t missing = owned(&mirror->host.shape, part);
    for (const struct transfer *next = list->items; next < list->items + count; next++)
        if (next->mirror == mirror)
            missing -= owned(&mirror->host.shape, common_part(next, part));
    return missing == 0;
}

static int by_first_column(const void *first, const void *second) {
    const struct transfer *a = first, *b = second;
    return (a->columns.begin > b->columns.begin) - (a->columns.begin < b->columns.begin);
}

static void expect_no_overlap(const struct transfers *list) {
    struct transfer *sorted = calloc(list->count + 1, sizeof *sorted), *end = sorted + list->count;
    memcpy(sorted, list->items, list->count * sizeof *sorted);
    qsort(sorted, list->count, sizeof *sorted, by_first_column);
    int overlaps = 0;
    for (const struct transfer *a = sorted; a < end; a++)
        for (const struct transfer *b = a + 1; b < end && b->columns.begin < a->columns.end; b++)
            overlaps += a->mirror == b->mirror && length_of(overlap_of(a->rows, b->rows)) > 0;
    free(sorted);
    assert_int_equal(overlaps, 0);
}

static void expect_images_fit(const struct plan *plan, const struct transfers *list) {
    for (const struct transfer *next = list->items; next < list->items + list->count; next++) {
        const struct shape *shape = &next->mirror->host.shape;
        assert_true(next->rows.begin >= 0 && next->rows.end <= shape->rows);
        assert_true(next->columns.begin >= 0 && next->columns.end <= shape->columns);
        assert_true(image_stride(next) >= length_of(next->rows));
        assert_in_range(image_stride(next) * length_of(next->columns) *
                            blasmux_element_size(plan->call.precision),
                        1, plan->transfer_bytes);
    }
}

static const struct mirror *locate(const struct plan *plan, const blasmux_call *call,
                                   enum operand operand, struct rectangle *part) {
    const struct shape shape = shape_of(call, operand);
    int64_t offset = operand_of(call, operand).offset;
    const struct mirror *mirror = mirror_at(&plan->mirrors, offset);
    int64_t row = (offset - mirror->offset) % mirror->stride,
            column = (offset - mirror->offset) / mirror->stride;
    *part = (struct rectangle){{row, row + shape.rows}, {column, column + shape.columns}};
    assert_true(offset >= 0 && part->rows.end <= mirror->host.shape.rows &&
                part->columns.end <= mirror->host.shape.columns);
    return mirror;
}

static void expect_inputs_arrive_first(const struct plan *plan) {
    int job = 0;
    for (const struct step *step = plan->steps; step < plan->steps + plan->step_count; step++) {
        assert_in_range(step->job, job, job + 1);
        job = step->job;
        assert_in_range(step->uploads_before, 1, plan->uploads.count);
        for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++) {
            enum access access = shape_of(&step->call, operand).access;
            if (access == UNUSED || (access == SCALED && !is_in_place(&plan->call)))
                continue;
            struct rectangle part;
            const struct mirror *mirror = locate(plan, &step->call, operand, &part);
            assert_true(cover(&plan->uploads, step->uploads_before, mirror, part));
        }
    }
    assert_int_equal(job + 1, plan->schedule.count);
}

static void expect_each_element_travels_once(const struct plan *plan) {
    expect_no_overlap(&plan->uploads);
    expect_no_overlap(&plan->downloads);
    for (int i = 0; i < plan->mirrors.count; i++) {
        const struct mirror *mirror = &plan->mirrors.items[i];
        const struct shape *shape = &mirror->host.shape;
        struct rectangle all = {{0, shape->rows}, {0, shape->columns}};
        if (owned(shape, all) == 0)
            continue;
        assert_int_equal(cover(&plan->uploads, plan->uploads.count, mirror, all),
                         shape->access != SCALED);
        assert_int_equal(cover(&plan->downloads, plan->downloads.count, mirror, all),
                         shape->access != IN);
    }
}

static void expect_downloads_follow_their_jobs(const struct plan *plan) {
    int job = 0;
    for (size_t i = 0; i < plan->downloads.count; i++) {
        const struct transfer *next = &plan->downloads.items[i];
        assert_in_range(next->job, job, plan->schedule.count - 1);
        struct tile tile = plan->schedule.jobs[job = next->job].tile;
        assert_int_equal(tile.depth.end, depth_of(&plan->call));
        assert_int_equal(length_of(overlap_of(tile.rows, next->rows)), length_of(next->rows));
        assert_int_equal(length_of(overlap_of(tile.columns, next->columns)),
                         length_of(next->columns));
    }
}

/* Returns the furthest offset of any step's operand. */
static int64_t expect_sound_plan(const blasmux_call *call, struct tiling tiling) {
    struct plan *plan = calloc(1, sizeof *plan);
    assert_true(plan_make(plan, call, tiling));
    assert_in_range(plan->schedule.count, 1, MAX_JOBS);
    assert_in_range(plan->transfer_bytes, 1, LARGEST_TRANSFER);
    for (int job = 0; job < plan->schedule.count; job++)
        assert_in_range(plan->schedule.jobs[job].lane, 0, LANES - 1);
    expect_images_fit(plan, &plan->uploads);
    expect_images_fit(plan, &plan->downloads);
    expect_each_element_travels_once(plan);
    expect_inputs_arrive_first(plan);
    expect_downloads_follow_their_jobs(plan);
    int64_t furthest = 0;
    for (size_t i = 0; i < plan->step_count; i++)
        for (enum operand operand = OPERAND_A; operand <= OPERAND_C; operand++)
            furthest = MAX(furthest, operand_of(&plan->steps[i].call, operand).offset);
    plan_free(plan);
    free(plan);
    return furthest;
}

TEST(forced_tiles_give_sound_plans) {
    uint64_t seed = 1;
    for (int i = 0; i < 600; i++) {
        blasmux_call call = draw_call(&seed, 300);
        expect_sound_plan(&call, (struct tiling){1 + i % 40, i % 3 == 0});
    }
}

TEST(the_engines_own_tiles_give_sound_plans) {
    uint64_t seed = 2;
    for (int i = 0; i < 1500; i++) {
        blasmux_call call = draw_call(&seed, 20000);
        expect_sound_plan(&call, (struct tiling){0, i % 3 == 0});
    }
}

TEST(columns_longer_than_a_transfer_are_cut_into_bands) {
    const blasmux_call calls[] = {sample_call(BLASMUX_GEMM, BLASMUX_Z, 30000001, 3, 2),
                                  sample_call(BLASMUX_GEMM, BLASMUX_S, 3, 2, 100000001),
                                  sample_call(BLASMUX_TRSM, BLASMUX_D, 5, 50000001, 0)};
    for (int i = 0; i < LENGTH(calls); i++)
        expect_sound_plan(&calls[i], (struct tiling){0});
}

TEST(offsets_pass_2_to_the_31) {
    for (blasmux_routine routine = BLASMUX_GEMM; routine <= BLASMUX_TRSM; routine++) {
        blasmux_call call = sample_call(routine, BLASMUX_C, 50001, 50003, 1001);
        if (!is_batch(&call))
            assert_true(expect_sound_plan(&call, (struct tiling){0}) > INT32_MAX);
    }
}

static struct plan *wide_plan(blasmux_routine routine, blasmux_precision precision, int64_t size) {
    const blasmux_call call = sample_call(routine, precision, size, size, size);
    struct plan *plan = calloc(1, sizeof *plan);
    assert_true(plan_make(plan, &call, (struct tiling){.is_wide = true}));
    return plan;
}

static void discard(struct plan *plan) {
    plan_free(plan);
    free(plan);
}

/* The device gets a share of the work as soon as that share of the input has arrived. */
TEST(wide_plans_stream_the_first_terms_through_the_whole_output) {
    for (int64_t size = 6000; size < 20000; size += 1111) {
        struct plan *plan = wide_plan(BLASMUX_GEMM, size % 2 ? BLASMUX_S : BLASMUX_C, size);
        const struct step *first = plan->steps;
        assert_true(first->call.m == size && first->call.n == size);
        assert_in_range(first->call.k, 256, size / 4);
        assert_in_range(first->uploads_before, 1, plan->uploads.count / 4);
        discard(plan);
    }
}

TEST(wide_plans_are_made_of_large_products) {
    const blasmux_routine routines[] = {BLASMUX_GEMM, BLASMUX_GEMMTR, BLASMUX_SYRK, BLASMUX_SYR2K};
    for (int64_t size = 4000; size < 20000; size += 1111)
        for (int i = 0; i < LENGTH(routines); i++) {
            struct plan *plan = wide_plan(routines[i], BLASMUX_S, size);
            for (const struct step *step = plan->steps; step < plan->steps + plan->step_count;
                 step++) {
                assert_int_equal(step->call.routine, BLASMUX_GEMM);
                assert_true(MIN(step->call.m, step->call.n) >= 768 && step->call.k >= 512);
            }
            discard(plan);
        }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(forced_tiles_give_sound_plans),
        cmocka_unit_test(the_engines_own_tiles_give_sound_plans),
        cmocka_unit_test(columns_longer_than_a_transfer_are_cut_into_bands),
        cmocka_unit_test(offsets_pass_2_to_the_31),
        cmocka_unit_test(wide_plans_stream_the_first_terms_through_the_whole_output),
        cmocka_unit_test(wide_plans_are_made_of_large_products),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
