#include "ext/offload/future_adapter.h"

#include "ext/amp/future.h"
#include "ext/ipc/notifier_watch.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/promise.h"
#include "ext/wait/cancellation.h"

/* An object, because jobs and subscriptions need one. PHP code never sees it. Its promise holds a reference. */
typedef struct adapter {
    zend_object std;
    vt_promise_listener listener;
    vt_promise *promise; /* NULL once consumed. */
    zend_object *future;
    vt_subscription subscription;
    uint32_t generation;
} adapter;

static zend_object_handlers handlers;

/* The caller has a reference of its own. */
static vt_promise *detach(adapter *self)
{
    vt_promise *promise = self->promise;
    self->promise = NULL;
    if (self->generation == vt_arena.generation) {
        vt_notifier_watch_release();
    }
    GC_DELREF(&self->std);
    return promise;
}

static void deliver(vt_job *job)
{
    adapter *self = (adapter *)job->subject;
    if (self->promise) {
        zval result;
        vt_promise_deliver(detach(self), &result);
        vt_cancellation_unsubscribe(&self->subscription);
        vt_future_settle((vt_future *)self->future, &result);
    }
}

static void cancel(vt_job *job)
{
    adapter *self = (adapter *)job->subject;
    if (self->promise) {
        vt_promise_cancel(detach(self));
        vt_future_fail((vt_future *)self->future, Z_OBJ(job->value));
        vt_cancellation_unsubscribe(&self->subscription);
    }
}

static const vt_job_type deliver_job = {.run = deliver, .name = "Voltaic\\offload"};
static const vt_job_type cancel_job = {.run = cancel, .name = "Voltaic\\offload"};

static void notify(vt_promise_listener *listener, ZEND_ATTRIBUTE_UNUSED vt_promise *promise)
{
    vt_queue(&deliver_job, vt_retain(&VT_CONTAINER(listener, adapter, listener)->std), NULL);
}

static void evict(vt_promise_listener *listener, bool may_run_php)
{
    adapter *self = VT_CONTAINER(listener, adapter, listener);
    vt_future *future = (vt_future *)self->future;
    GC_ADDREF(&self->std);
    detach(self);
    if (may_run_php) {
        zend_object *exception = vt_async_cancellation_new();
        future->handled = true;
        vt_future_fail(future, exception);
        vt_release_object(exception);
        vt_cancellation_unsubscribe(&self->subscription);
    }
    vt_release_object(&self->std);
}

static void free_adapter(zend_object *object)
{
    adapter *self = (adapter *)object;
    vt_subscription_abandon(&self->subscription);
    vt_clear_object(&self->future);
    zend_object_std_dtor(object);
}

static HashTable *report_adapter(zend_object *object, zval **table, int *count)
{
    adapter *self = (adapter *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, self->future);
    vt_report_object(buffer, self->subscription.cancellation);
    return vt_report_done(buffer, table, count);
}

void vt_future_adapter_dispatch(zend_object *closure, zend_object *cancellation, zval *result)
{
    if (!vt_cancellation_check(cancellation)) {
        vt_future *future = vt_future_new();
        ZVAL_OBJ(result, &future->std);
        vt_future_settle(future, &(zval){0});
        return;
    }
    vt_promise *promise = vt_promise_dispatch(closure, &(vt_task_arguments){.copies_objects = true}, true);
    if (!promise) {
        return;
    }
    adapter *self = vt_object_new(sizeof(*self), zend_standard_class_def, &handlers);
    self->listener = (vt_promise_listener){notify, evict};
    self->promise = promise;
    self->future = &vt_future_new()->std;
    self->generation = 0;
    vt_subscription_init(&self->subscription);
    promise->listener = &self->listener;
    ZVAL_OBJ_COPY(result, self->future);

    GC_ADDREF(&self->std);
    if (vt_notifier_watch_retain()) {
        self->generation = vt_arena.generation;
        if (cancellation) {
            vt_cancellation_subscribe(&self->subscription, cancellation, &cancel_job, &self->std);
        }
    }
    if (EG(exception) && self->promise) {
        vt_promise_cancel(detach(self));
    }
    vt_release_object(&self->std);
}

void vt_future_adapter_startup(void)
{
    handlers = std_object_handlers;
    handlers.free_obj = free_adapter;
    handlers.get_gc = report_adapter;
}
