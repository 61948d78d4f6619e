/* Writes a tile of a level-3 call as gemm calls and one call of the same routine on the diagonal.
 */
#include "call/split.h"

struct splitter {
    const blasmux_call *call;
    call_visitor *visit;
    void *context;
};

/* One factor of a product: a stored matrix and how to read it. */
struct factor {
    blasmux_operand matrix;
    char transpose;
};

/* The factor from (row, column) on, counted after the transposition. */
static struct factor factor_at(blasmux_operand matrix, char transpose, int64_t row,
                               int64_t column) {
    return (struct factor){
        corner_at(matrix, pick(transpose, row, column), pick(transpose, column, row)), transpose};
}

static char adjoint_letter(const blasmux_call *call) {
    return has_trait(call, HERMITIAN) ? 'C' : 'T';
}

/* output[tile] = alpha * left[rows, depth] * right[depth, columns] + beta * output[tile] */
static void visit_gemm(const struct splitter *splitter, struct tile tile, blasmux_scalar alpha,
                       struct factor left, struct factor right, blasmux_scalar beta) {
    const blasmux_call *call = splitter->call;
    blasmux_call gemm = {
        .routine = BLASMUX_GEMM,
        .precision = call->precision,
        .layout = 'C',
        .transa = left.transpose,
        .transb = right.transpose,
        .m = length_of(tile.rows),
        .n = length_of(tile.columns),
        .k = length_of(tile.depth),
        .alpha = alpha,
        .beta = beta,
        .allows_split_math = call->allows_split_math,
        .a = factor_at(left.matrix, left.transpose, tile.rows.begin, tile.depth.begin).matrix,
        .b = factor_at(right.matrix, right.transpose, tile.depth.begin, tile.columns.begin).matrix,
        .c = corner_at(operand_of(call, output_of(call)), tile.rows.begin, tile.columns.begin),
    };
    if (gemm.m > 0 && gemm.n > 0 && gemm.k > 0)
        splitter->visit(&gemm, splitter->context);
}

static blasmux_scalar beta_for(const blasmux_call *call, struct tile tile) {
    return tile.depth.begin == 0 ? call->beta : ONE;
}

/* A tile of gemm, or one that lies wholly inside the triangle of gemmtr, syrk and their kin. */
static void visit_rectangle(const struct splitter *splitter, struct tile tile) {
    const blasmux_call *call = splitter->call;
    blasmux_scalar beta = beta_for(call, tile);
    struct factor a = {call->a, call->transa};
    if (!has_trait(call, RANK_UPDATE)) {
        visit_gemm(splitter, tile, call->alpha, a, (struct factor){call->b, call->transb}, beta);
        return;
    }
    char opposite = (char)(call->transa == 'N' ? adjoint_letter(call) : 'N');
    struct factor a_across = {call->a, opposite};
    if (call->routine == BLASMUX_SYRK || call->routine == BLASMUX_HERK) {
        visit_gemm(splitter, tile, call->alpha, a, a_across, beta);
        return;
    }
    visit_gemm(splitter, tile, call->alpha, a, (struct factor){call->b, opposite}, beta);
    visit_gemm(splitter, tile, has_trait(call, HERMITIAN) ? conjugate_of(call->alpha) : call->alpha,
               (struct factor){call->b, call->transa}, a_across, ONE);
}

static void split_triangular_output(const struct splitter *splitter, struct tile tile) {
    const blasmux_call *call = splitter->call;
    bool is_lower = call->uplo == 'L';
    struct range diagonal = overlap_of(tile.rows, tile.columns);
    if (length_of(diagonal) == 0) {
        if (is_lower == (tile.rows.begin > tile.columns.begin))
            visit_rectangle(splitter, tile);
        return;
    }
    int64_t first = diagonal.begin, term = tile.depth.begin;
    blasmux_call square = *call;
    square.n = length_of(diagonal);
    square.k = length_of(tile.depth);
    square.beta = beta_for(call, tile);
    square.a = factor_at(call->a, call->transa, first, term).matrix;
    square.b = has_trait(call, RANK_UPDATE) ? factor_at(call->b, call->transa, first, term).matrix
                                            : factor_at(call->b, call->transb, term, first).matrix;
    square.c = corner_at(call->c, first, first);
    splitter->visit(&square, splitter->context);

    struct tile beside = tile, beyond = tile;
    beside.rows = diagonal;
    if (is_lower) {
        beside.columns.end = diagonal.begin;
        beyond.rows.begin = diagonal.end;
    } else {
        beside.columns.begin = diagonal.end;
        beyond.rows.end = diagonal.begin;
    }
    visit_rectangle(splitter, beside);
    visit_rectangle(splitter, beyond);
}

/* ---- Routines whose A is a triangle on one side ---------------------------------------------- */

static struct range along_triangle(const blasmux_call *call, struct tile tile) {
    return call->side == 'L' ? tile.rows : tile.columns;
}

/* The same routine on the tile, with the diagonal block of A that faces it. */
static void visit_diagonal(const struct splitter *splitter, struct tile tile, blasmux_scalar alpha,
                           blasmux_scalar beta) {
    blasmux_call part = *splitter->call;
    int64_t first = along_triangle(&part, tile).begin;
    part.m = length_of(tile.rows);
    part.n = length_of(tile.columns);
    part.alpha = alpha;
    part.beta = beta;
    part.a = corner_at(part.a, first, first);
    part.b = corner_at(part.b, tile.rows.begin, tile.columns.begin);
    part.c = corner_at(part.c, tile.rows.begin, tile.columns.begin);
    splitter->visit(&part, splitter->context);
}

