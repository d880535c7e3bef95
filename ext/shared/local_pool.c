#include "ext/shared/local_pool.h"

#include "ext/engine/collector.h"
#include "ext/engine/exception.h"
#include "ext/engine/fibers.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/revolt/loop.h"
#include "ext/shared/errors.h"
#include "ext/wait/cancellation.h"
#include "loop/list.h"

typedef struct idle_item {
    vt_list node;
    zend_object *object; /* Owned. */
    uint64_t expiry;
} idle_item;

struct vt_local_pool {
    zend_object std;
    uint64_t pool_id, idle_timeout;
    vt_pool_counts *counts;
    vt_account *account;
    vt_hold *hold; /* On the counts. */
    zval factory, destroy;
    vt_list idle; /* Oldest first; as many as the account has idle and surplus. */
    bool pinned;  /* It has a reference to itself. */
};

typedef struct local_pools {
    HashTable *by_pool;    /* A Pool's id => its local pool, borrowed. */
    uint64_t changes_seen; /* The last value of the root's pool_changes. */
    vt_watch timer;        /* One for all, so that it keeps no local pool alive. */
    uint64_t timer_due;
} local_pools;

static zend_class_entry *local_pool_ce;
static zend_object_handlers handlers;

ZEND_TLS local_pools pools;

/* For one found in by_pool. It may be from before a fork, whose child numbers its objects afresh. */
static bool may_retain(const vt_local_pool *local)
{
    return vt_arena_contains(local->counts) && !vt_is_garbage(&local->std);
}

static idle_item *oldest(const vt_local_pool *local)
{
    return vt_list_empty(&local->idle) ? NULL : VT_CONTAINER(local->idle.next, idle_item, node);
}

static zend_object *take(idle_item *item)
{
    zend_object *object = item->object;
    vt_list_remove(&item->node);
    efree(item);
    return object;
}

static bool has_expired_item(const vt_local_pool *local)
{
    const idle_item *item = oldest(local);
    return item && item->expiry != VT_NEVER && item->expiry <= vt_now();
}

static void destroy_item(vt_local_pool *local, zend_object *object)
{
    vt_stash stash = vt_exception_stash();
    zval argument, result;
    ZVAL_OBJ(&argument, object);
    if (Z_TYPE(local->destroy) != IS_NULL) {
        call_user_function(NULL, NULL, &local->destroy, &result, 1, &argument);
        vt_clear_value(&result);
    }
    vt_release_object(object);
    if (EG(exception) && !vt_is_task_cancellation(EG(exception))) {
        vt_catch_and_ignore();
    }
    vt_exception_restore(stash);
}

/* Destroys the oldest idle object if it is surplus, or if the caller INSISTS. */
static bool evict_oldest(vt_local_pool *local, vt_shared_event reason, bool insists)
{
    vt_eviction eviction = vt_pool_counts_begin_destroying(local->counts, local->account, insists);
    if (eviction == VT_EVICT_NOTHING) {
        return false;
    }
    vt_pool_counts_note(local->counts, eviction == VT_EVICT_SURPLUS ? VT_EVENT_EVICTED_AS_SURPLUS : reason, 1);
    destroy_item(local, take(oldest(local)));
    if (vt_arena_contains(local->counts)) {
        vt_pool_counts_end_destroying(local->counts, local->account);
    }
    return true;
}

zend_long vt_local_pool_evict(vt_local_pool *local, vt_shared_event reason)
{
    zend_long count = 0;
    while (oldest(local) && vt_arena_contains(local->counts) &&
           evict_oldest(local, reason, reason != VT_EVENT_EVICTED_AS_EXPIRED || has_expired_item(local))) {
        count++;
    }
    return count;
}

static void set_pinned(vt_local_pool *local, bool pinned)
{
    if (pinned != local->pinned) {
        local->pinned = pinned;
        pinned ? (void)vt_retain(&local->std) : vt_release_object(&local->std);
    }
}

static void plan_eviction(uint64_t time);

static void evict_when_due(vt_job *job)
{
    vt_local_pool *local = (vt_local_pool *)job->subject;
    bool orphaned = !vt_arena_contains(local->counts) || local->counts->closed;
    vt_local_pool_evict(local, orphaned ? VT_EVENT_EVICTED_AT_SHUTDOWN : VT_EVENT_EVICTED_AS_EXPIRED);
    if (orphaned) {
        set_pinned(local, false);
    } else if (oldest(local) && !EG(exception)) {
        plan_eviction(oldest(local)->expiry);
    }
}

static const vt_job_type eviction_job = {.run = evict_when_due, .name = "OxPHP\\Shared\\Pool's eviction"};

