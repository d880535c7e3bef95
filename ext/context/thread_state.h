/* A worker thread's own environment, locale and umask, in place of those that it would share with the application. */
#ifndef VOLTAIC_CONTEXT_THREAD_STATE_H
#define VOLTAIC_CONTEXT_THREAD_STATE_H

#include "ext/compat.h"

#define VT_LOCALE_CATEGORIES 6

/* Those that PHP has constants for. */
extern const struct vt_locale_category {
    int number, mask;
    const char *name;
} vt_locale_categories[VT_LOCALE_CATEGORIES];

/* The environment of a worker thread: name => value, owned by this variable alone. NULL on any other thread. */
extern TSRM_TLS zend_array *vt_thread_variables;

/* A new array of the process's environment, whose keys are all strings. */
zend_array *vt_process_variables(void);

/* A new array whose keys are the names that two environments disagree on. */
zend_array *vt_variables_differing(zend_array *left, zend_array *right);

/* On a worker thread, once its request has started. */
void vt_thread_state_begin(void);

/* True on a worker thread whose kernel would not give it a umask of its own, as under Docker's default profile. */
bool vt_thread_shares_umask(void);

/* putenv() and setlocale() for a worker thread. */
void vt_thread_putenv(INTERNAL_FUNCTION_PARAMETERS);
void vt_thread_setlocale(INTERNAL_FUNCTION_PARAMETERS);

void vt_thread_state_wrap_builtins(void);
void vt_thread_state_deactivate(void);

#endif
