#include "ext/revolt/watchers.h"

#include "ext/engine/call.h"
#include "ext/revolt/errors.h"

/* Never run as such: it names a job whose subject is a user's closure. */
static const vt_job_type callback_job = {.name = "{closure}"};

static bool is_timer(const vt_watcher *watcher)
{
    return watcher->kind == VT_DELAY || watcher->kind == VT_REPEAT;
}

static zend_always_inline void enable(vt_driver *driver, vt_watcher *watcher)
{
    watcher->enabled = true;
    driver->keeping_alive += watcher->referenced;
    vt_list_append(watcher->kind == VT_DEFER ? &driver->deferred : &driver->enabling, &watcher->node);
}

static zend_always_inline vt_watcher *add(vt_driver *driver, vt_watcher_kind kind, const vt_job_type *type,
                                          zend_object *subject)
{
    vt_watcher *watcher = emalloc(sizeof(vt_watcher));
    vt_ids_add(&driver->watchers, &watcher->entry);
    watcher->id = NULL;
    watcher->subject = vt_retain(subject);
    watcher->type = type;
    watcher->kind = kind;
    watcher->referenced = true;
    watcher->active = watcher->scheduled = watcher->cancelled = false;
    watcher->times_due = 0;
    enable(driver, watcher);
    if (!type) {
        vt_job_register_callback(subject);
    }
    return watcher;
}

vt_watcher *vt_watcher_defer(vt_driver *driver, zend_object *closure)
{
    return add(driver, VT_DEFER, NULL, closure);
}

vt_watcher *vt_watcher_timer(vt_driver *driver, vt_watcher_kind kind, double seconds, const vt_job_type *type,
                             zend_object *subject)
{
    if (UNEXPECTED(!(seconds >= 0))) {
        zend_throw_error(NULL, "%s must be greater than or equal to zero", kind == VT_DELAY ? "Delay" : "Interval");
        return NULL;
    }
    uint64_t now = vt_now(); /* First, since reading the clock waits for every earlier instruction. */
    vt_watcher *watcher = add(driver, kind, type, subject);
    watcher->interval = vt_duration(seconds);
    watcher->timer.deadline = watcher->interval == VT_NEVER ? VT_NEVER : now + watcher->interval;
    return watcher;
}

vt_watcher *vt_watcher_stream(vt_driver *driver, vt_watcher_kind kind, zval *stream, const vt_job_type *type,
                              zend_object *subject)
{
    if (Z_TYPE_P(stream) != IS_RESOURCE) {
        zend_argument_type_error(1, "must be a stream resource, %s given", zend_zval_type_name(stream));
        return NULL;
    }
    /* A stream that has been closed is reported by the next tick, with the callback's name. */
    if (Z_RES_TYPE_P(stream) >= 0 && !vt_open_stream(Z_RES_P(stream))) {
        zend_argument_type_error(1, "must be a stream resource, %s resource given",
                                 zend_rsrc_list_get_rsrc_type(Z_RES_P(stream)));
        return NULL;
    }
    struct vt_watched_stream *watched = vt_stream_attach(driver, Z_RES_P(stream));
    vt_watcher *watcher = add(driver, kind, type, subject);
    watcher->stream = watched;
    watcher->resource = Z_RES_P(stream);
    GC_ADDREF(watcher->resource);
    return watcher;
}

vt_watcher *vt_watcher_signal(vt_driver *driver, zend_long signal, const vt_job_type *type, zend_object *subject)
{
    if (!vt_signal_prepare(driver, signal)) {
        return NULL;
    }
    vt_watcher *watcher = add(driver, VT_SIGNAL, type, subject);
    watcher->signal = (int)signal;
    return watcher;
}

void vt_watcher_enable(vt_driver *driver, vt_watcher *watcher)
{
    if (watcher->enabled) {
        return;
    }
    if (is_timer(watcher)) {
        watcher->timer.deadline = vt_deadline(watcher->interval);
    }
    enable(driver, watcher);
}

static zend_always_inline void disable(vt_driver *driver, vt_watcher *watcher)
{
    if (!watcher->enabled) {
        return;
    }
    ZEND_ASSERT(driver->keeping_alive >= watcher->referenced && "Every enabled, referenced watcher is counted");
    watcher->enabled = false;
    driver->keeping_alive -= watcher->referenced;
    if (!watcher->active) {
        vt_list_remove(&watcher->node);
        return;
    }
    watcher->active = false;
    if (watcher->scheduled) {
        watcher->scheduled = false;
        vt_timers_remove(&driver->timers, &watcher->timer);
    } else if (vt_watcher_is_stream(watcher)) {
        vt_stream_deactivate(watcher);
    } else if (watcher->kind == VT_SIGNAL) {
        vt_signal_deactivate(driver, watcher);
    }
}

void vt_watcher_disable(vt_driver *driver, vt_watcher *watcher)
{
    disable(driver, watcher);
}

void vt_watcher_set_referenced(vt_driver *driver, vt_watcher *watcher, bool referenced)
{
    if (watcher->enabled) {
        driver->keeping_alive += (size_t)referenced - (size_t)watcher->referenced;
    }
    watcher->referenced = referenced;
}

/* Frees a watcher that the driver no longer knows. */
static void destroy(vt_watcher *watcher)
{
    ZEND_ASSERT(!watcher->enabled && !watcher->times_due && "No list still points to the watcher");
    zend_object *subject = watcher->subject;
    zend_resource *resource = vt_watcher_is_stream(watcher) ? watcher->resource : NULL;
    vt_clear_string(&watcher->id);
    efree_size(watcher, sizeof(vt_watcher));
    vt_clear_object(&subject);
    if (resource) {
        zend_list_delete(resource);
    }
}

