#include "ext/amp/future.h"

#include "ext/amp/amp.h"
#include "ext/amp/completions.h"
#include "ext/amp/exceptions.h"
#include "ext/engine/call.h"
#include "ext/engine/exception.h"
#include "ext/engine/forbid.h"
#include "ext/engine/parameters.h"
#include "ext/revolt/activity.h"
#include "ext/wait/wait.h"

#include "ext/amp/future_arginfo.h"

zend_class_entry *vt_future_class;
TSRM_TLS uint64_t (*vt_future_task_owner)(void);
TSRM_TLS void (*vt_future_on_callback)(vt_future *future);
TSRM_TLS void (*vt_future_after_callback)(void);
static zend_object_handlers handlers;

static zend_never_inline zend_string *debug_trace(void)
{
    if (!vt_is_debug_enabled()) {
        return NULL;
    }
    zval trace;
    vt_trace_capture(&trace);
    zend_string *text = vt_trace_format(Z_ARR(trace));
    vt_clear_value(&trace);
    return text;
}

vt_future *vt_future_new(void)
{
    vt_future *future = vt_object_new(sizeof(vt_future), vt_future_class, &handlers);
    GC_ADD_FLAGS(&future->std, IS_OBJ_DESTRUCTOR_CALLED); /* Only a failed future needs its destructor. */
    ZVAL_UNDEF(&future->outcome);
    vt_list_init(&future->subscribers);
    vt_list_init(&future->source.node);
    future->callback = NULL;
    future->handled = false;
    future->owner = 0;
    future->trace = NULL;
    vt_site_capture(&future->site);
    if (UNEXPECTED(EG(assertions) > 0)) {
        future->trace = debug_trace();
    }
    return future;
}

/* A pending future that CALLBACK will settle. */
static zend_always_inline vt_future *new_with_callback(zend_object *callback)
{
    vt_future *future = vt_future_new();
    future->callback = vt_retain(callback);
    if (UNEXPECTED(vt_future_task_owner)) {
        future->owner = vt_future_task_owner();
    }
    if (UNEXPECTED(vt_future_on_callback)) {
        vt_future_on_callback(future);
    }
    return future;
}

static zend_object *create(ZEND_ATTRIBUTE_UNUSED zend_class_entry *class)
{
    return &vt_future_new()->std;
}

static void throw_subject(vt_job *job)
{
    vt_throw(vt_retain(job->subject));
}

static void report_if_unhandled(zend_object *object)
{
    static const vt_job_type report_job = {.run = throw_subject, .name = "Amp\\Future::__destruct"};
    vt_future *future = (vt_future *)object;
    /* One that failed during shutdown gets here as objects are being freed, perhaps after its exception. */
    if (!EG(active)) {
        return;
    }
    /* A cancelled task has had no chance to await its coroutines, and must not end the loop for other tasks. */
    if (!future->handled && !(vt_future_task_owner && vt_is_task_cancellation(Z_OBJ(future->outcome)))) {
        zend_object *error = vt_unhandled_future_error(Z_OBJ(future->outcome), future->trace);
        if (future->site.file) {
            vt_exception_locate(error, future->site.file, future->site.line);
        }
        vt_queue(&report_job, error, NULL);
    }
}

static zend_always_inline zend_object *take_callback(vt_future *future)
{
    zend_object *callback = future->callback;
    future->callback = NULL;
    return callback;
}

/* A derived future's closure counts as its source's while it waits, since it can never run once that is gone. */
static vt_future *as_derived(vt_list *subscriber)
{
    zend_object *owner = ((vt_subscriber *)subscriber)->owner;
    return owner->ce == vt_future_class ? (vt_future *)owner : NULL;
}

