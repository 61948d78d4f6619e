/* Stores made-up profiles and prints the test device's file name. That device takes 60% of a slow
 * CPU's time in double precision, twice that CPU's in single, and 10 ms to start. Other back ends
 * get no device, so that a real GPU cannot interfere. */
#include "profile/store.h"
#include "select/cost.h"

#include <err.h>
#include <stdlib.h>
#include <string.h>

static struct rates invented_rates(void) {
    struct rates rates = BUILT_IN_RATES;
    rates.start = 10e-3;
    rates.device.habits[GEMM].flop = 1;
    for (blasmux_precision precision = BLASMUX_S; precision <= BLASMUX_Z; precision++) {
        rates.cpu.flop[precision] = 1e-9;
        rates.device.flop[precision] = blasmux_is_double(precision) ? 0.65e-9 : 2e-9;
    }
    return rates;
}

int main(void) {
    static const struct profile ABSENT = {.problem = "is not part of this test"};
    static struct profile present = {
        .count = 1,
        .devices = {{{"Test device 0", "", BLASMUX_DEVICE_GPU, true, 1 << 30, 1 << 30}, MEASURED}}};
    present.devices[0].rates = invented_rates();
    const struct backend *backends[BLASMUX_MAX_BACKENDS];
    for (int i = 0, count = registry_rank_devices(backends); i < count; i++) {
        bool is_test_device = strcmp(backends[i]->table->name, "testdevice") == 0;
        char path[BLASMUX_TEXT_SIZE];
        store_path(backends[i], path);
        if (store_write(path, is_test_device ? &present : &ABSENT) != BLASMUX_OK)
            errx(EXIT_FAILURE, "%s", blasmux_error_message());
        if (is_test_device)
            fputs(path, stdout);
    }
    return EXIT_SUCCESS;
}
