/* Every hook into the engine: built-in functions, the compiler and interrupts. All are undone at shutdown. */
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

/* The same for each syntax tree that is about to be compiled. */
zend_ast_process_t vt_syntax_tree_hook(zend_ast_process_t handler);

typedef zend_op_array *(*vt_include_handler)(zend_file_handle *file, int type);
typedef zend_op_array *(*vt_eval_handler)(zend_string *source, const char *name, zend_compile_position position);

/* At startup. HANDLER runs outside opcache, so for cached files too. Each returns the handler that it must call. */
vt_include_handler vt_include_hook(vt_include_handler handler);
vt_eval_handler vt_eval_hook(vt_eval_handler handler);

/* For the module entry: before any component is activated, and after all have shut down. */
void vt_hooks_activate(void);
void vt_hooks_shutdown(void);

#endif
