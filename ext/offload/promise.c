#include "ext/offload/promise.h"

#include "ext/context/warnings.h"
#include "ext/engine/exception.h"
#include "ext/engine/settings.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/failure.h"
#include "ext/offload/running_task.h"
#include "ext/offload/workers.h"

/* Their promises must fit in the default memory_limit. */
#define MOST_UNAWAITED 500000

/* Unawaited results are always allowed this much, so that the setting is seldom read. */
#define UNAWAITED_BYTES_ALLOWED (1 << 20)

/* A dispatch looks for new results only this often, since that takes the workers' lock and their cache lines. */
#define DISPATCHES_PER_COLLECTION 32

ZEND_TLS vt_unawaited_results unawaited;
ZEND_TLS HashTable *promises; /* By id. NULL until the request's first dispatch. */
ZEND_TLS zend_long last_id;
ZEND_TLS const vt_task *newest_task; /* Only an address to prefetch: the task may have gone. */
ZEND_TLS uint32_t generation;        /* Of the arena that their tasks are in. */
ZEND_TLS uint32_t requests;
ZEND_TLS bool closed;

static uint64_t this_request(void)
{
    return (uint64_t)vt_self_id << 32 | requests;
}

static void count_as_unawaited(vt_promise *promise)
{
    const vt_task *task = promise->task;
    size_t warnings_size = task->warnings ? ((const vt_object *)vt_at(task->warnings))->size : 0;
    promise->held_bytes = sizeof(*task) + promise->input_size + task->output_size + warnings_size;
    unawaited.count++;
    unawaited.bytes += promise->held_bytes;
}

static void settle(vt_promise *promise, vt_hold *hold)
{
    promise->settled = true;
    promise->hold = hold;
    promise->task = hold ? promise->task : NULL;
    if (hold && !(promise->listener && promise->listener->evict)) {
        count_as_unawaited(promise);
    }
    if (promise->listener) {
        promise->listener->notify(promise->listener, promise);
    }
}

/* The tasks of a process that has forked stay with the parent. */
static void notice_fork(void)
{
    if (EXPECTED(generation == vt_arena.generation) || !promises) {
        return;
    }
    generation = vt_arena.generation;
    unawaited = (vt_unawaited_results){0};
    vt_promise *promise;
    ZEND_HASH_FOREACH_PTR(promises, promise)
        promise->task = NULL;
        promise->hold = NULL;
        promise->held_bytes = 0;
        if (!promise->settled && !promise->listener) {
            promise->settled = true;
        }
    ZEND_HASH_FOREACH_END();
}

/* For a task that has ended, and whose outcome nobody will read. */
static void log_warnings(const vt_task *task)
{
    if (UNEXPECTED(task->warnings)) {
        vt_warnings_log(vt_at(task->warnings));
    }
}

static void receive(vt_task *task)
{
    vt_promise *promise = task->cancelled ? NULL : zend_hash_index_find_ptr(promises, task->origin.ticket);
    vt_hold *hold = promise ? vt_hold_adopt(&task->object) : NULL;
    if (!hold) {
        log_warnings(task);
        vt_object_release(&task->object);
    }
    if (promise) {
        settle(promise, hold);
    }
}

void vt_promises_collect(void)
{
    notice_fork();
    vt_task_queue *pool = promises && vt_self ? vt_task_queue_get() : NULL;
    if (pool) {
        vt_task_queue_collect(pool, vt_self_slot(), receive);
    }
}

vt_unawaited_results vt_promises_unawaited(void)
{
    vt_promises_collect();
    return unawaited;
}

/* A result is never dropped, so past the limits it is the next task that is refused. False with an AsyncException. */
static bool check_unawaited_results(void)
{
    static const vt_setting most_bytes = {"SHARED_MAX_BYTES", VT_SETTING_BYTES, 1 << 30, 1, ZEND_LONG_MAX};
    if (last_id % DISPATCHES_PER_COLLECTION == 0) {
        vt_promises_collect();
    }
    zend_long limit = ZEND_LONG_MAX;
    if (unawaited.bytes > UNAWAITED_BYTES_ALLOWED && !vt_setting_read(&most_bytes, &limit, vt_async_exception_ce)) {
        return false;
    }
    if (unawaited.count < MOST_UNAWAITED && unawaited.bytes <= (uint64_t)limit) {
        return true;
    }
    vt_task_queue_get()->rejected++;
    zend_throw_exception_ex(vt_async_exception_ce, 0,
                            "Failed to dispatch async task: %" PRIu64 " results that nobody has awaited take %" PRIu64
                            " bytes, and the limits are %d and SHARED_MAX_BYTES. Await them, or use "
                            "Voltaic\\offload()->ignore() for a task whose result is not wanted",
                            unawaited.count, unawaited.bytes, MOST_UNAWAITED);
    return false;
}

/* In a worker: makes ORIGIN that of a child of the running task, and returns the list of promises that end with it. */
static vt_list *descend(vt_task_origin *origin)
{
    vt_running_task *parent = vt_this_worker->current;
    origin->request = parent ? parent->task->origin.request : vt_this_worker->request;
    origin->depth = MIN(parent ? parent->task->origin.depth + 1 : VT_TASK_DEPTHS, VT_TASK_DEPTHS - 1);
    return parent ? &parent->children : &vt_this_worker->orphans;
}

