/* The program's own kernels, in the device's language and as C functions. */
#include "fixture.h"

#include <stdlib.h>
#include <string.h>

enum { CELLS = 1024, STEP = 7 };

/* Adds STEP * factor + 1 + its own index to each cell of a box. */
#define BODY                                                                                       \
    "int i = x + width * (y + height * z);\n"                                                      \
    "if (x < width && y < height && z < depth) out[i] = in[i] + STEP * factor + ONE + i; }\n"
#define SCALARS "int factor, int width, int height, int depth) {\n"

static const char OPENCL[] =
    "__kernel void add(__global const int *in, __global int *out, " SCALARS
    "int x = get_global_id(0), y = get_global_id(1), z = get_global_id(2);\n" BODY;
static const char CUDA[] = "#define AT(v) (blockIdx.v * blockDim.v + threadIdx.v)\n"
                           "__global__ void add(const int *in, int *out, " SCALARS
                           "int x = AT(x), y = AT(y), z = AT(z);\n" BODY;
static const char OPTIONS[] = " -DSTEP=7  -DONE=1";

enum { IN, OUT, FACTOR, WIDTH };

static int cpu_runs;

static void add_on_cpu(const int64_t size[3], void *const *arguments) {
    int *factor = arguments[FACTOR];
    for (int i = 0; i < size[0] * size[1] * size[2]; i++)
        ((int *)arguments[OUT])[i] = ((const int *)arguments[IN])[i] + STEP * *factor + 1 + i;
    *factor = -1; /* which the next run must not see */
    cpu_runs++;
}

static const blasmux_kernel_source SOURCE = {"add", OPENCL, OPTIONS, CUDA, OPTIONS, add_on_cpu};
static const int ZEROS[CELLS];

static bool has_compiler(void) {
    return is_on("clblast") || is_on("cublas");
}

static void set_box(blasmux_kernel *kernel, const int64_t size[3]) {
    for (int i = 0; i < 3; i++)
        EXPECT_OK(blasmux_kernel_set_scalar(kernel, WIDTH + i, &(int){(int)size[i]}, sizeof(int)));
}

/* Works in place on a buffer of zeros, with a factor of 2. */
struct rig {
    blasmux_kernel *kernel;
    blasmux_buffer *cells;
};

static struct rig rig_create(const blasmux_kernel_source *source, const int64_t size[3]) {
    struct rig rig = {.cells = buffer_with(the_queue(), ZEROS, sizeof ZEROS)};
    EXPECT_OK(blasmux_kernel_create(the_device(), source, &rig.kernel));
    EXPECT_OK(blasmux_kernel_set_buffer(rig.kernel, IN, rig.cells));
    EXPECT_OK(blasmux_kernel_set_buffer(rig.kernel, OUT, rig.cells));
    EXPECT_OK(blasmux_kernel_set_scalar(rig.kernel, FACTOR, &(int){2}, sizeof(int)));
    set_box(rig.kernel, size);
    return rig;
}

static void rig_destroy(struct rig rig) {
    blasmux_buffer_destroy(rig.cells);
    blasmux_kernel_destroy(rig.kernel);
}

/* Clears the cells afterwards. */
static void expect_runs(struct rig rig, const int64_t size[3], int runs) {
    int expected[CELLS] = {0};
    for (int i = 0; i < size[0] * size[1] * size[2]; i++)
        expected[i] = runs * (2 * STEP + 1 + i);
    expect_contents(the_queue(), rig.cells, expected, sizeof expected);
    EXPECT_OK(
        blasmux_upload_vector(the_queue(), sizeof(int), CELLS, ZEROS, 1, rig.cells, 0, 1, true));
}

static const int64_t BOXES[3][3] = {{1001, 1, 1}, {37, 19, 1}, {3, 2, 131}};
static const int64_t *const LINE = BOXES[0];

