/* Gives CLBlast kernel parameters for NVIDIA's Hopper cards (H100, H200). Without an entry it uses
 * those that suit NVIDIA's cards on average, most of which are slow in double precision. */
#include "tuning.h"

enum { MAX_PARAMETERS = 16, HOPPER = 9 };

static const struct kernel_tuning {
    const char *kernel;
    const char *names[MAX_PARAMETERS];
    size_t values[PRECISION_COUNT][MAX_PARAMETERS];
} HOPPER_TUNING[] = {
    /* The best of about 90 sets timed on an H200. At 4096 x 2048 x 4096 they give 42, 19, 33 and 18
     * TFLOP/s for s, d, c and z, against 31, 12, 26 and 11 untuned. GEMMK stays 0: the other kernel
     * is wrong for oblong tiles before CLBlast 1.6.3. */
    {"Xgemm",
     {"GEMMK", "KREG", "KWG", "KWI", "MDIMA", "MDIMC", "MWG", "NDIMB", "NDIMC", "NWG", "SA", "SB",
      "STRM", "STRN", "VWM", "VWN"},
     {[BLASMUX_S] = {0, 1, 16, 16, 32, 16, 128, 16, 8, 64, 1, 1, 1, 1, 4, 4},
      [BLASMUX_D] = {0, 1, 16, 16, 32, 16, 64, 32, 8, 64, 1, 1, 1, 1, 2, 2},
      [BLASMUX_C] = {0, 1, 16, 2, 32, 16, 64, 32, 8, 64, 1, 1, 1, 1, 2, 2},
      [BLASMUX_Z] = {0, 1, 16, 2, 64, 16, 64, 32, 8, 32, 1, 1, 1, 1, 1, 1}}},
    /* The kernel for small products, which needs no padded copies. */
    {"XgemmDirect",
     {"WGD", "MDIMCD", "NDIMCD", "MDIMAD", "NDIMBD", "KWID", "VWMD", "VWND", "PADA", "PADB"},
     {[BLASMUX_S] = {32, 8, 8, 32, 32, 8, 1, 1, 1, 1},
      [BLASMUX_D] = {32, 8, 8, 32, 32, 8, 1, 1, 1, 1},
      [BLASMUX_C] = {32, 16, 8, 16, 16, 8, 1, 1, 1, 1},
      [BLASMUX_Z] = {32, 16, 8, 16, 16, 8, 1, 1, 1, 1}}},
    /* A product is small if m * n * k is below the cube of this. The larger kernel was slower at
     * 645 than the small one at 512, and much faster at 1290; the values lie between. */
    {"GemmRoutine", {"XGEMM_MIN_INDIRECT_SIZE"}, {{1024}, {896}, {1024}, {768}}},
    {"Pad",
     {"PAD_DIMX", "PAD_DIMY", "PAD_WPTX", "PAD_WPTY"},
     {{64, 4, 1, 4}, {32, 8, 2, 4}, {32, 8, 2, 4}, {32, 8, 1, 2}}},
    {"Padtranspose",
     {"PADTRA_PAD", "PADTRA_TILE", "PADTRA_WPT"},
     {{1, 16, 4}, {1, 16, 2}, {1, 16, 2}, {1, 16, 2}}},
};

/* A refusal only leaves CLBlast with its own parameters. */
static void override(cl_device_id id, struct kernel_tuning tuning) {
    static const CLBlastPrecision PRECISIONS[PRECISION_COUNT] = {
        CLBlastPrecisionSingle, CLBlastPrecisionDouble, CLBlastPrecisionComplexSingle,
        CLBlastPrecisionComplexDouble};
    size_t count = 0;
    while (count < MAX_PARAMETERS && tuning.names[count])
        count++;
    for (int i = 0; i < PRECISION_COUNT; i++)
        clblast.OverrideParameters(id, tuning.kernel, PRECISIONS[i], count, tuning.names,
                                   tuning.values[i]);
}

void tune_device(cl_device_id id) {
    cl_uint generation = 0; /* other vendors refuse the question */
    cl.GetDeviceInfo(id, CL_DEVICE_COMPUTE_CAPABILITY_MAJOR_NV, sizeof generation, &generation,
                     NULL);
    if (generation != HOPPER)
        return;
    lock_clblast();
    for (size_t i = 0; i < sizeof HOPPER_TUNING / sizeof *HOPPER_TUNING; i++)
        override(id, HOPPER_TUNING[i]);
    unlock_clblast();
}