static zend_always_inline void withdraw(vt_driver *driver, vt_watcher *watcher)
{
    disable(driver, watcher);
    if (vt_watcher_is_stream(watcher)) {
        vt_stream_detach(watcher->stream);
    }
}

void vt_watcher_cancel(vt_driver *driver, vt_watcher *watcher)
{
    withdraw(driver, watcher);
    vt_ids_remove(&driver->watchers, &watcher->entry);
    watcher->cancelled = true;
    if (!watcher->times_due) {
        destroy(watcher);
    }
}

void vt_watcher_mark_due(vt_driver *driver, vt_watcher *watcher)
{
    if (UNEXPECTED(driver->due_count == driver->due_capacity)) {
        /* Room for all, up to a point, so that memory use does not depend on how many happen to be due together. */
        uint32_t capacity = MAX(MIN(driver->watchers.size, 4096), 2 * driver->due_capacity);
        driver->due = safe_erealloc(driver->due, capacity, sizeof(*driver->due), 0);
        driver->due_capacity = capacity;
    }
    driver->due[driver->due_count++] = watcher;
    watcher->times_due++;
}

void vt_watchers_activate(vt_driver *driver)
{
    for (vt_list *node; (node = vt_list_shift(&driver->enabling));) {
        vt_watcher *watcher = VT_CONTAINER(node, vt_watcher, node);
        watcher->active = true;
        if (is_timer(watcher)) {
            watcher->scheduled = true;
            watcher->timer.is_raw = false;
            vt_timers_add(&driver->timers, &watcher->timer, watcher->interval);
        } else if (vt_watcher_is_stream(watcher)) {
            vt_stream_activate(watcher);
        } else {
            vt_signal_activate(driver, watcher);
        }
    }
    for (vt_list *node; (node = vt_list_shift(&driver->deferred));) {
        vt_watcher *watcher = VT_CONTAINER(node, vt_watcher, node);
        watcher->active = true;
        vt_watcher_mark_due(driver, watcher);
    }
}

vt_watcher *vt_watchers_take_due(vt_driver *driver)
{
    while (driver->due_taken < driver->due_count) {
        vt_watcher *watcher = driver->due[driver->due_taken++];
        watcher->times_due--;
        if (EXPECTED(watcher->active)) {
            return watcher;
        }
        if (watcher->cancelled && !watcher->times_due) {
            destroy(watcher);
            if (EG(exception)) {
                return NULL;
            }
        }
    }
    driver->due_taken = driver->due_count = 0;
    return NULL;
}

/* ARGUMENTS has room for the identifier first. */
static zend_always_inline void call_user(vt_job *job, zval *arguments)
{
    zval result;
    ZVAL_COPY(&arguments[0], &job->value);
    vt_call(job->subject, arguments, Z_ISUNDEF(arguments[1]) ? 1 : 2, &result);
    if (UNEXPECTED(Z_TYPE(result) > IS_NULL)) {
        vt_clear_value(&result);
        vt_throw_non_null_return(Z_STR(job->value), job->subject);
    }
}

void vt_watcher_fire(vt_driver *driver, vt_watcher *watcher, vt_job *job)
{
    ZEND_ASSERT(!job->type && !job->subject && "The runner has released its last job");
    const vt_job_type *type = watcher->type;
    zval arguments[2];
    ZVAL_UNDEF(&arguments[1]);
    job->type = type ? type : &callback_job;
    Z_EXTRA(job->value) = 0;
    if (!type) {
        ZVAL_NEW_STR(&job->value, zend_string_copy(vt_watcher_id(watcher)));
    }

    if (watcher->kind == VT_DEFER || watcher->kind == VT_DELAY) {
        job->subject = watcher->subject;
        driver->keeping_alive -= watcher->referenced;
        vt_ids_remove(&driver->watchers, &watcher->entry);
        vt_clear_string(&watcher->id);
        efree_size(watcher, sizeof(vt_watcher));
    } else {
        job->subject = vt_retain(watcher->subject);
        if (watcher->kind == VT_REPEAT) {
            disable(driver, watcher);
            vt_watcher_enable(driver, watcher);
        } else if (watcher->kind == VT_SIGNAL) {
            ZVAL_LONG(type ? &job->value : &arguments[1], watcher->signal);
        } else if (!type) {
            ZVAL_RES(&arguments[1], watcher->resource);
            GC_ADDREF(watcher->resource);
        }
    }

    vt_job_begin(job);
    if (type) {
        type->run(job);
    } else {
        call_user(job, arguments);
    }
}

const char *vt_watcher_kind_name(vt_watcher_kind kind)
{
    static const char *const names[] = {"Defer", "Delay", "Repeat", "Readable", "Writable", "Signal"};
    return names[kind];
}

void vt_watchers_free(vt_driver *driver)
{
    while (driver->due_taken < driver->due_count) {
        vt_watchers_take_due(driver);
    }
    vt_id_entry *chain = vt_ids_drain(&driver->watchers);
    for (vt_id_entry *entry = chain; entry; entry = entry->next) {
        withdraw(driver, (vt_watcher *)entry);
    }
    for (vt_id_entry *next; chain; chain = next) {
        next = chain->next;
        destroy((vt_watcher *)chain);
    }
    if (driver->due) {
        efree(driver->due);
    }
}