static void check_dimensions(const blasmux_kernel_source *source, int expected_cpu_runs) {
    static const int64_t GROUP[] = {4, 3, 2};
    struct rig rig = rig_create(source, LINE);
    cpu_runs = 0;
    for (int dimensions = 1; dimensions <= 3; dimensions++) {
        const int64_t *box = BOXES[dimensions - 1];
        set_box(rig.kernel, box);
        EXPECT_OK(blasmux_kernel_run(the_queue(), rig.kernel, dimensions, box, NULL, false));
        EXPECT_OK(blasmux_kernel_run(the_queue(), rig.kernel, dimensions, box, GROUP, true));
        expect_runs(rig, box, 2);
    }
    assert_int_equal(cpu_runs, expected_cpu_runs);
    rig_destroy(rig);
}

TEST(a_kernel_covers_1_to_3_dimensions_that_are_no_multiple_of_the_group) {
    check_dimensions(&SOURCE, has_compiler() ? 0 : 6);
}

TEST(a_c_function_stands_in_and_sees_one_buffer_twice_as_one) {
    check_dimensions(&(blasmux_kernel_source){.cpu = add_on_cpu}, 6);
}

TEST(arguments_are_taken_when_the_run_is_queued) {
    struct rig rig = rig_create(&SOURCE, LINE);
    for (int i = 0; i < 3; i++)
        EXPECT_OK(blasmux_kernel_run(the_queue(), rig.kernel, 1, LINE, NULL, false));
    EXPECT_OK(blasmux_kernel_set_scalar(rig.kernel, FACTOR, &(int){100}, sizeof(int)));
    expect_runs(rig, LINE, 3);
    rig_destroy(rig);
}

TEST(a_kernel_keeps_a_destroyed_argument_alive_and_may_be_destroyed_under_its_run) {
    struct rig rig = rig_create(&SOURCE, LINE);
    blasmux_buffer *input = buffer_with(the_queue(), ZEROS, sizeof ZEROS);
    EXPECT_OK(blasmux_kernel_set_buffer(rig.kernel, IN, input));
    EXPECT_OK(blasmux_kernel_set_buffer(rig.kernel, IN, input));
    blasmux_buffer_destroy(input);
    for (int i = 0; i < 2; i++)
        EXPECT_OK(blasmux_kernel_run(the_queue(), rig.kernel, 1, LINE, NULL, false));
    blasmux_kernel_destroy(rig.kernel);
    expect_runs(rig, LINE, 1);
    blasmux_buffer_destroy(rig.cells);
}

TEST(an_empty_range_does_nothing_and_a_profile_runs_once) {
    struct rig rig = rig_create(&SOURCE, LINE);
    double seconds = -1, outer = -1;
    for (int empty = 0; empty < 3; empty++) {
        int64_t size[] = {5, 5, 5};
        size[empty] = 0;
        EXPECT_OK(blasmux_kernel_run(the_queue(), rig.kernel, 3, size, NULL, true));
        EXPECT_OK(blasmux_kernel_profile(the_queue(), rig.kernel, 3, size, NULL, &seconds));
        assert_true(seconds >= 0);
    }
    expect_runs(rig, LINE, 0);
    EXPECT_OK(blasmux_timer_start(the_queue()));
    EXPECT_OK(blasmux_kernel_profile(the_queue(), rig.kernel, 1, LINE, NULL, &seconds));
    EXPECT_OK(blasmux_timer_stop(the_queue(), &outer));
    assert_true(seconds > 0 && seconds <= outer);
    expect_runs(rig, LINE, 1);
    rig_destroy(rig);
}

