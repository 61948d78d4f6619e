/* A progress bar on standard error, drawn only if that is a terminal. */
#ifndef CLI_PROGRESS_H
#define CLI_PROGRESS_H

void progress_show(double fraction_done, const char *label);

/* Call it before printing anything else. */
void progress_clear(void);

#endif
