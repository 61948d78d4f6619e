/* Each thread's error message lives on the heap, since fast thread-local room is scarce. */
#include "report/message.h"

#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

static pthread_key_t message_key;
static pthread_once_t key_once = PTHREAD_ONCE_INIT;

static void create_key(void) {
    pthread_key_create(&message_key, free);
}

static char *own_message(void) {
    pthread_once(&key_once, create_key);
    return pthread_getspecific(message_key);
}

const char *blasmux_error_message(void) {
    const char *message = own_message();
    return message ? message : "";
}

blasmux_status fail(blasmux_status status, const char *format, ...) {
    char *message = NULL;
    va_list arguments;
    va_start(arguments, format);
    if (vasprintf(&message, format, arguments) < 0)
        message = NULL;
    va_end(arguments);
    free(own_message());
    pthread_setspecific(message_key, message);
    return status;
}

void say(const char *format, ...) {
    char line[2 * BLASMUX_TEXT_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(line, sizeof line, format, arguments);
    va_end(arguments);
    fprintf(stderr, "blasmux: %s\n", line);
}

void exit_with_message(void) {
    static atomic_flag is_ending = ATOMIC_FLAG_INIT;
    /* A second caller is an exit handler, or a thread that the first may be waiting for. */
    if (atomic_flag_test_and_set(&is_ending)) {
        sleep(1);
        fflush(NULL);
        _exit(EXIT_FAILURE);
    }
    say("%s", blasmux_error_message());
    exit(EXIT_FAILURE);
}
