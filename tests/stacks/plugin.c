/* A plug-in that must be left out, for its NAME or its VERSION. It would crash if it were used. */
#include <blasmux/backend.h>

const blasmux_backend *blasmux_backend_entry(const blasmux_host *host) {
    static const blasmux_device_operations OPERATIONS;
    static const blasmux_backend BACKEND = {VERSION, NAME, .device = &OPERATIONS};
    (void)host;
    return &BACKEND;
}
