/*
 * One participant's part of a Pool: the callbacks, and the objects that it made. The Pool's handles own it. When they
 * are gone while the Pool lives on elsewhere, as between two tasks, it is pinned until the Pool dies.
 */
#ifndef VOLTAIC_SHARED_LOCAL_POOL_H
#define VOLTAIC_SHARED_LOCAL_POOL_H

#include "ext/shared/pool.h"

typedef struct vt_local_pool vt_local_pool;

/* CLASS is the one that local pools have, though PHP code never sees one. */
void vt_local_pools_startup(zend_class_entry *class);
void vt_local_pools_deactivate(void);
void vt_local_pools_after_request(void);

/* Gives a Pool's handle a new local pool. It borrows the callbacks; DESTROY may be null. NULL with an exception. */
vt_local_pool *vt_local_pool_create(vt_handle *handle, zval *factory, zval *destroy);

/* The local pool that the caller has for this Pool, which the handle then owns too; or NULL. */
vt_local_pool *vt_local_pool_find(vt_handle *handle);

/* From the destructor of a Pool's handle. */
void vt_local_pool_drop_handle(vt_handle *handle);

/* Reuses, creates or waits. Returns a reference; NULL after the deadline, or with an exception. */
zend_object *vt_local_pool_acquire(vt_local_pool *local, const vt_wait_options *options);

/* Takes the reference back. Safe while an exception is pending; a task's cancellation has the object destroyed. */
void vt_local_pool_release(vt_local_pool *local, zend_object *object);

/* Destroys and counts the idle objects: for VT_EVENT_EVICTED_AS_EXPIRED those that are due, and otherwise all. */
zend_long vt_local_pool_evict(vt_local_pool *local, vt_shared_event reason);

#endif
