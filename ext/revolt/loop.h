/* The event loop as C code sees it. These calls go straight to the current driver when it is ours, and to its
 * methods when it is not: so each may run PHP code, and may leave an exception. */
#ifndef VOLTAIC_REVOLT_LOOP_H
#define VOLTAIC_REVOLT_LOOP_H

#include "ext/revolt/driver.h"

ZEND_COLD void vt_queue_slowly(const vt_job_type *type, zend_object *subject, zval value);

/* Queues a microtask. Takes over the caller's references to SUBJECT and VALUE; either may be NULL. */
static zend_always_inline void vt_queue(const vt_job_type *type, zend_object *subject, const zval *value)
{
    vt_driver *driver = vt_peek_native_driver();
    if (EXPECTED(driver)) {
        vt_microtasks_add(&driver->microtasks, type, subject, value);
    } else {
        vt_queue_slowly(type, subject, value ? *value : (zval){0});
    }
}

/* A Closure that runs a job of TYPE on SUBJECT whenever it is called, with its last argument as the value. */
void vt_job_closure(zval *closure, const vt_job_type *type, zend_object *subject);

/* Names a watcher on the driver that made it. All zeros names none, on which every call does nothing. */
typedef struct vt_watch {
    zend_object *driver; /* Owned: report it in get_gc. */
    uint64_t number;     /* On our driver. */
    zend_string *id;     /* Owned; on any other driver. */
} vt_watch;

/* Each makes an enabled, referenced watcher that runs a job of TYPE, or throws and returns false. The watcher takes a
 * reference of its own to SUBJECT, which may be NULL. A signal's job has the signal's number as its value. With a
 * NULL type, SUBJECT is a user's closure. Every watch that was made needs vt_watch_cancel(), even one that has fired.
 */
bool vt_watch_timer(vt_watch *watch, double seconds, bool repeat, const vt_job_type *type, zend_object *subject);
bool vt_watch_stream(vt_watch *watch, zval *stream, vt_direction direction, const vt_job_type *type,
                     zend_object *subject);
bool vt_watch_signal(vt_watch *watch, zend_long signal, const vt_job_type *type, zend_object *subject);

void vt_watch_set_enabled(vt_watch *watch, bool enabled);
void vt_watch_set_referenced(vt_watch *watch, bool referenced);
bool vt_watch_is_enabled(vt_watch *watch);
bool vt_watch_is_referenced(vt_watch *watch);

/* False for a watch that names none, or whose driver has been replaced. */
bool vt_watch_is_current(const vt_watch *watch);

/* Safe while an exception is pending. */
void vt_watch_cancel(vt_watch *watch);

/* For free_obj, which must run no PHP code: like vt_watch_cancel(), but leaves another driver's watcher in place. */
void vt_watch_abandon(vt_watch *watch);

/* Comes before each vt_suspend(), and makes sure that the loop can go on without the running fiber. May start a
 * collection. Returns false after an exception. */
bool vt_prepare_to_park(void);

/* The running fiber's Suspension, owned by the caller, or NULL after an exception. For ext/wait/wait.c. */
zend_object *vt_get_suspension(void);
void vt_suspend(zend_object *suspension, zval *result);
void vt_resume(zend_object *suspension, zval *value);

/* True if suspending now, to be resumed by a microtask, would let nothing else run. */
bool vt_yield_is_idle(void);

/* If vt_yield_is_idle(), has the effects of being resumed with VALUE without any switch. Returns whether it did. */
bool vt_skip_idle_yield(zval *value);

#endif
