/* What the library says of each back end. */
#ifndef CLI_INSPECT_H
#define CLI_INSPECT_H

#include <blasmux.h>

/* Asks only once, since that starts the back end's libraries in a child process. Ends the program
 * with a message if the library cannot say. */
const blasmux_backend_info *inspect_backend(int backend);

#endif
