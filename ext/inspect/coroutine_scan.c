/* Fibers are found among the engine's objects, so that keeping track of them costs a running program nothing. */
#include "ext/inspect/coroutine_scan.h"

#include "ext/amp/completions.h"
#include "ext/amp/coroutine_id.h"
#include "ext/engine/fiber_frames.h"
#include "ext/engine/live_objects.h"
#include "ext/inspect/wake_sources.h"
#include "ext/revolt/scheduler.h"
#include "ext/revolt/suspension.h"
#include "ext/yield/yield.h"

/* How near a watcher must be to a Suspension to count as what it waits for. Writers keep theirs in a queue. */
#define MAX_STREAM_DISTANCE 3
#define MAX_OTHER_DISTANCE 1

typedef struct scan {
    void (*visit)(const vt_coroutine_view *view, void *context);
    void *context;
    uint64_t now;
    vt_wake_source *sources;
    /* By the handle of a waiter, or of its target: a number or a list of them. */
    HashTable behind;  /* The ids of the coroutines that are to settle its futures. */
    HashTable signals; /* The signals that wake it. */
} scan;

const char *vt_state_name(vt_coroutine_state state)
{
    static const char *const names[] = {"running", "ready", "queued", "waiting", "suspended"};
    return names[state];
}

vt_site vt_coroutine_origin(zend_fiber *fiber)
{
    const vt_future *future = vt_fiber_future(fiber);
    if (future && future->site.file) {
        return future->site;
    }
    const vt_runner *runner = fiber ? vt_as_runner(fiber) : NULL;
    vt_site site = vt_fiber_first_function(fiber);
    return site.file ? site : vt_closure_site(runner ? runner->job.subject : NULL);
}

/* Most objects have one number, and there may be very many objects: so a list is made only for a second. */
static void relate(HashTable *relation, const zend_object *object, zend_long number)
{
    zval *numbers = zend_hash_index_lookup(relation, object->handle);
    if (Z_TYPE_P(numbers) == IS_NULL) {
        ZVAL_LONG(numbers, number);
        return;
    }
    convert_to_array(numbers);
    add_next_index_long(numbers, number);
}

/* Owned, or NULL. */
static HashTable *related(const HashTable *relation, const zend_object *object)
{
    zval numbers, *found = zend_hash_index_find(relation, object->handle);
    if (!found) {
        return NULL;
    }
    ZVAL_COPY(&numbers, found);
    convert_to_array(&numbers);
    return Z_ARR(numbers);
}

/* Records TASK's coroutine as what each of its waiters waits for, also through map(), catch() and finally(). */
static void note_listeners(scan *self, ZEND_ATTRIBUTE_UNUSED zend_fiber *fiber, vt_future *task)
{
    zend_ptr_stack futures;
    zend_ptr_stack_init(&futures);
    for (vt_future *future = task; future; future = futures.top ? zend_ptr_stack_pop(&futures) : NULL) {
        VT_LIST_FOREACH (node, &future->subscribers) {
            zend_object *owner = VT_CONTAINER(node, vt_subscriber, node)->owner;
            if (owner->ce == vt_future_class) {
                zend_ptr_stack_push(&futures, owner);
            } else {
                relate(&self->behind, owner, task->std.handle);
            }
        }
    }
    zend_ptr_stack_destroy(&futures);
}

static void note_signal(const vt_watcher *watcher, void *context)
{
    if (watcher->kind == VT_SIGNAL && watcher->subject) {
        relate(&((scan *)context)->signals, watcher->subject, watcher->signal);
    }
}

static const vt_suspension *pending_suspension(zend_fiber *fiber)
{
    const vt_fiber_state *state = fiber ? vt_fiber_state_of(fiber, false) : NULL;
    const vt_list *list = !fiber ? vt_drivers() : state ? &state->suspensions : NULL;
    for (vt_list *node = list ? list->next : NULL; node != list; node = node->next) {
        const vt_suspension *suspension = fiber ? VT_CONTAINER(node, vt_suspension, fiber_node)
                                                : VT_CONTAINER(node, vt_driver, node)->main_suspension;
        if (suspension && suspension->pending) {
            return suspension;
        }
    }
    return NULL;
}

