#include "ext/offload/await.h"

#include "ext/ipc/notifier_watch.h"
#include "ext/offload/deadlock.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/promise.h"
#include "ext/offload/running_task.h"
#include "ext/wait/wait.h"
#include "loop/clock.h"

#define UNKNOWN_ID "unknown or already-awaited promise id " ZEND_LONG_FMT

/* One call's claim on its promises. It is on the heap, since a fatal error abandons stacks. */
typedef struct await_set {
    vt_promise_listener listener;
    vt_waiter *waiter; /* While parked. */
    vt_list unread;    /* Promises that have settled and have not been looked at. */
    uint64_t deadline;
    uint32_t count;
    vt_promise *promises[]; /* NULL once consumed. */
} await_set;

static void notify(vt_promise_listener *listener, vt_promise *promise)
{
    await_set *self = (await_set *)listener;
    vt_list_append(&self->unread, &promise->unread);
    if (self->waiter) {
        vt_wake(self->waiter, NULL);
    }
}

/* Leaves the promises that have not been consumed awaitable. */
static void await_set_end(await_set *self)
{
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->promises[i]) {
            self->promises[i]->listener = NULL;
            vt_list_remove(&self->promises[i]->unread);
        }
    }
    efree(self);
}

/* NULL with an exception, and no promise touched, if an id cannot be awaited. */
static await_set *await_set_begin(const zend_long *ids, uint32_t count, double timeout)
{
    vt_promises_collect();
    await_set *self = safe_emalloc(count, sizeof(vt_promise *), sizeof(*self));
    *self = (await_set){.listener.notify = notify};
    self->deadline = vt_deadline(timeout > 0 ? vt_duration(timeout) : VT_NEVER);
    vt_list_init(&self->unread);
    for (; self->count < count; self->count++) {
        vt_promise *promise = self->promises[self->count] = vt_promise_find(ids[self->count]);
        if (!promise) {
            zend_throw_exception_ex(vt_async_exception_ce, 0, "%s(): " UNKNOWN_ID, get_active_function_name(),
                                    ids[self->count]);
            await_set_end(self);
            return NULL;
        }
        promise->listener = &self->listener;
        promise->position = self->count;
        if (promise->settled) {
            notify(&self->listener, promise);
        }
    }
    return self;
}

static void park(await_set *self)
{
    uint32_t generation = vt_arena.generation;
    if (!vt_notifier_watch_retain()) {
        return;
    }
    vt_waiter *waiter = self->waiter = vt_wait_begin("offload", NULL);
    if (waiter) {
        vt_wait_until(waiter, self->deadline);
        vt_wait_park(waiter, NULL);
        self->waiter = NULL;
        vt_wait_end(waiter);
    }
    if (generation == vt_arena.generation) {
        vt_notifier_watch_release();
    }
}

static void block(await_set *self)
{
    for (uint64_t left; vt_list_empty(&self->unread) && !EG(exception) && (left = vt_time_left(self->deadline)) > 0;) {
        vt_task_queue *pool = self->deadline == VT_NEVER ? vt_task_queue_get() : NULL;
        if (pool && vt_deadlock_check(pool)) {
            zend_throw_error(NULL,
                             "%s(): deadlock, since every task waits for something that only other tasks or the "
                             "application could provide",
                             get_active_function_name());
            return;
        }
        vt_notifier_sleep((int)MIN(left / VT_MILLISECOND + 1, INT_MAX));
        vt_notifier_watch_poll();
    }
}

/* Until a promise has settled. False after the deadline, or with an exception. */
static bool await_set_wait(await_set *self)
{
    if (vt_list_empty(&self->unread)) {
        /* A worker must never block, since the task that it waits for may be queued behind it. */
        !vt_wait_can_park() && !vt_in_worker() ? block(self) : park(self);
    }
    if (!EG(exception) && vt_list_empty(&self->unread)) {
        vt_promises_collect(); /* The loop may have been held up past the deadline, though the task was in time. */
    }
    return !EG(exception) && !vt_list_empty(&self->unread);
}

static vt_promise *release_claim(await_set *self, vt_promise *promise)
{
    self->promises[promise->position] = NULL;
    return promise;
}

/* Of the unread promises, the promise that is earliest in the array, or NULL. */
static vt_promise *earliest(await_set *self, bool only_successes)
{
    vt_promise *best = NULL;
    VT_LIST_FOREACH (node, &self->unread) {
        vt_promise *promise = VT_CONTAINER(node, vt_promise, unread);
        if ((!only_successes || vt_promise_succeeded(promise)) && (!best || promise->position < best->position)) {
            best = promise;
        }
    }
    return best;
}

/* Lists their ids in CANCELLED, unless it is NULL. */
static void cancel_rest(await_set *self, zval *cancelled)
{
    for (uint32_t i = 0; i < self->count; i++) {
        if (self->promises[i]) {
            if (cancelled) {
                add_next_index_long(cancelled, self->promises[i]->id);
            }
            vt_promise_cancel(release_claim(self, self->promises[i]));
        }
    }
}

