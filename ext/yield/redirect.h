/* Sending the waits of PHP, its extensions and their client libraries to our stand-ins for libc's functions. */
#ifndef VOLTAIC_YIELD_REDIRECT_H
#define VOLTAIC_YIELD_REDIRECT_H

#include <stdbool.h>

/* Once in the process. */
void vt_redirect_install(void);

/* Before we are unloaded. */
void vt_redirect_remove(void);

/* Whether the waits of the extension MODULE are redirected, or can be. It changes nothing. */
bool vt_redirect_covers(const char *module);

#endif
