/* What opcache's settings say about the JIT. */
#ifndef VOLTAIC_ENGINE_JIT_SETTINGS_H
#define VOLTAIC_ENGINE_JIT_SETTINGS_H

#include "ext/compat.h"

/* Whether it compiles code now. */
bool vt_jit_is_on(void);

/* Whether running code may have been compiled by it. Unless it is disabled, ini_set() can switch it on and off. */
bool vt_may_have_jit(void);

#endif