static uint64_t time_until(const scan *self, uint64_t deadline)
{
    return deadline == VT_NEVER ? VT_NEVER : MAX(deadline, self->now) - self->now;
}

static void describe_timer(const scan *self, vt_coroutine_view *view, const vt_watcher *timer)
{
    if (timer && timer->enabled) {
        view->remaining = time_until(self, timer->timer.deadline);
    }
}

static void describe_waiter(const scan *self, vt_coroutine_view *view, const vt_waiter *waiter)
{
    const zend_object *target = waiter->target;
    view->reason = waiter->reason;
    view->nearest = self->sources[waiter->std.handle].watcher;
    view->signals = related(&self->signals, &waiter->std);
    if (waiter->timer.number) {
        describe_timer(self, view, vt_watcher_find((vt_driver *)waiter->timer.driver, waiter->timer.number));
    }
    const vt_raw_watch *last = waiter->watch_count ? &waiter->watches[waiter->watch_count - 1] : NULL;
    if (last && last->type && last->is_timer) {
        view->remaining = time_until(self, last->timer.deadline);
    }
    if (!target) {
        return;
    }
    if (target->ce == vt_future_class) {
        view->future_site = ((const vt_future *)target)->site;
        view->pending_futures = 1;
        view->behind = related(&self->behind, &waiter->std);
    } else if (strcmp(waiter->reason, "futures") == 0) {
        VT_LIST_FOREACH (node, &((const vt_completions *)target)->pending) {
            view->pending_futures++;
        }
        view->behind = related(&self->behind, target);
    } else {
        view->target_class = target->ce;
        view->has_lock_holder = vt_lock_holder_of(target, &view->lock_holder);
    }
}

/* Libraries wait for a stream or a timer with a Suspension that the watcher's callback resumes. */
static void describe_suspension(const scan *self, vt_coroutine_view *view, const vt_suspension *suspension)
{
    vt_wake_source source = self->sources[suspension->std.handle];
    const vt_watcher *watcher = view->nearest = source.watcher;
    view->reason = "suspension";
    if (!watcher || source.distance > (vt_watcher_is_stream(watcher) ? MAX_STREAM_DISTANCE : MAX_OTHER_DISTANCE)) {
        return;
    }
    if (vt_watcher_is_stream(watcher)) {
        view->reason = "stream";
        view->stream = watcher;
    } else if (watcher->kind == VT_SIGNAL) {
        view->reason = "signal";
        view->signals = related(&self->signals, watcher->subject);
    } else if (watcher->kind != VT_DEFER) {
        view->reason = "timer";
        describe_timer(self, view, watcher);
    }
}

/* Why {main} is not running, when it has no suspension pending. */
static vt_coroutine_state main_state(vt_coroutine_view *view)
{
    const vt_list *drivers = vt_drivers();
    VT_LIST_FOREACH (node, drivers) {
        const vt_driver *driver = VT_CONTAINER(node, vt_driver, node);
        if (driver->in_run && driver->main_wakeup) {
            return VT_STATE_READY;
        }
        if (driver->in_run) {
            view->reason = "loop";
            return VT_STATE_WAITING;
        }
    }
    return VT_STATE_RUNNING;
}