void vt_await_one(zend_long id, double timeout, zval *result)
{
    ZVAL_UNDEF(result);
    vt_promise *promise = vt_promise_find(id);
    if (!promise) {
        zend_throw_exception_ex(vt_async_exception_ce, 0,
                                "Async task failed: [OxPHP\\Async\\AsyncException] " UNKNOWN_ID, id);
        return;
    }
    await_set *self = promise->settled ? NULL : await_set_begin(&id, 1, timeout);
    bool settled = promise->settled || (self && await_set_wait(self));
    if (self) {
        await_set_end(self);
    }
    if (settled) {
        vt_promise_deliver(promise, result);
    } else if (!EG(exception)) {
        vt_promise_cancel(promise);
        zend_throw_exception_ex(vt_async_timeout_exception_ce, 0, "%s(): promise " ZEND_LONG_FMT " timed out",
                                get_active_function_name(), id);
    }
}

void vt_await_all(const zend_long *ids, uint32_t count, double timeout, zval *result)
{
    array_init_size(result, count);
    for (uint32_t i = 0; i < count && !EG(exception); i++) {
        zval value;
        vt_await_one(ids[i], timeout, &value);
        if (!Z_ISUNDEF(value)) {
            zend_hash_index_update(Z_ARR_P(result), ids[i], &value);
        }
    }
    for (uint32_t i = count; EG(exception) && i-- > 0;) {
        vt_promise *promise = vt_promise_find(ids[i]);
        if (promise) {
            vt_promise_cancel(promise);
        }
    }
}

static void deliver_winner(await_set *self, vt_promise *winner, zval *result)
{
    zend_long id = winner->id;
    zval value;
    vt_promise_deliver(release_claim(self, winner), &value);
    if (!Z_ISUNDEF(value)) {
        array_init(result);
        add_assoc_long(result, "id", id);
        add_assoc_zval(result, "value", &value);
    }
}

void vt_await_race(const zend_long *ids, uint32_t count, double timeout, zval *result)
{
    await_set *self = await_set_begin(ids, count, timeout);
    if (!self) {
        return;
    }
    if (await_set_wait(self)) {
        deliver_winner(self, earliest(self, false), result);
    } else if (!EG(exception)) {
        cancel_rest(self, NULL);
        zend_throw_exception(vt_async_timeout_exception_ce, "oxphp_async_await_race(): all promises timed out", 0);
    }
    await_set_end(self);
}

/* Consumes the unread failures. With a success among them, it stops there and returns it. */
static vt_promise *gather_errors(await_set *self, HashTable *errors)
{
    vt_promise *winner = earliest(self, true);
    for (vt_list *node; !EG(exception) && (node = vt_list_shift(&self->unread));) {
        vt_promise *promise = VT_CONTAINER(node, vt_promise, unread);
        zend_long id = promise->id;
        if (promise == winner || (!winner && vt_promise_succeeded(promise))) {
            return promise;
        }
        if (vt_promise_succeeded(promise)) {
            continue;
        }
        zend_object *error = vt_promise_deliver_error(release_claim(self, promise));
        if (error) {
            ZVAL_OBJ(zend_hash_index_lookup(errors, id), error);
        }
    }
    return NULL;
}

static void throw_without_winner(await_set *self, const zend_long *ids, HashTable *errors)
{
    zval in_order, cancelled;
    array_init(&in_order);
    array_init(&cancelled);
    for (uint32_t i = 0; i < self->count; i++) {
        zval *error = zend_hash_index_find(errors, ids[i]);
        if (error) {
            Z_ADDREF_P(zend_hash_index_update(Z_ARR(in_order), ids[i], error));
        }
    }
    cancel_rest(self, &cancelled);
    if (zend_hash_num_elements(Z_ARR(cancelled)) > 0) {
        vt_async_throw_any_timed_out(&in_order, &cancelled);
    } else {
        vt_async_throw_all_rejected(&in_order);
    }
    vt_clear_value(&in_order);
    vt_clear_value(&cancelled);
}

void vt_await_any(const zend_long *ids, uint32_t count, double timeout, zval *result)
{
    await_set *self = await_set_begin(ids, count, timeout);
    if (!self) {
        return;
    }
    HashTable *errors = zend_new_array(0);
    vt_promise *winner = NULL;
    while (!winner && !EG(exception) && zend_hash_num_elements(errors) < count && await_set_wait(self)) {
        winner = gather_errors(self, errors);
    }
    if (winner) {
        deliver_winner(self, winner, result);
    } else if (!EG(exception)) {
        throw_without_winner(self, ids, errors);
    }
    await_set_end(self);
    zend_array_destroy(errors);
}
