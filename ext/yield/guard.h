/* Wrapping the built-in functions and methods that may block.
 *
 * That is done as PHP starts, since subclasses, opcache and the JIT all copy handlers. Until the guards are activated
 * they only pass the call on. */
#ifndef VOLTAIC_YIELD_GUARD_H
#define VOLTAIC_YIELD_GUARD_H

#include "ext/yield/blocking_call.h"
#include "ext/yield/extensions.h"

typedef struct vt_guard vt_guard;

/* Decides about a call while the guards are active. It ends in vt_guard_run(), in vt_guard_skip(), or in throwing. */
typedef void (*vt_guard_handler)(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS);

struct vt_guard {
    const vt_call_kind *kind;
    unsigned flags;
    vt_guard_handler handler;                   /* NULL stands for vt_guard_run(). */
    bool (*may_wait)(zend_execute_data *frame); /* Optional. A call for which it is false runs unguarded. */
    zif_handler original;
};

/* Runs the stock function as a blocking call. */
void vt_guard_run(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS);

/* Runs it as if it had no guard. */
void vt_guard_skip(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS);

/* At startup. Each guards what exists and has no guard yet, so particular names come first. NAMES are in lower case
 * and separated by spaces. NULL stands for all the methods. CLASS may be NULL, and includes its built-in subclasses. */
void vt_guard_functions(const char *names, vt_guard guard);
void vt_guard_methods(const zend_class_entry *class, const char *names, vt_guard guard);

/* The same for the functions of the extension MODULE whose names start with PREFIX. */
void vt_guard_module(const char *module, const char *prefix, vt_guard guard);

/* For a function that an extension makes and frees at run time, which engine/hooks.h could not restore. */
void vt_guard_function(zend_function *function, vt_guard guard);

/* For the rest of this thread's request. */
void vt_guards_activate(void);

/* For the rest of this thread's request, OBSERVER gets each guarded call before it runs. It must run no PHP code. */
void vt_guards_observe(void (*observer)(zend_execute_data *call));

/* Redirects the waits, unless this process has done so. It needs a request. */
void vt_guards_prepare(void);

/* Returns false if the engine has no room for our data in its functions. PREPARE runs once in the process, in a
 * request, before the first guarded call. */
bool vt_call_guards_startup(void (*prepare)(void));
void vt_guards_deactivate(void);
void vt_guards_shutdown(void);

#endif