static void queue_evictions(bool by_timer)
{
    vt_local_pool *local;
    /* Queueing may run PHP code, which may add and remove local pools. */
    zend_array *due = zend_new_array(0);
    ZEND_HASH_FOREACH_PTR(pools.by_pool, local)
        if (may_retain(local) &&
            (local->counts->closed || vt_lock_peek(&local->account->surplus) || (by_timer && oldest(local)))) {
            zend_hash_next_index_insert_ptr(due, vt_retain(&local->std));
        }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_PTR(due, local)
        vt_queue(&eviction_job, &local->std, NULL);
    ZEND_HASH_FOREACH_END();
    zend_array_destroy(due);
}

static void on_timer(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    pools.timer_due = 0;
    if (pools.by_pool) {
        queue_evictions(true);
    }
}

static const vt_job_type timer_job = {.run = on_timer, .name = "OxPHP\\Shared\\Pool's idle timeout"};

static void plan_eviction(uint64_t time)
{
    if (time == VT_NEVER || (pools.timer_due && pools.timer_due <= time && vt_watch_is_current(&pools.timer))) {
        return;
    }
    vt_watch_cancel(&pools.timer);
    if (vt_watch_timer(&pools.timer, (double)vt_time_left(time) / VT_SECOND, false, &timer_job, NULL)) {
        vt_watch_set_referenced(&pools.timer, false);
        pools.timer_due = time;
    }
}

static void on_notification(void)
{
    if (pools.by_pool && vt_shared_exists() && pools.changes_seen != vt_shared_state()->pool_changes) {
        pools.changes_seen = vt_shared_state()->pool_changes;
        queue_evictions(false);
    }
}

static zend_object *create_item(vt_local_pool *local)
{
    zval made = {0};
    /* From now on another participant may mark one of our objects as surplus, and will notify us. */
    if (vt_notifier_watch_unreferenced()) {
        call_user_function(NULL, NULL, &local->factory, &made, 0, NULL);
    }
    if (Z_ISREF(made)) {
        zend_unwrap_reference(&made);
    }
    if (Z_TYPE(made) == IS_OBJECT && !EG(exception)) {
        return Z_OBJ(made);
    }
    vt_shared_throw(vt_shared_type_ce, "the factory must return an object, %s returned", zend_zval_type_name(&made));
    if (vt_arena_contains(local->counts)) {
        vt_pool_counts_check_in(local->counts, local->account, false);
    }
    vt_clear_value(&made);
    return NULL;
}

zend_object *vt_local_pool_acquire(vt_local_pool *local, const vt_wait_options *options)
{
    vt_local_pool_evict(local, VT_EVENT_EVICTED_AS_EXPIRED);
    if (!vt_arena_contains(local->counts)) {
        vt_shared_throw(vt_stale_handle_ce, "the pool belongs to the process that this one was forked from");
    }
    vt_checkout checkout =
        EG(exception) ? VT_CHECKOUT_NONE : vt_pool_counts_check_out(local->counts, local->account, options);
    if (checkout == VT_CHECKOUT_NONE) {
        return NULL;
    }
    return checkout == VT_CHECKOUT_REUSE ? take(VT_CONTAINER(local->idle.prev, idle_item, node)) : create_item(local);
}

void vt_local_pool_release(vt_local_pool *local, zend_object *object)
{
    if (!vt_arena_contains(local->counts)) {
        vt_release_object(object);
        return;
    }
    idle_item *item = emalloc(sizeof(idle_item));
    uint64_t expiry = vt_deadline(local->idle_timeout);
    *item = (idle_item){.object = object, .expiry = expiry};
    /* Its user stopped half way, as in a transaction. It goes first in the list, to be evicted. */
    bool is_suspect = UNEXPECTED(EG(exception)) && vt_is_task_cancellation(EG(exception));
    vt_list_append(is_suspect ? local->idle.next : &local->idle, &item->node);
    vt_stash stash = vt_exception_stash();
    vt_pool_counts_check_in(local->counts, local->account, true);
    if (is_suspect) {
        evict_oldest(local, VT_EVENT_EVICTED_AS_CANCELLED, true);
    }
    /* At the end of a script or in a cycle, the local pool's destructor may have run before the lease's. */
    if (OBJ_FLAGS(&local->std) & IS_OBJ_DESTRUCTOR_CALLED && (!local->pinned || vt_script_has_ended())) {
        vt_local_pool_evict(local, VT_EVENT_EVICTED_AT_SHUTDOWN);
    } else {
        plan_eviction(expiry);
    }
    vt_exception_restore(stash);
}

