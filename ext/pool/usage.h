/* What metrics, dumps and messages say about this thread's pools. Nothing here runs PHP code. */
#ifndef VOLTAIC_POOL_USAGE_H
#define VOLTAIC_POOL_USAGE_H

#include "ext/pool/pool.h"

/* Takes over NAME. */
void vt_pool_register(vt_pool *pool, zend_string *name);
void vt_pools_after_request(void);

/* Shows VISIT each pool that is open or still has resources, oldest first. */
void vt_pools_visit(void (*visit)(const vt_pool *pool, void *context), void *context);

size_t vt_pool_count_waiters(const vt_pool *pool);

/* ", held by {main}, coroutine #12 and more", or nothing if no resource is on loan. */
void vt_pool_append_borrowers(smart_str *text, const vt_pool *pool);

#endif
