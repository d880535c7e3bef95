#include "ext/shared/local_pool.h"

#include "ext/engine/exception.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/offload/exceptions.h"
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
    vt_list idle; /* Oldest first; as many as the account has idle and condemned. */
    bool pinned;  /* It has a reference to itself. */
};

typedef struct stock_room {
    HashTable *by_pool; /* Borrows them. */
    uint64_t news_seen;
    vt_watch timer; /* One for all, so that it keeps no stock alive. */
    uint64_t timer_due;
} stock_room;

static zend_class_entry *stock_ce;
static zend_object_handlers handlers;

ZEND_TLS stock_room stocks;

static idle_item *oldest(const vt_local_pool *stock)
{
    return vt_list_empty(&stock->idle) ? NULL : VT_CONTAINER(stock->idle.next, idle_item, node);
}

static zend_object *take(idle_item *item)
{
    zend_object *object = item->object;
    vt_list_remove(&item->node);
    efree(item);
    return object;
}

static bool has_expired_item(const vt_local_pool *stock)
{
    const idle_item *item = oldest(stock);
    return item && item->expiry != VT_NEVER && item->expiry <= vt_now();
}

static void destroy_item(vt_local_pool *stock, zend_object *object)
{
    vt_stash stash = vt_exception_stash();
    zval argument, result;
    ZVAL_OBJ(&argument, object);
    if (Z_TYPE(stock->destroy) != IS_NULL) {
        call_user_function(NULL, NULL, &stock->destroy, &result, 1, &argument);
        zval_ptr_dtor(&result);
    }
    vt_release_object(object);
    if (EG(exception) && !vt_is_task_cancellation(EG(exception))) {
        vt_catch_and_ignore();
    }
    vt_exception_restore(stash);
}

zend_long vt_local_pool_evict(vt_local_pool *stock, bool all)
{
    zend_long count = 0;
    while (oldest(stock) && vt_arena_contains(stock->counts) &&
           vt_pool_counts_begin_destroying(stock->counts, stock->account, all || has_expired_item(stock))) {
        vt_shared_count(VT_EVENT_POOL_EVICTION, 1);
        destroy_item(stock, take(oldest(stock)));
        if (vt_arena_contains(stock->counts)) {
            vt_pool_counts_end_destroying(stock->counts, stock->account);
        }
        count++;
    }
    return count;
}

static void set_pinned(vt_local_pool *stock, bool pinned)
{
    if (pinned != stock->pinned) {
        stock->pinned = pinned;
        pinned ? (void)vt_retain(&stock->std) : vt_release_object(&stock->std);
    }
}

static void plan_eviction(uint64_t time);

static void tend(vt_job *job)
{
    vt_local_pool *stock = (vt_local_pool *)job->subject;
    bool orphaned = !vt_arena_contains(stock->counts) || stock->counts->closed;
    vt_local_pool_evict(stock, orphaned);
    if (orphaned) {
        set_pinned(stock, false);
    } else if (oldest(stock) && !EG(exception)) {
        plan_eviction(oldest(stock)->expiry);
    }
}

static const vt_job_type tend_job = {.run = tend, .name = "OxPHP\\Shared\\Pool's eviction"};

static void tend_those_in_need(bool by_timer)
{
    vt_local_pool *stock;
    /* Queueing may run PHP code, which may add and remove stocks. */
    zend_array *needy = zend_new_array(0);
    ZEND_HASH_FOREACH_PTR(stocks.by_pool, stock)
        if (vt_arena_contains(stock->counts) &&
            (stock->counts->closed || vt_lock_peek(&stock->account->condemned) || (by_timer && oldest(stock)))) {
            zend_hash_next_index_insert_ptr(needy, vt_retain(&stock->std));
        }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_PTR(needy, stock)
        vt_queue(&tend_job, &stock->std, NULL);
    ZEND_HASH_FOREACH_END();
    zend_array_destroy(needy);
}

static void on_timer(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    stocks.timer_due = 0;
    if (stocks.by_pool) {
        tend_those_in_need(true);
    }
}

