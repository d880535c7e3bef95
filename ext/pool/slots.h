/* A pool's slots: the queue for them, and the making, checking and destroying of what fills them.
 * Whoever calls back into PHP holds an active slot meanwhile, so that max holds however long the callback suspends. */
#ifndef VOLTAIC_POOL_SLOTS_H
#define VOLTAIC_POOL_SLOTS_H

#include "ext/pool/pool.h"

typedef enum {
    VT_CHECK_PASSED,
    VT_CHECK_FAILED,  /* The strategy has been told. */
    VT_CHECK_ABORTED, /* By something that is no fault of the resource. */
} vt_check_result;

void vt_slots_init(vt_pool *pool);
void vt_slots_free(vt_pool *pool);

static inline bool vt_slots_are_full(const vt_pool *pool)
{
    return pool->active + pool->reserved >= pool->max;
}

/* Whether there is an idle resource that no woken waiter counts on. */
static inline bool vt_slots_have_spare(const vt_pool *pool)
{
    return pool->idle.length > pool->reserved;
}

/* Reserves the free slots for the oldest waiters, and wakes those with VT_POOL_GRANTED in their `data`. */
void vt_slots_serve(vt_pool *pool);

/* Wakes every waiter, newest first, with ANSWER in its `data`. */
void vt_slots_dismiss_waiters(vt_pool *pool, vt_pool_answer answer);

/* For these, the caller holds an active slot and keeps it. */
vt_resource *vt_slot_take_idle(vt_pool *pool);
vt_resource *vt_slot_create(vt_pool *pool, uint64_t probe); /* NULL after an exception, which fails the probe. */
vt_check_result vt_slot_run_check(vt_pool *pool, zend_object *check, vt_resource *resource); /* May be interrupted. */
void vt_slot_destroy(vt_pool *pool, vt_resource *resource);

static inline vt_check_result vt_slot_check(vt_pool *pool, vt_pool_callback check, vt_resource *resource)
{
    bool exists = pool->callbacks[check] || (check == VT_POOL_HEALTHCHECK && pool->backend);
    return exists ? vt_slot_run_check(pool, pool->callbacks[check], resource) : VT_CHECK_PASSED;
}

/* With these, the caller gives its slot up. Safe while an exception is pending. */
void vt_slot_release(vt_pool *pool);
void vt_slot_retire(vt_pool *pool, vt_resource *resource);   /* Destroys it now, or as soon as that is possible. */
void vt_slot_put_idle(vt_pool *pool, vt_resource *resource); /* Makes it idle, or retires it if the pool is closed. */
void vt_slot_refill(vt_pool *pool);                          /* Adds a new idle one, unless closed or throwing. */

/* Makes resources until there are min, or the factory throws. */
void vt_slots_fill(vt_pool *pool);

/* Retires one stream that its borrower has dropped, if it comes across any. */
void vt_slots_reclaim(vt_pool *pool);

/* Retires all that is idle or postponed, chaining the exceptions. */
void vt_slots_drain(vt_pool *pool);

#endif
