/* cmocka, with the headers that it needs first. */
#ifndef SUPPORT_TEST_H
#define SUPPORT_TEST_H

#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>

#define LENGTH(array) ((int)(sizeof(array) / sizeof *(array)))

/* Begins the definition of a test that has no use for cmocka's state. */
#define TEST(name) static void name(void **state __attribute__((unused)))

enum { EXIT_SKIPPED = 77 };

#endif
