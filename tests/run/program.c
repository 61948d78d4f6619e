/* A program for `blasmux run`, which makes two products of the order given. */
#include "run/fake.h"

#include <stdlib.h>
#include <unistd.h>

/* Like a worker of Python's multiprocessing, it ends without running exit handlers. */
int main(int count, char **arguments) {
    _exit(count == 2 && multiply_twice((int)strtol(arguments[1], NULL, 10)) == 2 ? EXIT_SUCCESS
                                                                                 : EXIT_FAILURE);
}
