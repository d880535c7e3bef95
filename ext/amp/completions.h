/* Futures in the order that they complete: the core of Future::iterate() and of the combinators. */
#ifndef VOLTAIC_AMP_COMPLETIONS_H
#define VOLTAIC_AMP_COMPLETIONS_H

#include "ext/amp/future.h"
#include "ext/wait/wait.h"

typedef struct vt_completions {
    zend_object std;
    zval key, current;   /* What vt_completions_next() found. */
    zval values, errors; /* For the combinators, which keep their results where the collector sees them. */
    zval futures;        /* The iterable. */
    zend_object *cancellation;
    vt_subscription subscription;
    vt_list pending, ready; /* Of entries. */
    vt_list consumer;       /* The waiter inside vt_completions_next(), if any. */
    vt_future *end;         /* Once the iterable has been read: complete, or failed with what that threw. */
    bool started, closed;
} vt_completions;

/* Moves both arguments out of their slots, which are those of an internal call. CANCELLATION may be NULL. */
vt_completions *vt_completions_new(zval *futures, zval *cancellation);

/* Waits for the next future. Returns false at the end, and after an exception. LOAN is NULL or for vt_wait_lend(). */
bool vt_completions_next(vt_completions *self, zval *loan);

/* Stops listening. Safe while an exception is pending, and more than once. */
void vt_completions_close(vt_completions *self);

/* The Iterator that Future::iterate() returns. Takes over COMPLETIONS. */
zend_object *vt_iterator_new(vt_completions *completions);

#endif
