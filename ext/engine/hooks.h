/* Every hook into the engine: built-in functions, the compiler and interrupts. */
#ifndef VOLTAIC_ENGINE_HOOKS_H
#define VOLTAIC_ENGINE_HOOKS_H

#include "ext/compat.h"

/* Runs a pending timeout or interrupt, as the VM does between instructions. */
void vt_poll_interrupt(void);

/* Replaces the handler of a built-in function or method. Returns the old one, or NULL if there is no such function. */
zif_handler vt_function_hook(HashTable *functions, const char *name, zif_handler handler);

typedef void (*vt_interrupt_handler)(zend_execute_data *frame);

/* At startup. Returns the previous handler, which HANDLER must call unless it is NULL. */
vt_interrupt_handler vt_interrupt_hook(vt_interrupt_handler handler);

#endif
