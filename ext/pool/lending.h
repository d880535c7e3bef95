/* The path of a borrower through a pool. */
#ifndef VOLTAIC_POOL_LENDING_H
#define VOLTAIC_POOL_LENDING_H

#include "ext/amp/coroutine_id.h"
#include "ext/pool/slots.h"

typedef struct vt_pool_request {
    bool may_wait;
    zend_long timeout;  /* In milliseconds; unlimited unless positive. */
    zval *cancellation; /* NULL, or an argument that owns a Cancellation. */
    zval *body;         /* NULL, or another argument that the collector should see during the wait. */

    vt_resource *resource; /* Once granted: held, in an active slot. */
    uint64_t probe;        /* Once granted: the breaker's probe number, or 0. */
} vt_pool_request;

vt_pool_answer vt_pool_acquire_slowly(vt_pool *pool, vt_pool_request *request);
void vt_pool_release_slowly(vt_pool *pool, vt_resource *resource, uint64_t probe);

/* Destroys a granted resource that has turned out to be stale, and makes another in its slot. */
vt_pool_answer vt_pool_replace(vt_pool *pool, vt_pool_request *request);

typedef enum {
    VT_LOAN_SUCCEEDED,
    VT_LOAN_FAILED,  /* The strategy hears the pending exception, if there is one and it blames the service. */
    VT_LOAN_ABORTED, /* It says nothing about the service. */
} vt_loan_outcome;

/* Takes back what was granted, to destroy it. Safe while an exception is pending. */
void vt_pool_discard(vt_pool *pool, vt_resource *resource, uint64_t probe, vt_loan_outcome outcome);

static zend_always_inline vt_pool_answer vt_pool_grant(vt_pool_request *request, vt_resource *resource)
{
    resource->borrower = vt_coroutine_id(EG(active_fiber));
    resource->is_borrowed = true;
    request->resource = resource;
    return VT_POOL_GRANTED;
}

static zend_always_inline vt_pool_answer vt_pool_acquire(vt_pool *pool, vt_pool_request *request)
{
    if (!vt_slots_have_spare(pool) || request->cancellation || pool->closed || pool->state != VT_BREAKER_ACTIVE ||
        pool->callbacks[VT_POOL_BEFORE_ACQUIRE]) {
        return vt_pool_acquire_slowly(pool, request);
    }
    pool->active++;
    return vt_pool_grant(request, vt_slot_take_idle(pool));
}

/* Takes back what was granted. Safe while an exception is pending. */
static zend_always_inline void vt_pool_release(vt_pool *pool, vt_resource *resource, uint64_t probe)
{
    if (probe || pool->strategy || pool->callbacks[VT_POOL_BEFORE_RELEASE] || EG(exception)) {
        vt_pool_release_slowly(pool, resource, probe);
    } else {
        vt_slot_put_idle(pool, resource);
    }
}

#endif
