/* Each device's list of the pinned memory that the program holds. */
#include "device/pinned.h"

#include "report/message.h"

#include <stdlib.h>

struct pinned {
    void *start;
    size_t bytes;
    int resets;
    struct pinned *next;
};

blasmux_status device_pin(struct device *device, size_t bytes, void **host) {
    struct pinned *pinned = malloc(sizeof *pinned);
    if (!pinned)
        return fail(BLASMUX_NO_MEMORY, "out of host memory");
    blasmux_status status = device->operations->allocate_pinned(device->handle, bytes, host);
    if (status != BLASMUX_OK) {
        free(pinned);
        return status;
    }
    pthread_mutex_lock(&device->pinned_list);
    *pinned = (struct pinned){*host, bytes, device->resets, device->pinned};
    device->pinned = pinned;
    pthread_mutex_unlock(&device->pinned_list);
    return BLASMUX_OK;
}

bool device_is_pinned(struct device *device, const void *host, size_t bytes) {
    bool is_pinned = false;
    pthread_mutex_lock(&device->pinned_list);
    for (const struct pinned *next = device->pinned; next && !is_pinned; next = next->next)
        is_pinned = next->resets == device->resets && (uintptr_t)host >= (uintptr_t)next->start &&
                    (uintptr_t)host + bytes <= (uintptr_t)next->start + next->bytes;
    pthread_mutex_unlock(&device->pinned_list);
    return is_pinned || (device->operations->is_pinned &&
                         device->operations->is_pinned(device->handle, host, bytes));
}

bool device_forget_pinned(struct device *device, const void *host, int *resets) {
    pthread_mutex_lock(&device->pinned_list);
    struct pinned **link = &device->pinned;
    while (*link && (*link)->start != host)
        link = &(*link)->next;
    struct pinned *found = *link;
    if (found) {
        *link = found->next;
        *resets = found->resets;
    }
    pthread_mutex_unlock(&device->pinned_list);
    bool was_found = found;
    free(found);
    return was_found;
}
