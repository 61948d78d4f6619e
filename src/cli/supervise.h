/* Runs a program so that its caller can hardly tell that something stands between them. */
#ifndef CLI_SUPERVISE_H
#define CLI_SUPERVISE_H

/* Becomes the program. If it cannot start: a message, and status 126 or 127 as in a shell. */
_Noreturn void become(char **command);

/* Runs it as a child, passes signals on to it, and returns its wait status. */
int supervise(char **command);

/* Exits with a wait status's code, or dies of its signal. */
_Noreturn void end_like(int status);

#endif