static const vt_job_type timer_job = {.run = on_timer, .name = "OxPHP\\Shared\\Pool's idle timeout"};

static void plan_eviction(uint64_t time)
{
    if (time == VT_NEVER || (stocks.timer_due && stocks.timer_due <= time && vt_watch_is_current(&stocks.timer))) {
        return;
    }
    vt_watch_cancel(&stocks.timer);
    if (vt_watch_timer(&stocks.timer, (double)vt_time_left(time) / VT_SECOND, false, &timer_job, NULL)) {
        vt_watch_set_referenced(&stocks.timer, false);
        stocks.timer_due = time;
    }
}

static void on_notification(void)
{
    if (stocks.by_pool && vt_shared_exists() && stocks.news_seen != vt_shared_state()->pool_news) {
        stocks.news_seen = vt_shared_state()->pool_news;
        tend_those_in_need(false);
    }
}

static zend_object *create_item(vt_local_pool *stock, uint64_t deadline)
{
    zval made = {0};
    /* From now on another participant may condemn one of ours, and will ring. */
    if (vt_pool_counts_await_room(stock->counts, deadline) && vt_notifier_watch_unreferenced()) {
        call_user_function(NULL, NULL, &stock->factory, &made, 0, NULL);
    }
    if (Z_ISREF(made)) {
        zend_unwrap_reference(&made);
    }
    if (Z_TYPE(made) == IS_OBJECT && !EG(exception)) {
        return Z_OBJ(made);
    }
    vt_shared_throw(vt_shared_type_ce, "the factory must return an object, %s returned", zend_zval_type_name(&made));
    if (vt_arena_contains(stock->counts)) {
        vt_pool_counts_check_in(stock->counts, stock->account, false);
    }
    zval_ptr_dtor(&made);
    return NULL;
}

zend_object *vt_local_pool_acquire(vt_local_pool *stock, uint64_t deadline)
{
    vt_local_pool_evict(stock, false);
    if (!vt_arena_contains(stock->counts)) {
        vt_shared_throw(vt_stale_handle_ce, "the pool belongs to the process that this one was forked from");
    }
    vt_checkout checkout =
        EG(exception) ? VT_CHECKOUT_NONE : vt_pool_counts_check_out(stock->counts, stock->account, deadline);
    if (checkout == VT_CHECKOUT_NONE) {
        return NULL;
    }
    vt_shared_count(VT_EVENT_POOL_ACQUIRE, 1);
    return checkout == VT_CHECKOUT_REUSE ? take(VT_CONTAINER(stock->idle.prev, idle_item, node))
                                         : create_item(stock, deadline);
}

void vt_local_pool_release(vt_local_pool *stock, zend_object *object)
{
    if (!vt_arena_contains(stock->counts)) {
        vt_release_object(object);
        return;
    }
    idle_item *item = emalloc(sizeof(idle_item));
    uint64_t expiry = vt_deadline(stock->idle_timeout);
    *item = (idle_item){.object = object, .expiry = expiry};
    vt_list_append(&stock->idle, &item->node);
    vt_stash stash = vt_exception_stash();
    vt_pool_counts_check_in(stock->counts, stock->account, true);
    /* Destructors run in no useful order, at the end of a script or in a cycle: the stock's may have come first. */
    if (OBJ_FLAGS(&stock->std) & IS_OBJ_DESTRUCTOR_CALLED && (!stock->pinned || EG(flags) & EG_FLAGS_IN_SHUTDOWN)) {
        vt_local_pool_evict(stock, true);
    } else {
        plan_eviction(expiry);
    }
    vt_exception_restore(stash);
}

static zend_object *create(zend_class_entry *class)
{
    vt_local_pool *stock = vt_object_new(sizeof(vt_local_pool), class, &handlers);
    memset(&stock->pool_id, 0, sizeof(vt_local_pool) - offsetof(vt_local_pool, pool_id));
    vt_list_init(&stock->idle);
    return &stock->std;
}

