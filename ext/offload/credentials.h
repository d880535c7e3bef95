/* What the kernel lets this process do: its users, its groups and its root directory. */
#ifndef VOLTAIC_OFFLOAD_CREDENTIALS_H
#define VOLTAIC_OFFLOAD_CREDENTIALS_H

#include <stdbool.h>

void vt_credentials_startup(void);

void vt_credentials_remember(void);

/* Since vt_credentials_remember(). Cheap enough for every task. Never on a thread-safe PHP: threads change together. */
bool vt_credentials_changed(void);

#endif
