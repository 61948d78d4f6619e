/* A plan with transfers in one direction and no steps. */
#include "offload/staged_copy.h"

#include "offload/pipeline.h"
#include "report/message.h"

#include <stdlib.h>

static struct mirror mirror_for(const blasmux_copy *copy, enum direction direction) {
    const int64_t rows = (int64_t)(copy->width / sizeof(float)), columns = (int64_t)copy->count;
    return (struct mirror){
        .host = {.precision = BLASMUX_S,
                 .operand = {copy->host, 0, (int64_t)(copy->host_pitch / sizeof(float))},
                 .shape =
                     used_as(matrix('N', rows, columns), direction == UP ? IN : OUT, OF_PRECISION),
                 .rows = {0, rows},
                 .columns = {0, columns}},
        .offset = (int64_t)(copy->offset / sizeof(float)),
        .stride = (int64_t)(copy->pitch / sizeof(float)),
        .has_foreign_gaps = copy->pitch != copy->width,
    };
}

blasmux_status staged_copy(struct device *device, const blasmux_copy *copy,
                           enum direction direction) {
    struct mirror mirror = mirror_for(copy, direction);
    struct plan *plan = calloc(1, sizeof *plan);
    struct engine *engine = NULL;
    blasmux_status status = plan && plan_copy(plan, &mirror, direction == UP)
                                ? engine_lock(device, &engine)
                                : fail(BLASMUX_NO_MEMORY, "out of host memory");
    if (status == BLASMUX_OK) {
        size_t written = 0;
        status = pipeline_run(engine, plan, copy->memory, copy_threads(), &written);
        engine_unlock(engine);
    }
    if (plan)
        plan_free(plan);
    free(plan);
    return status;
}
