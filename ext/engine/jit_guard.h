/* The JIT compiles while a script runs, when our classes cannot be hidden from it, and it binds code to them. That code
 * must go if a `composer update` makes the application stand aside while opcache lives on. */
#ifndef VOLTAIC_ENGINE_JIT_GUARD_H
#define VOLTAIC_ENGINE_JIT_GUARD_H

#include "ext/compat.h"

/* Notes whether we run in place of the library at PATH. If we did and no longer do, it discards the JIT's code. */
void vt_jit_guard_note(zend_string *path, bool is_native);

void vt_jit_guard_startup(void);
void vt_jit_guard_activate(void);
void vt_jit_guard_shutdown(void);

#endif
