/* Formatting into arrays of fixed size, where text that does not fit is cut off. */
#ifndef PLATFORM_TEXT_H
#define PLATFORM_TEXT_H

#include "platform/compiler.h"

#include <stddef.h>

void text_append(char *text, size_t size, const char *format, ...) PRINTF_LIKE(3);

#define APPEND_TEXT(array, ...) text_append(array, sizeof(array), __VA_ARGS__)
#define SET_TEXT(array, ...) ((array)[0] = '\0', APPEND_TEXT(array, __VA_ARGS__))

#endif