static zend_object *create(zend_class_entry *class)
{
    vt_local_pool *local = vt_object_new(sizeof(vt_local_pool), class, &handlers);
    memset(&local->pool_id, 0, sizeof(vt_local_pool) - offsetof(vt_local_pool, pool_id));
    vt_list_init(&local->idle);
    return &local->std;
}

vt_local_pool *vt_local_pool_create(vt_handle *handle, zval *factory, zval *destroy)
{
    const vt_pool *pool = (vt_pool *)handle->object;
    vt_local_pool *local = (vt_local_pool *)create(local_pool_ce);
    vt_pool_counts *counts = vt_at(pool->counts);
    if (!(local->hold = vt_hold_take(&counts->object)) || !(local->account = vt_pool_counts_open_account(counts))) {
        vt_release_object(&local->std);
        vt_shared_throw_exhausted();
        return NULL;
    }
    local->counts = counts;
    local->pool_id = pool->container.shared.id;
    local->idle_timeout = pool->idle_timeout;
    ZVAL_COPY(&local->factory, factory);
    ZVAL_COPY(&local->destroy, destroy);
    if (!pools.by_pool) {
        pools.by_pool = zend_new_array(0);
    }
    zend_hash_index_update_ptr(pools.by_pool, local->pool_id, local);
    handle->local_state = &local->std;
    return local;
}

static vt_local_pool *local_pool_by_id(uint64_t id)
{
    return pools.by_pool ? zend_hash_index_find_ptr(pools.by_pool, id) : NULL;
}

vt_local_pool *vt_local_pool_find(vt_handle *handle)
{
    if (!handle->local_state) {
        vt_local_pool *local = local_pool_by_id(((vt_shared *)handle->object)->id);
        handle->local_state = local && may_retain(local) ? vt_retain(&local->std) : NULL;
    }
    return (vt_local_pool *)handle->local_state;
}

void vt_local_pool_drop_handle(vt_handle *handle)
{
    vt_local_pool *local = vt_handle_usable(handle) ? vt_local_pool_find(handle) : NULL;
    if (local) {
        set_pinned(local, handle->object->references > 1);
    }
}

static void destruct(zend_object *object)
{
    vt_local_pool_evict((vt_local_pool *)object, VT_EVENT_EVICTED_AT_SHUTDOWN);
}

static void free_local_pool(zend_object *object)
{
    vt_local_pool *local = (vt_local_pool *)object;
    if (local_pool_by_id(local->pool_id) == local) {
        zend_hash_index_del(pools.by_pool, local->pool_id);
    }
    if (vt_arena_contains(local->counts)) {
        vt_pool_counts_close_account(local->counts, local->account);
    }
    local->counts = NULL;
    vt_hold_drop(local->hold);
    zend_object_std_dtor(object);
    while (oldest(local)) {
        vt_release_object(take(oldest(local)));
    }
    vt_clear_value(&local->factory);
    vt_clear_value(&local->destroy);
}

static HashTable *report(zend_object *object, zval **table, int *count)
{
    vt_local_pool *local = (vt_local_pool *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zend_get_gc_buffer_add_zval(buffer, &local->factory);
    zend_get_gc_buffer_add_zval(buffer, &local->destroy);
    VT_LIST_FOREACH (node, &local->idle) {
        vt_report_object(buffer, VT_CONTAINER(node, idle_item, node)->object);
    }
    return vt_report_done(buffer, table, count);
}

void vt_local_pools_deactivate(void)
{
    local_pools forgotten = pools;
    pools = (local_pools){0};
    vt_watch_abandon(&forgotten.timer);
    if (forgotten.by_pool) {
        /* All are retained first, since freeing one can free another. */
        vt_local_pool *local;
        ZEND_HASH_FOREACH_PTR(forgotten.by_pool, local)
            GC_ADD_FLAGS(&local->std, IS_OBJ_DESTRUCTOR_CALLED);
            set_pinned(local, true);
        ZEND_HASH_FOREACH_END();
        ZEND_HASH_FOREACH_PTR(forgotten.by_pool, local)
            set_pinned(local, false);
        ZEND_HASH_FOREACH_END();
        zend_array_destroy(forgotten.by_pool);
    }
}

void vt_local_pools_after_request(void)
{
    if (pools.by_pool) {
        zend_array_destroy(pools.by_pool);
    }
    pools = (local_pools){0};
}

void vt_local_pools_startup(zend_class_entry *class)
{
    vt_class_init(local_pool_ce = class, &handlers, create, free_local_pool, report);
    handlers.dtor_obj = destruct;
    vt_notifier_watch_listen(on_notification);
}
