/* Transposing in registers. */
#ifndef SMALL_TRANSPOSE_H
#define SMALL_TRANSPOSE_H

#include "lanes.h"

/* The elements in 16 bytes, within which shuffles are quickest. */
enum { GROUP = 16 / sizeof(real) / PARTS };

/* In each group, interleaves the elements of the first halves, or of the second halves. */
ALWAYS_INLINE vector zip(vector first, vector second, lane_integer half) {
    integers element = lane_numbers() / PARTS, place = element % GROUP;
    integers source = element - place + place / 2 + half * (GROUP / 2);
    return shuffle(first, second, place % 2 * LANES + source * PARTS + lane_numbers() % PARTS);
}

/* Of runs of `span` elements, interleaves the even ones, or the odd ones. */
ALWAYS_INLINE vector weave(vector first, vector second, lane_integer span, lane_integer odd) {
    lane_integer run = span * PARTS;
    integers is_second = (integers)((lane_numbers() & run) != 0);
    return shuffle(first, second, (is_second & LANES) + (lane_numbers() & ~run) + odd * run);
}

ALWAYS_INLINE void transpose_groups(vector *group) {
    UNROLLED
    for (int span = 1; span < GROUP; span *= 2) {
        vector zipped[GROUP];
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            zipped[i] = zip(group[i / 2], group[i / 2 + GROUP / 2], i % 2);
        UNROLLED
        for (int i = 0; i < GROUP; i++)
            group[i] = zipped[i];
    }
}

/* Turns `given` vectors of `wanted` elements into `wanted` vectors of `given` elements, with zeros
 * beyond them on both sides. Both numbers are GROUP times a power of two. */
ALWAYS_INLINE void transpose(vector square[WIDTH], int given, int wanted) {
    int edge = given > wanted ? given : wanted;
    UNROLLED
    for (int i = 0; i < given; i += GROUP)
        transpose_groups(square + i);
    UNROLLED
    for (int i = given; i < edge; i++)
        square[i] = (vector){0};
    UNROLLED
    for (int span = GROUP; span < edge; span *= 2) {
        UNROLLED
        for (int pair = 0; pair < edge / 2; pair++) {
            int i = pair + pair / span * span;
            vector first = square[i], second = square[i + span];
            square[i] = weave(first, second, span, 0);
            square[i + span] = weave(first, second, span, 1);
        }
    }
}

/* Runs `function` with the least number that `transpose` takes for `size` as its last argument. */
#define WITH_EDGE(size, function, ...)                                                             \
    ((int)GROUP < WIDTH && (size) <= GROUP      ? function(__VA_ARGS__, GROUP)                     \
     : 2 * GROUP < WIDTH && (size) <= 2 * GROUP ? function(__VA_ARGS__, at_most(2 * GROUP, WIDTH)) \
                                                : function(__VA_ARGS__, WIDTH))

#endif