static vt_coroutine_state describe_state(const scan *self, vt_coroutine_view *view, zend_fiber *fiber)
{
    if (fiber && !vt_fiber_is_suspended(fiber)) {
        return VT_STATE_RUNNING;
    }
    const vt_suspension *suspension = pending_suspension(fiber);
    const vt_waiter *waiter = fiber || suspension || EG(active_fiber) ? vt_waiter_of(fiber) : NULL;
    if (waiter && (waiter->outcome != VT_WAIT_PENDING || vt_waiter_is_notified(waiter))) {
        return VT_STATE_READY;
    }
    if (waiter) {
        describe_waiter(self, view, waiter);
    } else if (suspension) {
        describe_suspension(self, view, suspension);
    } else if (!fiber) {
        return main_state(view);
    } else {
        const zend_function *function = vt_fiber_stopped_in(fiber);
        return function->common.scope == vt_suspension_class ? VT_STATE_READY : VT_STATE_SUSPENDED;
    }
    if (suspension) {
        view->waited = suspension->since ? self->now - suspension->since : 0;
    }
    return VT_STATE_WAITING;
}

static void show(scan *self, zend_fiber *fiber, vt_future *task)
{
    zval trace;
    vt_coroutine_view view = {.trace = &trace, .waited = VT_NEVER, .remaining = VT_NEVER};
    if (task && !fiber) {
        view.id = task->std.handle;
        view.state = VT_STATE_QUEUED;
        view.origin = task->site;
        ZVAL_EMPTY_ARRAY(&trace);
    } else {
        view.id = vt_coroutine_id(fiber);
        view.state = describe_state(self, &view, fiber);
        view.origin = vt_coroutine_origin(fiber);
        vt_fiber_trace(fiber, &trace);
        vt_parked_call parked = vt_parked_call_of(fiber);
        view.call = parked.name;
        view.is_queued = parked.is_queued;
        view.holder = parked.is_queued ? vt_coroutine_id(parked.holder) : 0;
    }
    view.trace_text = vt_trace_format(Z_ARR(trace));
    self->visit(&view, self->context);
    zend_string_release(view.trace_text);
    vt_clear_string(&view.call);
    zval_ptr_dtor_nogc(&trace);
    if (view.behind) {
        zend_array_release(view.behind);
    }
    if (view.signals) {
        zend_array_release(view.signals);
    }
}

static bool is_coroutine(zend_fiber *fiber)
{
    const vt_runner *runner = vt_as_runner(fiber);
    return vt_fiber_is_live(fiber) && (!runner || runner->job.type);
}

/* Calls VISIT with each fiber and its future, if any, and then with each task that has no fiber yet. */
static void each_coroutine(scan *self, void (*visit)(scan *, zend_fiber *, vt_future *))
{
    uint32_t handle = 0;
    for (zend_fiber *fiber; (fiber = (zend_fiber *)vt_next_instance(zend_ce_fiber, &handle));) {
        if (is_coroutine(fiber)) {
            visit(self, fiber, vt_fiber_future(fiber));
        }
    }
    const vt_list *drivers = vt_drivers();
    VT_LIST_FOREACH (node, drivers) {
        const vt_microtasks *microtasks = &VT_CONTAINER(node, vt_driver, node)->microtasks;
        for (const vt_job *job = microtasks->first; job != microtasks->end; job++) {
            vt_future *task = vt_job_future(job);
            if (task) {
                visit(self, NULL, task);
            }
        }
    }
}

void vt_coroutine_scan(void (*visit)(const vt_coroutine_view *view, void *context), void *context)
{
    /* An interrupt may come while an exception is on its way, and a collection would run destructors. */
    zend_object *exception = EG(exception);
    EG(exception) = NULL;
    bool was_collecting = gc_enable(false);

    scan self = {.visit = visit, .context = context, .now = vt_now(), .sources = vt_wake_sources_find()};
    zend_hash_init(&self.behind, 0, NULL, ZVAL_PTR_DTOR, false);
    zend_hash_init(&self.signals, 0, NULL, ZVAL_PTR_DTOR, false);
    vt_watchers_visit(note_signal, &self);
    each_coroutine(&self, note_listeners);

    show(&self, NULL, NULL);
    each_coroutine(&self, show);

    zend_hash_destroy(&self.behind);
    zend_hash_destroy(&self.signals);
    free(self.sources);
    gc_enable(was_collecting);
    EG(exception) = exception;
}
