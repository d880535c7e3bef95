/* Built-in functions whose answer in a worker would pass for the caller's without being it. They throw there. */
#ifndef VOLTAIC_CONTEXT_UNAVAILABLE_H
#define VOLTAIC_CONTEXT_UNAVAILABLE_H

#include "ext/compat.h"

void vt_unavailable_wrap_builtins(void);

/* Once a worker's request has started. */
void vt_unavailable_begin(bool under_web_server);

#endif
