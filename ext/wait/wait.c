#include "ext/wait/wait.h"

#include "ext/engine/exception.h"
#include "ext/revolt/suspension.h"
#include "ext/wait/component.h"
#include "ext/wait/descriptors.h"

#include "ext/wait/wait_arginfo.h"

#define MAX_SPARE_WAITERS 256

static zend_class_entry *waiter_class;
static zend_object_handlers handlers;

ZEND_TLS vt_waiter *spare[MAX_SPARE_WAITERS];
ZEND_TLS uint32_t spare_count;
ZEND_TLS vt_waiter *main_waiter; /* Borrowed from {main}'s call, which a fatal error leaves holding it. */

static zend_object *create(zend_class_entry *class)
{
    vt_waiter *waiter = vt_object_new(sizeof(vt_waiter), class, &handlers);
    vt_list_init(&waiter->subscriber.node);
    vt_subscription_init(&waiter->subscription);
    waiter->timer = (vt_watch){0};
    waiter->watches = NULL;
    waiter->watch_count = 0;
    waiter->suspension = NULL;
    waiter->parked = false;
    waiter->loan_count = 0;
    ZVAL_UNDEF(&waiter->value);
    ZVAL_UNDEF(&waiter->displaced);
    return &waiter->std;
}

static void free_waiter(zend_object *object)
{
    vt_waiter *waiter = (vt_waiter *)object;
    vt_list_remove(&waiter->subscriber.node);
    vt_subscription_abandon(&waiter->subscription);
    vt_watch_abandon(&waiter->timer);
    if (waiter->watches) {
        vt_wait_stop_watches(waiter, vt_raw_watch_abandon);
    }
    vt_clear_object(&waiter->suspension);
    vt_clear_value(&waiter->value);
    vt_clear_value(&waiter->displaced);
    for (uint32_t i = 0; i < waiter->loan_count; i++) {
        vt_clear_value(&waiter->loans[i]);
    }
    vt_object_free(object);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_waiter *waiter = (vt_waiter *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, waiter->suspension);
    vt_report_object(buffer, waiter->subscription.cancellation);
    vt_report_object(buffer, waiter->timer.driver);
    for (uint32_t i = 0; i < waiter->watch_count; i++) {
        vt_report_object(buffer, waiter->watches[i].watch.driver);
    }
    zend_get_gc_buffer_add_zval(buffer, &waiter->value);
    zend_get_gc_buffer_add_zval(buffer, &waiter->displaced);
    for (uint32_t i = 0; i < waiter->loan_count; i++) {
        zend_get_gc_buffer_add_zval(buffer, &waiter->loans[i]);
    }
    return vt_report_done(buffer, table, count);
}

vt_waiter *vt_wait_begin(const char *reason, zend_object *target)
{
    zend_object *suspension = vt_get_suspension();
    if (UNEXPECTED(!suspension)) {
        return NULL;
    }
    vt_waiter *waiter = spare_count ? spare[--spare_count] : (vt_waiter *)create(waiter_class);
    waiter->suspension = suspension;
    waiter->subscriber.type = NULL;
    waiter->outcome = VT_WAIT_PENDING;
    waiter->is_bare_suspension = false;
    waiter->reason = reason;
    waiter->target = target;
    waiter->data = NULL;
    return waiter;
}

static zend_always_inline void conclude(vt_waiter *waiter, vt_wait_outcome outcome, zval *value)
{
    if (waiter->outcome != VT_WAIT_PENDING) {
        return;
    }
    waiter->outcome = outcome;
    ZVAL_COPY(&waiter->value, value);
    vt_unsubscribe(&waiter->subscriber);
    if (waiter->parked) {
        vt_resume(waiter->suspension, waiter->is_bare_suspension ? value : &EG(uninitialized_zval));
    }
}

void vt_wake(vt_waiter *waiter, zval *value)
{
    conclude(waiter, VT_WAIT_WOKEN, value ? value : &EG(uninitialized_zval));
}

void vt_wake_throw(vt_waiter *waiter, zend_object *exception)
{
    zval value;
    ZVAL_OBJ(&value, exception);
    conclude(waiter, VT_WAIT_FAILED, &value);
}

static void on_wake(vt_job *job)
{
    conclude((vt_waiter *)job->subject, Z_EXTRA(job->value) ? VT_WAIT_FAILED : VT_WAIT_WOKEN,
             Z_ISUNDEF(job->value) ? &EG(uninitialized_zval) : &job->value);
}

const vt_job_type vt_wake_job = {.run = on_wake, .name = "Amp\\Future::await"};

void vt_wait_enlist(vt_waiter *waiter, vt_list *list)
{
    vt_subscribe(list, &waiter->subscriber, &vt_wake_job, &waiter->std);
}

static void on_timeout(vt_job *job)
{
    conclude((vt_waiter *)job->subject, VT_WAIT_TIMED_OUT, &EG(uninitialized_zval));
}

const vt_job_type vt_timeout_job = {.run = on_timeout, .name = "Amp\\delay"};

void vt_wait_limit(vt_waiter *waiter, double seconds)
{
    if (!EG(exception)) {
        vt_watch_timer(&waiter->timer, seconds, false, &vt_timeout_job, &waiter->std);
    }
}

void vt_wait_until(vt_waiter *waiter, uint64_t deadline)
{
    if (deadline != VT_NEVER) {
        vt_wait_limit(waiter, (double)vt_time_left(deadline) / VT_SECOND);
    }
}

static void on_cancellation(vt_job *job)
{
    vt_waiter *waiter = (vt_waiter *)job->subject;
    zend_object *reason = vt_cancellation_reason(job, zend_ce_throwable);
    if (reason && !vt_waiter_is_notified(waiter)) {
        vt_wake_throw(waiter, reason);
    }
}

