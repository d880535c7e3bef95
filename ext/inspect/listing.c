/* Voltaic\coroutines(). */
#include "ext/inspect/coroutine_scan.h"
#include "ext/inspect/inspect.h"

typedef struct {
    zval *entries;
    HashTable traces; /* By their text, so that equal ones share an array. */
} listing;

static void add_site(zval *entry, vt_site site)
{
    if (site.file) {
        add_assoc_str(entry, "file", zend_string_copy(site.file));
        add_assoc_long(entry, "line", site.line);
    } else {
        add_assoc_null(entry, "file");
        add_assoc_null(entry, "line");
    }
}

static void add_seconds(zval *entry, const char *key, uint64_t time)
{
    if (time != VT_NEVER) {
        add_assoc_double(entry, key, (double)time / VT_SECOND);
    }
}

static void add_numbers(zval *entry, const char *key, HashTable *numbers)
{
    add_assoc_array(entry, key, numbers ? zend_array_dup(numbers) : zend_new_array(0));
}

static void describe_wait(zval *wait, const vt_coroutine_view *view)
{
    array_init(wait);
    add_assoc_string(wait, "type", view->reason);
    add_seconds(wait, "elapsed", view->waited);
    add_seconds(wait, "remaining", view->remaining);
    if (view->target_class) {
        add_assoc_str(wait, "class", zend_string_copy(view->target_class->name));
    }
    if (view->has_lock_holder) {
        add_assoc_long(wait, "holder", view->lock_holder.coroutine);
        if (view->lock_holder.thread) {
            add_assoc_long(wait, "holder_pid", view->lock_holder.thread);
        }
    }
    if (view->call) {
        add_assoc_str(wait, "call", zend_string_copy(view->call));
    }
    if (view->is_queued) {
        add_assoc_long(wait, "holder", view->holder);
    }
    if (view->future_site.file) {
        add_site(wait, view->future_site);
    }
    if (view->pending_futures) {
        add_assoc_long(wait, "pending", view->pending_futures);
        add_numbers(wait, "coroutines", view->behind);
    }
    if (view->signals) {
        add_numbers(wait, "signals", view->signals);
    }
    if (view->stream) {
        add_assoc_long(wait, "stream", view->stream->resource->handle);
        add_assoc_string(wait, "until", view->stream->kind == VT_READABLE ? "readable" : "writable");
    }
}

static void add_entry(const vt_coroutine_view *view, void *context)
{
    listing *self = context;
    zval entry, wait;
    array_init(&entry);
    add_assoc_long(&entry, "id", view->id);
    add_assoc_string(&entry, "state", vt_state_name(view->state));
    add_site(&entry, view->origin);
    ZVAL_NULL(&wait);
    if (view->reason) {
        describe_wait(&wait, view);
    }
    add_assoc_zval(&entry, "wait", &wait);

    zval *trace = zend_hash_lookup(&self->traces, view->trace_text);
    if (Z_TYPE_P(trace) == IS_NULL) {
        ZVAL_COPY(trace, view->trace);
    }
    Z_TRY_ADDREF_P(trace);
    add_assoc_zval(&entry, "stack", trace);
    add_next_index_zval(self->entries, &entry);
}

void vt_list_coroutines(zval *result)
{
    listing self = {.entries = result};
    array_init(result);
    zend_hash_init(&self.traces, 0, NULL, ZVAL_PTR_DTOR, false);
    vt_coroutine_scan(add_entry, &self);
    zend_hash_destroy(&self.traces);
}