vt_promise *vt_promise_dispatch(zend_object *closure, const vt_task_arguments *arguments, bool may_wait)
{
    if (UNEXPECTED(closed)) {
        zend_throw_exception(vt_async_exception_ce, "Cannot dispatch an async task: the request has ended", 0);
        return NULL;
    }
    notice_fork();
    if (!may_wait && !check_unawaited_results()) {
        return NULL;
    }
    vt_blob *input = vt_ipc_open(vt_async_exception_ce) ? vt_task_encode(closure, arguments) : NULL;
    vt_task_queue *pool = input ? vt_workers_open() : NULL;
    if (!pool) {
        if (input) {
            vt_object_release(&input->object);
        }
        return NULL;
    }
    if (!promises) {
        promises = zend_new_array(0);
        zend_hash_real_init_mixed(promises);
        promises->pDestructor = NULL;
        generation = vt_arena.generation;
    }
    vt_task_origin origin = {.ticket = ++last_id, .request = this_request()};
    vt_list *siblings = vt_in_worker() ? descend(&origin) : NULL;
    size_t input_size = input->object.size;
    vt_task *task = vt_task_queue_submit(pool, input, origin, may_wait);
    if (!task) {
        zend_throw_exception(vt_async_exception_ce, "Failed to dispatch async task (pool full)", 0);
        return NULL;
    }
    newest_task = task;
    vt_promise *promise = emalloc(sizeof(*promise));
    *promise = (vt_promise){.id = last_id, .task = task, .input_size = input_size};
    vt_list_init(&promise->unread);
    vt_list_init(&promise->sibling);
    if (siblings) {
        vt_list_append(siblings, &promise->sibling);
    }
    return zend_hash_index_add_new_ptr(promises, promise->id, promise);
}

vt_promise *vt_promise_find(zend_long id)
{
    vt_promise *promise = promises ? zend_hash_index_find_ptr(promises, id) : NULL;
    return promise && !promise->listener ? promise : NULL;
}

/* Frees the promise, and returns its hold on the task, if any. */
static vt_hold *consume(vt_promise *promise)
{
    notice_fork();
    vt_hold *hold = promise->hold;
    if (!promise->settled && promise->task) {
        vt_task_queue_cancel(vt_task_queue_get(), promise->task);
    }
    unawaited.count -= promise->held_bytes != 0;
    unawaited.bytes -= promise->held_bytes;
    zend_hash_index_del(promises, promise->id);
    vt_list_remove(&promise->sibling);
    vt_list_remove(&promise->unread);
    efree(promise);
    return hold;
}

/* Sets RESULT to the task's result or its exception, unless reading that throws. True for a result. */
static bool read_outcome(vt_promise *promise, bool wrapped, zval *result)
{
    vt_hold *hold = consume(promise);
    const vt_task *task = hold ? vt_at(hold->object) : NULL;
    const vt_blob *output = task && task->output ? vt_at(task->output) : NULL;
    bool succeeded = task && task->state == VT_TASK_RETURNED;
    ZVAL_UNDEF(result);
    if (task && !vt_task_report_warnings(task)) {
        succeeded = false;
    } else if (succeeded) {
        vt_decoder decoder;
        vt_decoder_init(&decoder, output);
        vt_decode(&decoder, result);
    } else {
        zend_object *exception = vt_failure_restore(output, wrapped);
        if (exception) {
            ZVAL_OBJ(result, exception);
        }
    }
    vt_hold_drop(hold);
    return succeeded;
}

void vt_promise_deliver(vt_promise *promise, zval *result)
{
    if (!read_outcome(promise, true, result) && !Z_ISUNDEF_P(result)) {
        vt_throw(Z_OBJ_P(result));
        ZVAL_UNDEF(result);
    }
}

zend_object *vt_promise_deliver_error(vt_promise *promise)
{
    zval error = {0};
    read_outcome(promise, false, &error);
    return Z_ISUNDEF(error) ? NULL : Z_OBJ(error);
}

void vt_promise_cancel(vt_promise *promise)
{
    vt_hold *hold = consume(promise);
    if (hold) {
        log_warnings(vt_at(hold->object));
    }
    vt_hold_drop(hold);
}

static void evict(vt_promise *promise, bool may_run_php)
{
    vt_promise_listener *listener = promise->listener;
    vt_promise_cancel(promise);
    if (listener && listener->evict) {
        listener->evict(listener, may_run_php);
    }
}

static void cancel_children(vt_list *siblings)
{
    for (vt_list *node; (node = vt_list_shift(siblings));) {
        vt_promise *promise = VT_CONTAINER(node, vt_promise, sibling);
        if (!promise->listener || promise->listener->evict) {
            evict(promise, !EG(exception));
        }
    }
}

static void on_notification(void)
{
    const vt_task_queue *pool = promises && zend_hash_num_elements(promises) > 0 ? vt_task_queue_get() : NULL;
    if (pool) {
        vt_task_queue_prefetch(pool);
        vt_prefetch_for_write(newest_task, sizeof(*newest_task));
    }
    vt_workers_check();
    vt_promises_collect();
}

void vt_promises_startup(void)
{
    vt_notifier_watch_listen(on_notification);
    vt_running_task_cancel_children = cancel_children;
}

void vt_promises_activate(void)
{
    requests++;
    last_id = 0;
    closed = false;
}

void vt_promises_deactivate(void)
{
    closed = true;
    if (!promises) {
        return;
    }
    vt_promise *promise;
    /* The newest first, or cancelling one that runs would let the next one start. */
    ZEND_HASH_REVERSE_FOREACH_PTR(promises, promise)
        evict(promise, false);
    ZEND_HASH_FOREACH_END();
    vt_promises_collect();
    zend_hash_destroy(promises);
    FREE_HASHTABLE(promises);
    promises = NULL;
    if (!vt_in_worker()) {
        vt_workers_drain(this_request());
    }
}
