/* Blocking calls that wait only in their own coroutine. The stock code stays, and only its waits change:
 *
 *     redirect.h       sends poll() and the like to our stand-ins (libc.h)
 *     guard.h          wraps the functions that may block (clients.h); only directly under one does a wait yield
 *     turns.h          lets one coroutine at a time use a connection
 *     scope.h          says where the program has asked for this, and safety.h where it is safe */
#ifndef VOLTAIC_YIELD_YIELD_H
#define VOLTAIC_YIELD_YIELD_H

#include "ext/engine/component.h"

extern const vt_component vt_yield_component;

/* The blocking call that a coroutine is parked in. */
typedef struct vt_parked_call {
    zend_string *name;  /* Owned: "PDO::query". NULL in a foreach, and if the coroutine is in no such call. */
    bool is_queued;     /* For a connection, which HOLDER is using. */
    zend_fiber *holder; /* NULL for {main}. */
} vt_parked_call;

/* A NULL fiber means {main}. */
vt_parked_call vt_parked_call_of(const zend_fiber *fiber);

/* The name, owned, of the call that blocked and has just returned to an interrupt, if it could have yielded in a
 * scope. Otherwise NULL. */
zend_string *vt_take_slow_call(void);

#endif
