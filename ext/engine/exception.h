/* Making, catching, throwing and setting aside exceptions. */
#ifndef VOLTAIC_ENGINE_EXCEPTION_H
#define VOLTAIC_ENGINE_EXCEPTION_H

#include "ext/compat.h"

/* True while exit() or a fiber's destruction unwinds the stack. Neither may be caught. */
static zend_always_inline bool vt_is_exiting(void)
{
    return EG(exception) && (zend_is_unwind_exit(EG(exception)) || zend_is_graceful_exit(EG(exception)));
}

/* `catch (Throwable)`: the pending exception, now the caller's, or NULL if there is none that may be caught.
 * Runs no PHP code. */
zend_object *vt_catch(void);

/* `catch (Throwable) {}`. */
void vt_catch_and_ignore(void);

/* Takes over the caller's reference. */
void vt_throw(zend_object *exception);

/* A pending exception, put aside so that PHP code can run. */
typedef struct vt_stash {
    zend_object *exception;
    const zend_op *opline;       /* Where it was thrown. */
    const zend_op *frame_opline; /* The running frame's, which catching another exception would overwrite. */
} vt_stash;

vt_stash vt_exception_stash(void);

/* An exception thrown meanwhile wins, with the stashed one as its previous unless it is an exit. */
void vt_exception_restore(vt_stash stash);

/* Does what Exception::__construct() does. Takes over MESSAGE; PREVIOUS is borrowed and may be NULL. */
void vt_exception_init(zend_object *exception, zend_string *message, zend_long code, zend_object *previous);
zend_object *vt_exception_new(zend_class_entry *class, zend_string *message, zend_long code, zend_object *previous);

/* vt_exception_new() for a built-in CLASS, without taking a backtrace: it shares the file, line and trace of CAUSE, its
 * previous, which the caller has just made. */
zend_object *vt_exception_wrap(zend_class_entry *class, zend_string *message, zend_object *cause);

/* Where one of Exception's or Error's own properties is kept. Going straight there runs no __get() or hook. */
zval *vt_exception_slot(zend_object *exception, zend_known_string_id name);

/* Sets the file and line of an exception that PHP code has not seen yet. Borrows FILE. */
void vt_exception_locate(zend_object *exception, zend_string *file, zend_long line);

/* getMessage(), owned by the caller. */
zend_string *vt_exception_message(zend_object *exception);

#endif