void vt_wait_cancel_on(vt_waiter *waiter, zend_object *cancellation)
{
    static const vt_job_type cancellation_job = {.run = on_cancellation, .name = "Amp\\Cancellation::subscribe"};
    if (cancellation && !EG(exception)) {
        vt_cancellation_subscribe(&waiter->subscription, cancellation, &cancellation_job, &waiter->std);
    }
}

static zend_always_inline void exchange(zval *left, zval *right)
{
    zval first;
    ZVAL_COPY_VALUE(&first, left);
    ZVAL_COPY_VALUE(left, right);
    ZVAL_COPY_VALUE(right, &first);
}

/* Swaps references between the C frame and places that the collector sees; doing it again swaps them back. The waiter
 * itself goes into the fiber's spare slot. */
static zend_always_inline void exchange_loans(vt_waiter *waiter, zend_fiber *fiber)
{
    exchange(&waiter->displaced, vt_fiber_spare_slot(fiber));
    for (uint32_t i = 0; i < waiter->loan_count; i++) {
        exchange(&waiter->loans[i], waiter->lenders[i]);
    }
}

static zend_always_inline void suspend_once(vt_waiter *waiter, zend_fiber *fiber, zval *resumed_with)
{
    vt_waiter *outer = main_waiter;
    if (fiber) {
        ZVAL_OBJ(&waiter->displaced, &waiter->std);
        exchange_loans(waiter, fiber);
    } else {
        main_waiter = waiter;
    }
    waiter->parked = true;
    vt_suspend(waiter->suspension, resumed_with);
    waiter->parked = false;
    if (fiber) {
        exchange_loans(waiter, fiber);
        ZVAL_UNDEF(&waiter->displaced);
    } else {
        main_waiter = outer;
    }
}

vt_wait_outcome vt_wait_park(vt_waiter *waiter, zval *value)
{
    zend_fiber *fiber = EG(active_fiber);
    /* Preparing may run a destructor that ends this very wait. */
    while (waiter->outcome == VT_WAIT_PENDING && !EG(exception) && vt_prepare_to_park() &&
           waiter->outcome == VT_WAIT_PENDING) {
        zval resumed_with;
        ZVAL_UNDEF(&resumed_with);
        suspend_once(waiter, fiber, &resumed_with);
        if (UNEXPECTED(waiter->outcome == VT_WAIT_PENDING) && waiter->is_bare_suspension && !EG(exception)) {
            vt_wake(waiter, &resumed_with);
        }
        vt_clear_value(&resumed_with);
    }

    if (UNEXPECTED(EG(exception))) {
        return VT_WAIT_FAILED;
    }
    if (UNEXPECTED(waiter->outcome == VT_WAIT_FAILED)) {
        vt_throw(vt_retain(Z_OBJ(waiter->value)));
    } else if (waiter->outcome == VT_WAIT_WOKEN && value) {
        ZVAL_COPY_VALUE(value, &waiter->value);
        ZVAL_UNDEF(&waiter->value);
    }
    return waiter->outcome;
}

void vt_wait_end(vt_waiter *waiter)
{
    ZEND_ASSERT(!waiter->parked && "only the fiber that waited ends its wait");
    if (UNEXPECTED(waiter->outcome == VT_WAIT_PENDING)) {
        waiter->outcome = VT_WAIT_FAILED; /* So that a wake-up that is already queued does nothing. */
        /* An await that is cut short stays subscribed, to no effect but on when the result is released. */
        if (!waiter->is_bare_suspension) {
            vt_unsubscribe(&waiter->subscriber);
        }
    }
    waiter->target = NULL;
    waiter->loan_count = 0;
    if (waiter->timer.driver) {
        vt_watch_cancel(&waiter->timer);
    }
    if (waiter->watches) {
        vt_wait_stop_watches(waiter, vt_raw_watch_stop);
    }
    if (waiter->subscription.cancellation) {
        vt_cancellation_unsubscribe(&waiter->subscription);
    }
    vt_clear_object(&waiter->suspension);
    vt_clear_value(&waiter->value);
    if (GC_REFCOUNT(&waiter->std) == 1 && spare_count < MAX_SPARE_WAITERS) {
        spare[spare_count++] = waiter;
    } else {
        vt_release_object(&waiter->std);
    }
}

vt_waiter *vt_waiter_of(zend_fiber *fiber)
{
    if (!fiber) {
        return main_waiter;
    }
    const zval *slot = vt_fiber_spare_slot(fiber);
    return Z_TYPE_P(slot) == IS_OBJECT && Z_OBJCE_P(slot) == waiter_class ? (vt_waiter *)Z_OBJ_P(slot) : NULL;
}

bool vt_wait_abort(zend_fiber *fiber, zend_object *exception)
{
    vt_waiter *waiter = vt_waiter_of(fiber);
    if (waiter) {
        bool is_pending = waiter->outcome == VT_WAIT_PENDING;
        vt_wake_throw(waiter, exception);
        return is_pending;
    }
    vt_suspension *suspension = vt_suspension_pending_in(fiber);
    if (suspension) {
        zval value;
        ZVAL_OBJ(&value, exception);
        vt_suspension_resume(suspension, &value, true);
    }
    return suspension != NULL;
}

void vt_wait_deactivate(void)
{
    while (spare_count) {
        vt_release_object(&spare[--spare_count]->std);
    }
}

void vt_wait_after_request(void)
{
    spare_count = 0;
    main_waiter = NULL;
}

void vt_wait_startup(void)
{
    waiter_class = register_class_Voltaic_Internal_Waiter();
    vt_class_init(waiter_class, &handlers, create, free_waiter, get_gc);
    vt_forbid_construction(&handlers);
}
