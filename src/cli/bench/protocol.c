/* The part of a reply that both sides build up. */
#include "cli/bench/protocol.h"

#include "platform/text.h"

#include <string.h>

void add_place(char places[BLASMUX_NAME_SIZE], const char *place) {
    if (!strstr(places, place))
        text_append(places, BLASMUX_NAME_SIZE, "%s%s", *places ? " + " : "", place);
}