vt_local_pool *vt_local_pool_create(vt_handle *handle, zval *factory, zval *destroy)
{
    const vt_pool *pool = (vt_pool *)handle->object;
    vt_local_pool *stock = (vt_local_pool *)create(stock_ce);
    vt_pool_counts *counts = vt_at(pool->counts);
    if (!(stock->hold = vt_hold_take(&counts->object)) || !(stock->account = vt_pool_counts_open_account(counts))) {
        vt_release_object(&stock->std);
        vt_shared_throw_exhausted();
        return NULL;
    }
    stock->counts = counts;
    stock->pool_id = pool->container.shared.id;
    stock->idle_timeout = pool->idle_timeout;
    ZVAL_COPY(&stock->factory, factory);
    ZVAL_COPY(&stock->destroy, destroy);
    if (!stocks.by_pool) {
        stocks.by_pool = zend_new_array(0);
    }
    zend_hash_index_update_ptr(stocks.by_pool, stock->pool_id, stock);
    handle->companion = &stock->std;
    return stock;
}

static vt_local_pool *stock_of_pool(uint64_t id)
{
    return stocks.by_pool ? zend_hash_index_find_ptr(stocks.by_pool, id) : NULL;
}

vt_local_pool *vt_local_pool_find(vt_handle *handle)
{
    if (!handle->companion) {
        vt_local_pool *stock = stock_of_pool(((vt_shared *)handle->object)->id);
        /* The child of a fork numbers its objects afresh. */
        handle->companion = stock && vt_arena_contains(stock->counts) ? vt_retain(&stock->std) : NULL;
    }
    return (vt_local_pool *)handle->companion;
}

void vt_local_pool_part_with(vt_handle *handle)
{
    vt_local_pool *stock = vt_handle_usable(handle) ? vt_local_pool_find(handle) : NULL;
    if (stock) {
        set_pinned(stock, handle->object->references > 1);
    }
}

static void destruct(zend_object *object)
{
    vt_local_pool_evict((vt_local_pool *)object, true);
}

static void free_stock(zend_object *object)
{
    vt_local_pool *stock = (vt_local_pool *)object;
    if (stock_of_pool(stock->pool_id) == stock) {
        zend_hash_index_del(stocks.by_pool, stock->pool_id);
    }
    if (vt_arena_contains(stock->counts)) {
        vt_pool_counts_close_account(stock->counts, stock->account);
    }
    stock->counts = NULL;
    vt_hold_drop(stock->hold);
    zend_object_std_dtor(object);
    while (oldest(stock)) {
        vt_release_object(take(oldest(stock)));
    }
    vt_clear_value(&stock->factory);
    vt_clear_value(&stock->destroy);
}

static HashTable *report(zend_object *object, zval **table, int *count)
{
    vt_local_pool *stock = (vt_local_pool *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zend_get_gc_buffer_add_zval(buffer, &stock->factory);
    zend_get_gc_buffer_add_zval(buffer, &stock->destroy);
    VT_LIST_FOREACH (node, &stock->idle) {
        vt_report_object(buffer, VT_CONTAINER(node, idle_item, node)->object);
    }
    return vt_report_done(buffer, table, count);
}

void vt_local_pools_forget(void)
{
    stock_room forgotten = stocks;
    stocks = (stock_room){0};
    vt_watch_abandon(&forgotten.timer);
    if (forgotten.by_pool) {
        /* All are retained first, since freeing one can free another. */
        vt_local_pool *stock;
        ZEND_HASH_FOREACH_PTR(forgotten.by_pool, stock)
            GC_ADD_FLAGS(&stock->std, IS_OBJ_DESTRUCTOR_CALLED);
            set_pinned(stock, true);
        ZEND_HASH_FOREACH_END();
        ZEND_HASH_FOREACH_PTR(forgotten.by_pool, stock)
            set_pinned(stock, false);
        ZEND_HASH_FOREACH_END();
        zend_array_destroy(forgotten.by_pool);
    }
}

void vt_local_pools_startup(zend_class_entry *class)
{
    vt_class_init(stock_ce = class, &handlers, create, free_stock, report);
    handlers.dtor_obj = destruct;
    vt_notifier_watch_listen(on_notification);
}
