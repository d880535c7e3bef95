/* Calling PHP code, and handling the exceptions that come back. */
#ifndef VOLTAIC_ENGINE_CALL_H
#define VOLTAIC_ENGINE_CALL_H

#include "ext/compat.h"

/* The Z_EXTRA tag of packed arguments. Most calls have none (IS_UNDEF) or one, which need no allocation. */
enum {
    VT_ARGUMENTS_INLINE,
    VT_ARGUMENTS_ARRAY,
};

void vt_arguments_pack_array(zval *packed, zval *arguments, uint32_t count, HashTable *named);

/* Copies a variadic parameter's arguments into one zval. */
static zend_always_inline void vt_arguments_pack(zval *packed, zval *arguments, uint32_t count, HashTable *named)
{
    Z_EXTRA_P(packed) = VT_ARGUMENTS_INLINE;
    if (UNEXPECTED(named || count > 1)) {
        vt_arguments_pack_array(packed, arguments, count, named);
    } else if (count) {
        ZVAL_COPY(packed, arguments);
    } else {
        ZVAL_UNDEF(packed);
    }
}

/* Both call a Closure and hand it the caller's references to its arguments. No exception may be pending. RESULT, which
 * may be NULL, is IS_UNDEF after one. Arguments are checked as strictly as the running frame's function asks. */
void vt_call(zend_object *closure, zval *arguments, uint32_t count, zval *result);
void vt_call_packed(zend_object *closure, zval *packed, zval *result);

/* Also hands over the closure itself, so that nothing is hidden from the collector while the call waits. */
void vt_call_once(zend_object *closure, zval *packed, zval *result);

/* Calls a method that OBJECT is known to have, even while an exception is pending, as a finally block would. Borrows
 * the arguments. RESULT may be NULL. Returns false if the method threw. */
bool vt_call_method(zend_object *object, const char *name, zval *arguments, uint32_t count, zval *result);

/* True while exit() or a fiber's destruction unwinds the stack. Neither may be caught. */
static zend_always_inline bool vt_is_exiting(void)
{
    return EG(exception) && (zend_is_unwind_exit(EG(exception)) || zend_is_graceful_exit(EG(exception)));
}

/* `catch (Throwable)`: the pending exception, now the caller's, or NULL if there is none that may be caught. */
zend_object *vt_catch(void);

/* Takes over the caller's reference. */
void vt_throw(zend_object *exception);

/* A pending exception, put aside so that PHP code can run. */
typedef struct vt_stash {
    zend_object *exception;
    const zend_op *opline;
} vt_stash;

vt_stash vt_exception_stash(void);

/* An exception thrown meanwhile wins, with the stashed one as its previous. */
void vt_exception_restore(vt_stash stash);

/* Does what Exception::__construct() does. Takes over MESSAGE; PREVIOUS is borrowed and may be NULL. */
void vt_exception_init(zend_object *exception, zend_string *message, zend_long code, zend_object *previous);
zend_object *vt_exception_new(zend_class_entry *class, zend_string *message, zend_long code, zend_object *previous);

/* Sets the file and line of an exception that PHP code has not seen yet. Borrows FILE. */
void vt_exception_locate(zend_object *exception, zend_string *file, zend_long line);

/* getMessage(), owned by the caller. */
zend_string *vt_exception_message(zend_object *exception);

/* Runs a pending timeout or interrupt, as the VM does between instructions. */
void vt_poll_interrupt(void);

/* Replaces the handler of a built-in function or method. Returns the old one, or NULL if there is no such function. */
zif_handler vt_function_hook(HashTable *functions, const char *name, zif_handler handler);

/* getenv(), as PHP code sees it: owned, or NULL if the variable is unset, empty or "0". */
zend_string *vt_getenv(const char *name);

#endif
