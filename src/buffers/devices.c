/* Lists, chooses and opens devices for the program. */
#include "buffers/cpu_device.h"
#include "buffers/objects.h"
#include "registry/lifetime.h"
#include "registry/settings.h"
#include "report/message.h"
#include "select/station.h"

static bool serves_buffers(const struct backend *backend) {
    return backend->table->device && backend->table->device->resident;
}

static void add_entry(blasmux_device_entry *entries, int capacity, int *count,
                      blasmux_device_entry entry) {
    if (*count < capacity)
        entries[*count] = entry;
    ++*count;
}

blasmux_status blasmux_device_list(blasmux_device_entry *entries, int capacity, int *count) {
    if (!count || (!entries && capacity > 0))
        return refuse_null(__func__, count ? "entries" : "count");
    struct device *cpu = NULL;
    blasmux_status status = cpu_device(&cpu);
    if (status != BLASMUX_OK)
        return status;
    *count = 0;
    blasmux_reason reason;
    const struct backend *ranked[BLASMUX_MAX_BACKENDS];
    for (int i = 0, total = registry_rank_devices(ranked); i < total; i++) {
        const struct backend *backend = ranked[i];
        if (!serves_buffers(backend) || !lifetime_allows_devices(&reason))
            continue;
        station_claim(backend, true);
        const struct profile *profile = station_learn(backend, current_wish(true), LISTED);
        station_release(backend);
        for (int index = 0; profile && !*profile->problem && index < profile->count; index++)
            add_entry(
                entries, capacity, count,
                (blasmux_device_entry){backend->table->name, index, profile->devices[index].info});
    }
    add_entry(entries, capacity, count,
              (blasmux_device_entry){cpu->backend->table->name, 0, cpu->info});
    return BLASMUX_OK;
}

static blasmux_status open_device(const struct backend *backend, struct wish wish,
                                  blasmux_device **opened) {
    struct device *device = NULL;
    blasmux_reason reason = BLASMUX_REASON_NAMED;
    blasmux_status status = BLASMUX_OK;
    if (!backend->table->device)
        status = cpu_device(&device);
    else if (!serves_buffers(backend))
        status = fail(BLASMUX_UNAVAILABLE, "%s serves the plain BLAS only", backend->table->name);
    else if (!(device = station_device(backend, wish, &reason)))
        status = fail(reason == BLASMUX_REASON_FAILED ? BLASMUX_DEVICE_FAILED : BLASMUX_UNAVAILABLE,
                      "%s is unusable: %s", backend->table->name, blasmux_error_message());
    if (status == BLASMUX_OK)
        *opened = (blasmux_device *)device;
    return status;
}

blasmux_status blasmux_device_open(const char *name, int index, blasmux_device **device) {
    if (!name || !device)
        return refuse_null(__func__, name ? "device" : "backend");
    int number = -1;
    blasmux_status status = settings_find_backend(name, &number);
    if (status != BLASMUX_OK)
        return status;
    if (index < -1 || index >= (number < 0                            ? 0
                                : !registry_at(number)->table->device ? 1
                                                                      : BLASMUX_MAX_DEVICES))
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: index is %d, and '%s' has no such device",
                    __func__, index, name);
    if (number < 0)
        return blasmux_device_best(device);
    const struct backend *backend = registry_at(number);
    struct wish wish = current_wish(true);
    wish.device = index >= 0 ? index : wish.device;
    status = open_device(backend, wish, device);
    const struct profile *profile = backend->table->device ? station_profile(backend) : NULL;
    if (status != BLASMUX_OK && profile && profile->count > 0 && index >= profile->count)
        return fail(BLASMUX_INVALID_ARGUMENT, "%s: index is %d, but the devices of %s are 0 to %d",
                    __func__, index, backend->table->name, profile->count - 1);
    return status;
}

blasmux_status blasmux_device_best(blasmux_device **device) {
    if (!device)
        return refuse_null(__func__, "device");
    registry_start();
    blasmux_status status = require_named_backend();
    int named = named_backend();
    if (status != BLASMUX_OK)
        return status;
    if (named >= 0) {
        status = open_device(registry_at(named), current_wish(true), device);
        if (status == BLASMUX_OK || settings.strict)
            return status;
        warn_of_fallback(registry_at(named));
    }
    const struct backend *ranked[BLASMUX_MAX_BACKENDS];
    for (int i = 0, total = named < 0 ? registry_rank_devices(ranked) : 0; i < total; i++)
        if (open_device(ranked[i], current_wish(false), device) == BLASMUX_OK)
            return BLASMUX_OK;
    return cpu_device((struct device **)device);
}

blasmux_status blasmux_device_describe(const blasmux_device *handle, blasmux_device_entry *entry) {
    const struct device *device = device_from(handle);
    if (!device || !entry)
        return refuse_null(__func__, device ? "entry" : "device");
    *entry = (blasmux_device_entry){device->backend->table->name, device->index, device->info};
    return BLASMUX_OK;
}