TEST(a_description_has_the_group_limits_and_the_local_memory) {
    static const blasmux_kernel_source SHARING = {
        "turn",
        "__kernel void turn(__global int *x) { __local int kept[256]; int i = get_local_id(0);\n"
        "kept[i] = x[i]; barrier(CLK_LOCAL_MEM_FENCE); x[i] = kept[255 - i]; }",
        .cuda = "extern \"C\" __global__ void turn(int *x) { __shared__ int kept[256];\n"
                "int i = threadIdx.x; kept[i] = x[i]; __syncthreads(); x[i] = kept[255 - i]; }",
        .cpu = add_on_cpu};
    blasmux_kernel *kernel = NULL;
    blasmux_kernel_info info;
    EXPECT_OK(blasmux_kernel_create(the_device(), &SHARING, &kernel));
    EXPECT_OK(blasmux_kernel_describe(kernel, &info));
    assert_in_range(info.preferred_multiple, 1, info.largest_group);
    assert_in_range(info.local_memory, has_compiler() ? 1024 : 0, has_compiler() ? 2048 : 0);
    blasmux_kernel_destroy(kernel);
}

TEST(source_that_cannot_run_is_refused_with_the_compilers_log) {
    const blasmux_kernel_source sources[] = {{"add", OPENCL, "-DONE=1", CUDA, "-DONE=1", NULL},
                                             {"absent", OPENCL, OPTIONS, CUDA, OPTIONS, NULL},
                                             {"add", OPENCL, "--odd", CUDA, "--odd", NULL}};
    const char *const words[] = {"STEP", "absent", NULL};
    blasmux_kernel *kernel = NULL;
    for (int i = 0; i < LENGTH(sources); i++)
        EXPECT_REFUSAL(blasmux_kernel_create(the_device(), &sources[i], &kernel),
                       has_compiler() ? words[i] : "cpu");
    EXPECT_REFUSAL(blasmux_kernel_create(the_device(), &(blasmux_kernel_source){0}, &kernel),
                   "cpu");
    EXPECT_REFUSAL(
        blasmux_kernel_create(the_device(), &(blasmux_kernel_source){.cuda = CUDA}, &kernel),
        "name");
    EXPECT_REFUSAL(blasmux_kernel_create(NULL, &SOURCE, &kernel), "device");
    EXPECT_REFUSAL(blasmux_kernel_create(the_device(), NULL, &kernel), "source");
    EXPECT_REFUSAL(blasmux_kernel_create(the_device(), &SOURCE, NULL), "kernel");
    assert_null(kernel);
    expect_queue_to_work(the_queue());
}

static blasmux_status run_line(blasmux_kernel *kernel) {
    return blasmux_kernel_run(the_queue(), kernel, 1, LINE, NULL, true);
}

TEST(missing_wrong_and_surplus_arguments_are_refused) {
    struct rig rig = rig_create(&SOURCE, LINE);
    blasmux_kernel *unset = NULL;
    EXPECT_OK(blasmux_kernel_create(the_device(), &SOURCE, &unset));
    EXPECT_OK(blasmux_kernel_set_buffer(unset, OUT, rig.cells));
    EXPECT_REFUSAL(run_line(unset), "argument 0");
    if (has_compiler()) {
        EXPECT_OK(blasmux_kernel_set_buffer(unset, IN, rig.cells));
        EXPECT_REFUSAL(run_line(unset), "arguments?");
        EXPECT_OK(blasmux_kernel_set_scalar(rig.kernel, FACTOR, &(int64_t){2}, sizeof(int64_t)));
        EXPECT_REFUSAL(run_line(rig.kernel), "argument 2");
        EXPECT_OK(blasmux_kernel_set_scalar(rig.kernel, FACTOR, &(int){2}, sizeof(int)));
        EXPECT_OK(blasmux_kernel_set_scalar(rig.kernel, WIDTH + 3, &(int){2}, sizeof(int)));
        EXPECT_REFUSAL(run_line(rig.kernel), "arguments?");
    }
    expect_runs(rig, LINE, 0);
    blasmux_kernel_destroy(unset);
    rig_destroy(rig);
}

