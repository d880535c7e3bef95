/* What is kept for a coroutine, or {main}, while it is in a scope or a guarded call, or holds a connection's turn. */
#ifndef VOLTAIC_YIELD_CALLER_H
#define VOLTAIC_YIELD_CALLER_H

#include "ext/wait/wait.h"

/* Set by Voltaic\yielding() and Voltaic\blocking(). All zeros is no scope. */
typedef struct vt_scope {
    zend_object *cancellation; /* Borrowed from whoever entered the scope, or NULL. */
    bool yields;
    bool is_atomic; /* Inside blocking(), which the coroutines that it starts do not inherit. */
} vt_scope;

/* On the heap, as are its calls: a fatal error abandons C frames, and shutdown functions still run. */
typedef struct vt_caller {
    zend_fiber *fiber; /* NULL for {main}. Only compared, unless it is in a call: the coroutine may have ended. */
    vt_scope scope;
    struct vt_blocking_call *call; /* The innermost, or NULL. */
    vt_waiter *waiter;             /* Set while that call waits, for the kernel or for a turn. */
    vt_list turns;                 /* Those that it holds. */
    vt_list review_node;           /* turns.c */
} vt_caller;

/* FIBER's record, or NULL. */
vt_caller *vt_caller_find(const zend_fiber *fiber);

/* The running fiber's, which is made if need be. */
vt_caller *vt_caller_get(void);

/* Frees the record if it has nothing left to hold. */
void vt_caller_release(vt_caller *caller);

/* At the end of a request. Each record that is left is shown to ABANDON first. */
void vt_callers_free(void (*abandon)(vt_caller *caller));

#endif
