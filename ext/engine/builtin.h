/* Wrapping built-in functions by name, and calling them from C. */
#ifndef VOLTAIC_ENGINE_BUILTIN_H
#define VOLTAIC_ENGINE_BUILTIN_H

#include "ext/compat.h"

/*
 * Has WRAPPER run in place of each of NAMES that exists. The list ends with NULL, and a name may be wrapped once.
 * Call it as the first request starts: every extension has then registered its functions, and no call is compiled.
 */
void vt_builtins_wrap(const char *const *names, zif_handler wrapper);

/* From a wrapper: runs the function that it stands for. */
void vt_builtin_proceed(INTERNAL_FUNCTION_PARAMETERS);

void vt_builtins_shutdown(void);

#define VT_BUILTIN_MAX_ARGUMENTS 2

/*
 * Calls a built-in function that neither runs PHP code nor waits, unnoticed: its warnings and exceptions are dropped,
 * no interrupt is served, and an exception may be pending. Borrows the arguments. RESULT may be NULL. If the function
 * is missing, disabled or throws, returns false and makes RESULT null.
 */
bool vt_builtin_call(const char *name, const zval *arguments, uint32_t count, zval *result);

/* Between the two, warnings and exceptions are dropped and error_get_last() stays as it is. */
typedef struct vt_silence {
    int level;
    zend_error_handling_t handling;
    zval handler;
    zend_object *exception;
    zend_execute_data *frame;
    zend_error_info last_error;
    /* The running frame meanwhile. An exception thrown with no frame is fatal, and one thrown in a frame of PHP code
     * makes that frame unwind. A warning reads the function's name. */
    zend_function own_function;
    zend_execute_data own_frame;
} vt_silence;

void vt_silence_begin(vt_silence *silence);
void vt_silence_end(vt_silence *silence);

/* Exchanges what error_get_last() reports with OTHER, which owns its strings. */
void vt_last_error_exchange(zend_error_info *other);

#endif