TEST(bad_settings_and_ranges_are_refused_by_name) {
    struct rig rig = rig_create(&SOURCE, LINE);
    blasmux_kernel *kernel = rig.kernel;
    blasmux_queue *queue = the_queue(), *foreign = new_queue(other_device());
    blasmux_buffer *stranger = buffer_with(foreign, ZEROS, sizeof ZEROS);
    EXPECT_REFUSAL(blasmux_kernel_set_buffer(NULL, 0, rig.cells), "kernel");
    EXPECT_REFUSAL(blasmux_kernel_set_buffer(kernel, 0, NULL), "buffer");
    EXPECT_REFUSAL(blasmux_kernel_set_buffer(kernel, 0, stranger), "buffer");
    EXPECT_REFUSAL(blasmux_kernel_set_buffer(kernel, -1, rig.cells), "index");
    EXPECT_REFUSAL(blasmux_kernel_set_scalar(kernel, BLASMUX_MAX_KERNEL_ARGUMENTS, ZEROS, 4),
                   "index");
    EXPECT_REFUSAL(blasmux_kernel_set_scalar(kernel, 0, NULL, 4), "value");
    EXPECT_REFUSAL(blasmux_kernel_set_scalar(kernel, 0, ZEROS, 0), "size");
    EXPECT_REFUSAL(blasmux_kernel_set_scalar(kernel, 0, ZEROS, BLASMUX_MAX_SCALAR_SIZE + 1),
                   "size");
    EXPECT_REFUSAL(blasmux_kernel_describe(kernel, NULL), "info");
    EXPECT_REFUSAL(blasmux_kernel_profile(queue, kernel, 1, LINE, NULL, NULL), "seconds");
    EXPECT_REFUSAL(blasmux_kernel_run(NULL, kernel, 1, LINE, NULL, true), "queue");
    EXPECT_REFUSAL(blasmux_kernel_run(foreign, kernel, 1, LINE, NULL, true), "kernel");
    EXPECT_REFUSAL(run_line(NULL), "kernel");
    EXPECT_REFUSAL(blasmux_kernel_run(queue, kernel, 0, LINE, NULL, true), "dimensions");
    EXPECT_REFUSAL(blasmux_kernel_run(queue, kernel, 4, LINE, NULL, true), "dimensions");
    EXPECT_REFUSAL(blasmux_kernel_run(queue, kernel, 1, NULL, NULL, true), "global_size");
    static const int64_t BAD[][2] = {
        {-1, 1}, {1, INT64_MIN}, {INT64_MAX, 1}, {1LL << 32, 1LL << 32}};
    for (int i = 0; i < LENGTH(BAD); i++) {
        EXPECT_REFUSAL(blasmux_kernel_run(queue, kernel, 2, BAD[i], NULL, true), "global_size");
        EXPECT_REFUSAL(blasmux_kernel_run(queue, kernel, 2, LINE, BAD[i], true), "group_size");
    }
    EXPECT_REFUSAL(blasmux_kernel_run(queue, kernel, 2, LINE, (int64_t[]){256, 256}, true),
                   "group_size");
    EXPECT_OK(run_line(kernel));
    expect_runs(rig, LINE, 1);
    blasmux_kernel_destroy(NULL);
    blasmux_buffer_destroy(stranger);
    blasmux_queue_destroy(foreign);
    rig_destroy(rig);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_covers_1_to_3_dimensions_that_are_no_multiple_of_the_group),
        cmocka_unit_test(a_c_function_stands_in_and_sees_one_buffer_twice_as_one),
        cmocka_unit_test(arguments_are_taken_when_the_run_is_queued),
        cmocka_unit_test(
            a_kernel_keeps_a_destroyed_argument_alive_and_may_be_destroyed_under_its_run),
        cmocka_unit_test(an_empty_range_does_nothing_and_a_profile_runs_once),
        cmocka_unit_test(a_description_has_the_group_limits_and_the_local_memory),
        cmocka_unit_test(source_that_cannot_run_is_refused_with_the_compilers_log),
        cmocka_unit_test(missing_wrong_and_surplus_arguments_are_refused),
        cmocka_unit_test(bad_settings_and_ranges_are_refused_by_name),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
