/* The path of a borrower through a pool. */
#ifndef VOLTAIC_POOL_LENDING_H
#define VOLTAIC_POOL_LENDING_H

#include "ext/pool/pool.h"

typedef struct vt_pool_request {
    bool may_wait;
    zend_long timeout;  /* In milliseconds; unlimited unless positive. */
    zval *cancellation; /* NULL, or an argument that owns a Cancellation. */
    zval *body;         /* NULL, or another argument that the collector should see during the wait. */

    vt_resource *resource; /* Once granted: held, in an active slot. */
    uint64_t probe;        /* Once granted: the breaker's ticket, or 0. */
} vt_pool_request;

vt_pool_answer vt_pool_acquire(vt_pool *pool, vt_pool_request *request);

/* Takes back what was granted. Safe while an exception is pending. */
void vt_pool_release(vt_pool *pool, vt_resource *resource, uint64_t probe);

#endif