static void free_future(zend_object *object)
{
    vt_future *future = (vt_future *)object;
    vt_object_free(object);
    vt_list_remove(&future->source.node);
    for (vt_list *node; (node = vt_list_shift(&future->subscribers));) {
        zend_object *callback = as_derived(node) ? take_callback(as_derived(node)) : NULL;
        vt_release_object(((vt_subscriber *)node)->owner);
        vt_clear_object(&callback);
    }
    vt_clear_object(&future->callback);
    vt_clear_value(&future->outcome);
    vt_clear_string(&future->trace);
    vt_clear_string(&future->site.file);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_future *future = (vt_future *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zend_get_gc_buffer_add_zval(buffer, &future->outcome);
    vt_report_object(buffer, vt_list_linked(&future->source.node) ? NULL : future->callback);
    VT_LIST_FOREACH (node, &future->subscribers) {
        vt_report_object(buffer, ((vt_subscriber *)node)->owner);
        vt_report_object(buffer, as_derived(node) ? as_derived(node)->callback : NULL);
    }
    return vt_report_done(buffer, table, count);
}

/* Takes over VALUE. */
static zend_always_inline void conclude(vt_future *future, zval *value, uint32_t tag)
{
    ZEND_ASSERT(!vt_future_is_complete(future) && "a future is settled once");
    ZEND_ASSERT((tag == VT_OUTCOME_VALUE || (tag == VT_OUTCOME_ERROR && Z_TYPE_P(value) == IS_OBJECT)) &&
                "the Z_EXTRA of an outcome says whether it is an exception");
    ZVAL_COPY_VALUE(&future->outcome, value);
    Z_EXTRA(future->outcome) = tag;
    if (tag == VT_OUTCOME_ERROR && !future->handled) {
        GC_DEL_FLAGS(&future->std, IS_OBJ_DESTRUCTOR_CALLED);
    } else if (!Z_COLLECTABLE_P(value)) {
        GC_TYPE_INFO(&future->std) |= GC_NOT_COLLECTABLE << GC_FLAGS_SHIFT; /* It can be in no cycle from now on. */
    }
    vt_subscribers_notify(&future->subscribers, &future->outcome);
}

static zend_always_inline bool check_pending(const vt_future *future)
{
    if (UNEXPECTED(vt_future_is_complete(future))) {
        zend_throw_error(NULL, "Operation is no longer pending");
        return false;
    }
    return true;
}

static zend_always_inline bool check_result(const zval *value)
{
    if (UNEXPECTED(Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value) == vt_future_class)) {
        zend_throw_error(NULL, "Cannot complete with an instance of Amp\\Future");
        return false;
    }
    return true;
}

void vt_future_complete(vt_future *future, zval *value)
{
    if (check_pending(future) && check_result(value)) {
        Z_TRY_ADDREF_P(value);
        conclude(future, value, VT_OUTCOME_VALUE);
    }
}

void vt_future_fail(vt_future *future, zend_object *exception)
{
    if (check_pending(future)) {
        zval value;
        ZVAL_OBJ_COPY(&value, exception);
        conclude(future, &value, VT_OUTCOME_ERROR);
    }
}

void vt_future_settle(vt_future *future, zval *result)
{
    if (EXPECTED(!EG(exception) && check_result(result))) {
        conclude(future, result, VT_OUTCOME_VALUE);
        return;
    }
    vt_clear_value(result);
    zend_object *exception = vt_catch();
    if (exception) {
        ZVAL_OBJ(result, exception);
        conclude(future, result, VT_OUTCOME_ERROR);
    }
}

void vt_future_subscribe(vt_future *future, vt_subscriber *subscriber, const vt_job_type *type, zend_object *owner)
{
    future->handled = true;
    if (!vt_future_is_complete(future)) {
        vt_subscribe(&future->subscribers, subscriber, type, owner);
        return;
    }
    subscriber->type = type;
    subscriber->owner = vt_retain(owner);
    vt_subscriber_notify(subscriber, &future->outcome);
}

static zend_always_inline void after_callback(void)
{
    if (UNEXPECTED(vt_future_after_callback)) {
        vt_future_after_callback();
    }
}

static void run_task(vt_job *job)
{
    vt_future *future = (vt_future *)job->subject;
    zval result;
    vt_call_packed(future->callback, &job->value, &result);
    vt_turn_end(); /* Now, while a stall report can still find the closure in the future. */
    after_callback();
    vt_future_settle(future, &result);
    zend_object *task = take_callback(future);
    vt_clear_object(&job->subject);
    vt_release_object(task);
}

/* Runs the task of its subject, a future. */
static const vt_job_type async_job = {.run = run_task, .name = "Amp\\async"};

vt_future *vt_async(zend_object *closure, zval *arguments)
{
    vt_future *future = new_with_callback(closure);
    vt_queue(&async_job, vt_retain(&future->std), arguments);
    return future;
}

/* The three jobs below settle a derived future, their subject, from the outcome of its source, their value. */

static zend_always_inline void pass_on(vt_job *job)
{
    Z_TRY_ADDREF(job->value);
    conclude((vt_future *)job->subject, &job->value, Z_EXTRA(job->value));
}

/* The job releases the closure after the future, which is the originals' order. */
static zend_always_inline void finish_derivation(vt_job *job)
{
    vt_clear_value(&job->value);
    ZVAL_OBJ(&job->value, take_callback((vt_future *)job->subject));
}

static zend_always_inline void transform(vt_job *job, uint32_t handled_tag)
{
    vt_future *future = (vt_future *)job->subject;
    if (Z_EXTRA(job->value) == handled_tag) {
        zval argument, result;
        ZVAL_COPY(&argument, &job->value);
        vt_call(future->callback, &argument, 1, &result);
        after_callback();
        vt_future_settle(future, &result);
    } else {
        pass_on(job);
    }
    finish_derivation(job);
}

static void run_map(vt_job *job)
{
    transform(job, VT_OUTCOME_VALUE);
}

static void run_catch(vt_job *job)
{
    transform(job, VT_OUTCOME_ERROR);
}

