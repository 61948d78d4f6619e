/* The kernels that CLBlast lacks. IS_DOUBLE and IS_COMPLEX choose the precision.
 *
 * A matrix is a buffer and a view: (offset, step between rows, step between columns). The host
 * turns the view so that every triangle is a lower one. All kernels take the same arguments. */

#if IS_DOUBLE
#pragma OPENCL EXTENSION cl_khr_fp64 : enable
typedef double real;
typedef double2 pair;
#else
typedef float real;
typedef float2 pair;
#endif

#if IS_COMPLEX
typedef pair element;
#define ONE ((pair)(1, 0))

element conjugate(element value) {
    return (pair)(value.x, -value.y);
}

element real_part(element value) {
    return (pair)(value.x, 0);
}

element times(element left, element right) {
    return (pair)(left.x * right.x - left.y * right.y, left.x * right.y + left.y * right.x);
}

/* A real factor must not turn an infinity into NaN by way of its imaginary zero. */
element scaled(element factor, element value) {
    return factor.y == 0 ? factor.x * value : times(factor, value);
}

/* Smith's method, which never squares the divisor. */
element divided(element value, element divisor) {
    if (fabs(divisor.x) < fabs(divisor.y)) {
        value = (pair)(value.y, -value.x);
        divisor = (pair)(divisor.y, -divisor.x);
    }
    if (divisor.y == 0)
        return value / divisor.x;
    real ratio = divisor.y / divisor.x;
    return times(value, (pair)(1, -ratio)) / (divisor.x + divisor.y * ratio);
}
#else
typedef real element;
#define ONE ((real)1)
#define conjugate(value) (value)
#define real_part(value) (value)
#define times(left, right) ((left) * (right))
#define scaled(factor, value) ((factor) * (value))
#define divided(value, divisor) ((value) / (divisor))
#endif

#define ZERO ((element)0)
#define KERNEL(name)                                                                               \
    kernel __attribute__((reqd_work_group_size(GROUP_SIZE, 1, 1))) void name(                      \
        int rows, int columns, int options, element scalar, global const element *source,          \
        int4 from, global element *target, int4 to)

int at(int4 view, int row, int column) {
    return view.x + row * view.y + column * view.z;
}

element conjugate_if(int options, element value) {
    return options & CONJUGATED ? conjugate(value) : value;
}

/* This work item's (row, column), counted along the shorter step so that neighbouring items write
 * neighbouring elements. One of the two is out of range for an item that has no element. */
int2 position(int rows, int columns, int4 view) {
    int index = get_global_id(0);
    return abs(view.y) <= abs(view.z) ? (int2)(index % rows, index / rows)
                                      : (int2)(index / columns, index % columns);
}

/* An element of the full matrix that a lower triangle stands for. */
element implied(global const element *source, int4 from, int options, int row, int column) {
    if (row < column)
        return options & MIRRORED ? conjugate_if(options, source[at(from, column, row)]) : ZERO;
    if (row == column && (options & UNIT_DIAGONAL))
        return ONE;
    element value = source[at(from, row, column)];
    return row == column && (options & REAL_DIAGONAL) ? real_part(value) : value;
}

KERNEL(clear_vector) {
    if (get_global_id(0) < rows)
        target[at(to, get_global_id(0), 0)] = ZERO;
}

/* target = the full matrix that the triangle of source stands for */
KERNEL(expand_triangle) {
    int2 own = position(rows, columns, to);
    if (own.x < rows && own.y < columns)
        target[at(to, own.x, own.y)] = implied(source, from, options, own.x, own.y);
}

/* target = source [+ its mirror image] + scalar * target, which is not read if scalar is 0 */
KERNEL(merge_product) {
    int2 own = position(rows, columns, to);
    int row = own.x, column = own.y;
    if (row >= rows || column >= columns || (row < column && (options & TRIANGULAR)))
        return;
    bool is_real = row == column && (options & REAL_DIAGONAL);
    element sum = source[at(from, row, column)];
    if (options & MIRRORED)
        sum += conjugate_if(options, source[at(from, column, row)]);
    if (any((pair)scalar != 0)) {
        element old = target[at(to, row, column)];
        sum += scaled(scalar, is_real ? real_part(old) : old);
    }
    target[at(to, row, column)] = is_real ? real_part(sum) : sum;
}

/* ---- Forward substitution -------------------------------------------------------------------- */

/* The unknowns that a work item holds in registers, and the edge of a tile in local memory. */
#define TILE 16

/* The whole group fetches a tile. Beyond its order, the triangle goes on as the identity. */
void load_tile(local element *tile, global const element *source, int4 from, int options, int order,
               int top, int left) {
    barrier(CLK_LOCAL_MEM_FENCE);
    for (int first = 0; first < TILE * TILE; first += GROUP_SIZE) {
        int index = first + get_local_id(0);
        int row = top + index % TILE, column = left + index / TILE;
        element beyond = row == column ? ONE : ZERO;
        tile[index] = row < order
                          ? conjugate_if(options, implied(source, from, options, row, column))
                          : beyond;
    }
    barrier(CLK_LOCAL_MEM_FENCE);
}

/* target = scalar * inverse(triangle of source) * target, one column for each work item. Nothing is
 * inverted, not even the diagonal, so the solution is backward stable. */
KERNEL(solve_triangle) {
    local element tile[TILE * TILE];
    int column = get_global_id(0);
    int length = column < columns ? rows : 0; /* spare items only help to load tiles */
    for (int top = 0; top < rows; top += TILE) {
        element x[TILE];
#pragma unroll
        for (int i = 0; i < TILE; i++)
            x[i] = top + i < length ? scaled(scalar, target[at(to, top + i, column)]) : ZERO;

        for (int left = 0; left < top; left += TILE) {
            load_tile(tile, source, from, options, rows, top, left);
#pragma unroll 4
            for (int j = 0; j < TILE; j++) {
                element known = length ? target[at(to, left + j, column)] : ZERO;
#pragma unroll
                for (int i = 0; i < TILE; i++)
                    x[i] -= times(tile[j * TILE + i], known);
            }
        }

        load_tile(tile, source, from, options, rows, top, top);
#pragma unroll
        for (int j = 0; j < TILE; j++) {
            x[j] = divided(x[j], tile[j * TILE + j]);
            if (top + j < length)
                target[at(to, top + j, column)] = x[j];
#pragma unroll
            for (int i = j + 1; i < TILE; i++)
                x[i] -= times(tile[j * TILE + i], x[j]);
        }
    }
}