/* The terms before or after the diagonal block, with A read as `transpose` says. */
static struct tile off_diagonal(const blasmux_call *call, struct tile tile, bool is_before) {
    struct range own = along_triangle(call, tile);
    if (is_before)
        tile.depth.end = own.begin;
    else
        tile.depth.begin = own.end;
    return tile;
}

static void visit_off_diagonal(const struct splitter *splitter, struct tile tile, char transpose,
                               blasmux_scalar alpha, blasmux_scalar beta) {
    const blasmux_call *call = splitter->call;
    struct factor a = {call->a, transpose}, b = {call->b, 'N'};
    if (call->side == 'L')
        visit_gemm(splitter, tile, alpha, a, b, beta);
    else
        visit_gemm(splitter, tile, alpha, b, a, beta);
}

/* Whether the stored triangle, read as the call says, holds the terms before the diagonal. */
static bool holds_earlier_terms(const blasmux_call *call) {
    return ((call->uplo == 'L') != is_transposed(call->transa)) == (call->side == 'L');
}

/* The part of a tile that faces a stretch of the triangle. */
static struct tile part_facing(const blasmux_call *call, struct tile tile, struct range along) {
    struct range *own = call->side == 'L' ? &tile.rows : &tile.columns;
    *own = overlap_of(*own, along);
    return tile;
}

static void visit_symmetric_block(const struct splitter *splitter, struct tile tile, bool is_before,
                                  blasmux_scalar beta) {
    const blasmux_call *call = splitter->call;
    char transpose = (char)(is_before == holds_earlier_terms(call) ? 'N' : adjoint_letter(call));
    visit_off_diagonal(splitter, tile, transpose, call->alpha, beta);
}

/* Only the part that faces its own terms meets the diagonal. */
static void split_symmetric(const struct splitter *splitter, struct tile tile) {
    const blasmux_call *call = splitter->call;
    blasmux_scalar beta = beta_for(call, tile);
    struct tile facing = part_facing(call, tile, tile.depth);
    if (length_of(along_triangle(call, facing)) > 0) {
        bool stored_before = holds_earlier_terms(call);
        visit_diagonal(splitter, facing, call->alpha, beta);
        visit_symmetric_block(splitter, off_diagonal(call, facing, stored_before), stored_before,
                              ONE);
        visit_symmetric_block(splitter, off_diagonal(call, facing, !stored_before), !stored_before,
                              ONE);
    }
    visit_symmetric_block(splitter, part_facing(call, tile, (struct range){0, tile.depth.begin}),
                          false, beta);
    visit_symmetric_block(splitter,
                          part_facing(call, tile, (struct range){tile.depth.end, depth_of(call)}),
                          true, beta);
}

static void split_in_place(const struct splitter *splitter, struct tile tile) {
    const blasmux_call *call = splitter->call;
    struct tile others = off_diagonal(call, tile, holds_earlier_terms(call));
    if (call->routine == BLASMUX_TRMM) {
        visit_diagonal(splitter, tile, call->alpha, call->beta);
        visit_off_diagonal(splitter, others, call->transa, call->alpha, ONE);
    } else {
        visit_off_diagonal(splitter, others, call->transa, (blasmux_scalar){-1, 0}, call->alpha);
        visit_diagonal(splitter, tile, length_of(others.depth) > 0 ? ONE : call->alpha, call->beta);
    }
}

/* trsm needs the other terms solved already; trmm needs them not yet overwritten. */
bool runs_backward(const blasmux_call *call) {
    return is_in_place(call) && holds_earlier_terms(call) == (call->routine == BLASMUX_TRMM);
}

struct tile whole_tile(const blasmux_call *call) {
    return (struct tile){{0, output_rows(call)}, {0, call->n}, {0, depth_of(call)}};
}

void split_tile(const blasmux_call *call, struct tile tile, call_visitor *visit, void *context) {
    const struct splitter splitter = {call, visit, context};
    if (call->routine == BLASMUX_GEMM)
        visit_rectangle(&splitter, tile);
    else if (is_in_place(call))
        split_in_place(&splitter, tile);
    else if (call->side)
        split_symmetric(&splitter, tile);
    else
        split_triangular_output(&splitter, tile);
}

void split_rectangle(const blasmux_call *call, struct tile tile, call_visitor *visit,
                     void *context) {
    visit_rectangle(&(struct splitter){call, visit, context}, tile);
}

void split_in_two(const blasmux_call *call, enum axis axis, call_visitor *visit, void *context) {
    /* Vendor kernels are fastest on whole multiples of this many rows and columns. */
    enum { GRAIN = 32 };
    struct tile halves[] = {whole_tile(call), whole_tile(call)};
    struct range *first[] = {&halves[0].rows, &halves[0].columns, &halves[0].depth};
    struct range *second[] = {&halves[1].rows, &halves[1].columns, &halves[1].depth};
    int64_t middle = first[axis]->end / 2;
    if (middle > GRAIN)
        middle = roundup(middle, GRAIN);
    first[axis]->end = second[axis]->begin = middle;
    bool backward = runs_backward(call);
    split_tile(call, halves[backward], visit, context);
    split_tile(call, halves[!backward], visit, context);
}