static void run_finally(vt_job *job)
{
    vt_future *future = (vt_future *)job->subject;
    vt_call(future->callback, NULL, 0, NULL);
    after_callback();
    if (EG(exception)) {
        zval result;
        ZVAL_UNDEF(&result);
        vt_future_settle(future, &result);
    } else {
        pass_on(job);
    }
    finish_derivation(job);
}

static zend_always_inline void derive(INTERNAL_FUNCTION_PARAMETERS, const vt_job_type *type)
{
    zend_object *callback;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(callback, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_future *derived = new_with_callback(callback);
    vt_future_subscribe(VT_THIS, &derived->source, type, &derived->std);
    RETURN_OBJ(&derived->std);
}

void vt_future_await(vt_future *future, zval *cancellation, zval *loan, zval *result)
{
    if (vt_future_is_complete(future) && !cancellation && vt_skip_idle_yield(&future->outcome)) {
        future->handled = true;
        if (Z_EXTRA(future->outcome) == VT_OUTCOME_ERROR) {
            vt_throw(vt_retain(Z_OBJ(future->outcome)));
        } else {
            ZVAL_COPY(result, &future->outcome);
        }
        return;
    }

    vt_waiter *waiter = vt_wait_begin("future", &future->std);
    if (!waiter) {
        return;
    }
    waiter->is_bare_suspension = true;
    vt_future_subscribe(future, &waiter->subscriber, &vt_wake_job, &waiter->std);
    if (cancellation) {
        vt_wait_cancel_on(waiter, Z_OBJ_P(cancellation));
        vt_wait_lend(waiter, cancellation);
    }
    if (loan) {
        vt_wait_lend(waiter, loan);
    }
    vt_wait_park(waiter, result);
    vt_wait_end(waiter);
}

ZEND_METHOD(Amp_Future, iterate)
{
    zval *futures, *cancellation = NULL;
    VT_PARAMETERS_START(1, 2)
        Z_PARAM_ITERABLE(futures)
        Z_PARAM_OPTIONAL
        Z_PARAM_OBJECT_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class)
    ZEND_PARSE_PARAMETERS_END();
    RETURN_OBJ(vt_iterator_new(vt_completions_new(futures, cancellation)));
}

ZEND_METHOD(Amp_Future, complete)
{
    zval *value = &EG(uninitialized_zval);
    VT_PARAMETERS_START(0, 1)
        Z_PARAM_OPTIONAL
        Z_PARAM_ZVAL(value)
    ZEND_PARSE_PARAMETERS_END();
    vt_future *future = vt_future_new();
    vt_future_complete(future, value);
    RETURN_OBJ(&future->std);
}

ZEND_METHOD(Amp_Future, error)
{
    zend_object *exception;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(exception, zend_ce_throwable)
    ZEND_PARSE_PARAMETERS_END();
    vt_future *future = vt_future_new();
    vt_future_fail(future, exception);
    RETURN_OBJ(&future->std);
}

ZEND_METHOD(Amp_Future, __construct)
{
    zend_argument_type_error(
        1, "must be of type Amp\\Internal\\FutureState, which is internal; use Amp\\async() or Amp\\DeferredFuture");
}

ZEND_METHOD(Amp_Future, isComplete)
{
    VT_NO_PARAMETERS();
    RETURN_BOOL(vt_future_is_complete(VT_THIS));
}

ZEND_METHOD(Amp_Future, ignore)
{
    VT_NO_PARAMETERS();
    ((vt_future *)VT_THIS)->handled = true;
    RETURN_OBJ_COPY(Z_OBJ_P(ZEND_THIS));
}

ZEND_METHOD(Amp_Future, map)
{
    static const vt_job_type job = {.run = run_map, .name = "Amp\\Future::map"};
    derive(INTERNAL_FUNCTION_PARAM_PASSTHRU, &job);
}

ZEND_METHOD(Amp_Future, catch)
{
    static const vt_job_type job = {.run = run_catch, .name = "Amp\\Future::catch"};
    derive(INTERNAL_FUNCTION_PARAM_PASSTHRU, &job);
}

ZEND_METHOD(Amp_Future, finally)
{
    static const vt_job_type job = {.run = run_finally, .name = "Amp\\Future::finally"};
    derive(INTERNAL_FUNCTION_PARAM_PASSTHRU, &job);
}

ZEND_METHOD(Amp_Future, await)
{
    zval *cancellation = NULL;
    VT_PARAMETERS_START(0, 1)
        Z_PARAM_OPTIONAL
        Z_PARAM_OBJECT_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class)
    ZEND_PARSE_PARAMETERS_END();
    vt_future_await(VT_THIS, cancellation, NULL, return_value);
}

void vt_future_startup(void)
{
    vt_future_class = vt_abbreviate_method_types(register_class_Amp_Future());
    vt_class_init(vt_future_class, &handlers, create, free_future, get_gc);
    vt_forbid_cloning(&handlers);
    handlers.dtor_obj = report_if_unhandled;
}
