/* Coroutines as text, with those that are doing the same thing in one paragraph: dumps and deadlock reports. */
#include "ext/amp/coroutine_id.h"
#include "ext/engine/fiber_frames.h"
#include "ext/inspect/coroutine_scan.h"
#include "ext/inspect/inspect.h"
#include "ext/inspect/text.h"
#include "ext/offload/worker_dump.h"
#include "ext/pool/usage.h"

#define SHOWN_IDS 4
#define SHOWN_WATCHERS 10

typedef struct {
    size_t count;
    uint32_t first[SHOWN_IDS];
} id_list;

typedef struct {
    uint64_t least, most; /* Empty while the least is VT_NEVER. */
} time_range;

typedef struct {
    vt_coroutine_state state;
    vt_site origin;
    zend_string *wait, *trace;
    id_list ids, behind;
    time_range waited, remaining;
    const vt_watcher *nearest;
} group;

typedef struct {
    bool is_deadlock;
    vt_site interrupted;
    size_t states[VT_STATE_COUNT];
    HashTable groups;
} report;

static void add_id(id_list *list, uint32_t id)
{
    for (size_t i = 0; i < MIN(list->count, SHOWN_IDS); i++) {
        if (list->first[i] == id) {
            return;
        }
    }
    if (list->count++ < SHOWN_IDS) {
        list->first[list->count - 1] = id;
    }
}

static void append_ids(smart_str *text, const id_list *list)
{
    for (size_t i = 0; i < MIN(list->count, SHOWN_IDS); i++) {
        smart_str_append_printf(text, "%s#%u", i ? ", " : "", list->first[i]);
    }
    smart_str_appends(text, list->count > SHOWN_IDS ? ", ..." : "");
}

static void widen(time_range *range, uint64_t time)
{
    if (time != VT_NEVER) {
        range->least = MIN(range->least, time);
        range->most = MAX(range->most, time);
    }
}

static void append_range(smart_str *text, const char *prefix, time_range range, const char *suffix)
{
    if (range.least == VT_NEVER) {
        return;
    }
    smart_str_appends(text, prefix);
    vt_append_duration(text, range.least);
    if (range.most - range.least > range.most / 10 + VT_MILLISECOND) {
        smart_str_appends(text, " to ");
        vt_append_duration(text, range.most);
    }
    smart_str_appends(text, suffix);
}

static void append_holder(smart_str *text, vt_lock_holder holder)
{
    smart_str_appends(text, " held by ");
    vt_append_coroutine(text, holder.coroutine);
    if (holder.thread) {
        smart_str_append_printf(text, " of %s %d", USING_ZTS ? "thread" : "process", holder.thread);
    }
}

/* The part of a wait's description that a group has in common. */
static zend_string *describe_wait(const vt_coroutine_view *view)
{
    smart_str text = {0};
    if (!view->reason) {
        return ZSTR_EMPTY_ALLOC();
    }
    if (view->stream) {
        smart_str_appends(&text, view->stream->kind == VT_READABLE ? "a stream to read from" : "a stream to write to");
    } else if (view->signals) {
        zval *signal;
        ZEND_HASH_FOREACH_VAL(view->signals, signal)
            smart_str_appends(&text, text.s ? " or " : "signal ");
            vt_append_signal(&text, Z_LVAL_P(signal));
        ZEND_HASH_FOREACH_END();
    } else if (strcmp(view->reason, "futures") == 0) {
        smart_str_append_printf(&text, "%u future%s", view->pending_futures, view->pending_futures == 1 ? "" : "s");
    } else if (strcmp(view->reason, "loop") == 0) {
        smart_str_appends(&text, "the loop to end");
    } else if (strcmp(view->reason, "offload") == 0) {
        smart_str_appends(&text, "an offloaded task");
    } else {
        smart_str_append_printf(&text, "%s %s", strchr("aeiou", view->reason[0]) ? "an" : "a", view->reason);
    }
    if (view->target_class) {
        smart_str_append_printf(&text, " (%s)", ZSTR_VAL(view->target_class->name));
    }
    if (view->has_lock_holder) {
        append_holder(&text, view->lock_holder);
    }
    if (view->call) {
        smart_str_append_printf(&text, view->is_queued ? " in %s()" : " (%s)", ZSTR_VAL(view->call));
    }
    if (view->is_queued) {
        smart_str_appends(&text, ", which ");
        vt_append_coroutine(&text, view->holder);
        smart_str_appends(&text, " is using");
    }
    vt_append_site(&text, " made at ", view->future_site);
    return smart_str_extract(&text);
}

static group *group_for(report *self, const vt_coroutine_view *view)
{
    zend_string *wait = describe_wait(view);
    smart_str key = {0};
    smart_str_appends(&key, view->id ? vt_state_name(view->state) : "main");
    vt_append_site(&key, "\n", view->origin);
    smart_str_append(&key, wait);
    smart_str_append(&key, view->trace_text);
    smart_str_0(&key);
    group *found = zend_hash_find_ptr(&self->groups, key.s);
    if (!found) {
        group first = {.state = view->state,
                       .origin = view->origin,
                       .wait = zend_string_copy(wait),
                       .trace = zend_string_copy(view->trace_text),
                       .waited.least = VT_NEVER,
                       .remaining.least = VT_NEVER};
        found = zend_hash_add_mem(&self->groups, key.s, &first, sizeof(first));
    }
    smart_str_free(&key);
    zend_string_release(wait);
    return found;
}

static void free_group(zval *entry)
{
    group *self = Z_PTR_P(entry);
    zend_string_release(self->wait);
    zend_string_release(self->trace);
    efree(self);
}

static void add_coroutine(const vt_coroutine_view *view, void *context)
{
    report *self = context;
    if (self->is_deadlock && view->state != VT_STATE_WAITING) {
        return;
    }
    self->states[view->state]++;
    group *own = group_for(self, view);
    add_id(&own->ids, view->id);
    widen(&own->waited, view->waited);
    widen(&own->remaining, view->remaining);
    own->nearest = own->nearest ? own->nearest : view->nearest;
    if (view->behind) {
        zval *id;
        ZEND_HASH_FOREACH_VAL(view->behind, id)
            add_id(&own->behind, (uint32_t)Z_LVAL_P(id));
        ZEND_HASH_FOREACH_END();
    }
}

static bool is_idle(const vt_watcher *watcher)
{
    return !watcher->enabled || !watcher->referenced;
}

static void append_watcher(smart_str *text, const vt_watcher *watcher)
{
    zend_string *id = vt_id_format(watcher->entry.number);
    smart_str_append_printf(text, "%s %s watcher \"%s\"", watcher->enabled ? "unreferenced" : "disabled",
                            vt_watcher_kind_name(watcher->kind), ZSTR_VAL(id));
    zend_string_release(id);
    if (watcher->type) {
        smart_str_append_printf(text, " of %s", watcher->type->name);
    }
    vt_append_site(text, ", callback defined at ", vt_closure_site(watcher->subject));
}

static void append_group(smart_str *text, const report *self, const group *own)
{
    smart_str_appends(text, "\n\n");
    if (own->ids.first[0] == 0) {
        smart_str_appends(text, "{main}");
    } else {
        if (own->ids.count == 1) {
            smart_str_append_printf(text, "Coroutine #%u", own->ids.first[0]);
        } else {
            smart_str_append_printf(text, "%zu coroutines (", own->ids.count);
            append_ids(text, &own->ids);
            smart_str_appendc(text, ')');
        }
        vt_append_site(text, ", started at ", own->origin);
    }

    smart_str_append_printf(text, "\n    %s", vt_state_name(own->state));
    if (own->state == VT_STATE_RUNNING && own->ids.first[0] == vt_coroutine_id(EG(active_fiber))) {
        vt_append_site(text, " at ", self->interrupted);
    }
    append_range(text, " ", own->waited, "");
    if (ZSTR_LEN(own->wait)) {
        smart_str_appends(text, " for ");
        smart_str_append(text, own->wait);
    }
    if (own->behind.count) {
        smart_str_appends(text, own->behind.count > 1 ? ", from coroutines " : ", from coroutine ");
        append_ids(text, &own->behind);
    }
    append_range(text, ", ", own->remaining, " left");
    if (self->is_deadlock && own->nearest && is_idle(own->nearest)) {
        smart_str_appends(text, "\n    might have been woken by ");
        append_watcher(text, own->nearest);
    }
    vt_append_trace(text, own->trace);
}

static void gather(report *self)
{
    zend_hash_init(&self->groups, 0, NULL, free_group, false);
    vt_coroutine_scan(add_coroutine, self);
}

static void append_groups(smart_str *text, report *self)
{
    const group *own;
    ZEND_HASH_FOREACH_PTR(&self->groups, own)
        append_group(text, self, own);
    ZEND_HASH_FOREACH_END();
    zend_hash_destroy(&self->groups);
}

static void append_indented(smart_str *text, const char *lines)
{
    while (*lines) {
        size_t length = strcspn(lines, "\n");
        smart_str_appends(text, length ? "\n    " : "\n");
        smart_str_appendl(text, lines, length);
        lines += length + (lines[length] != '\0');
    }
}

static void append_worker(const vt_worker_view *worker, void *text)
{
    smart_str_append_printf(text, "\n\nWorker %s %d: %s", worker->kind, worker->id, worker->state);
    if (!worker->tasks) {
        smart_str_appends(text, ", no tasks");
        return;
    }
    smart_str_append_printf(text, ", %u task%s", worker->tasks, worker->tasks == 1 ? "" : "s");
    if (worker->cancelled_tasks) {
        smart_str_append_printf(text, " (%u cancelled)", worker->cancelled_tasks);
    }
    smart_str_appends(text, " running for up to ");
    vt_append_duration(text, worker->oldest_task);
    append_indented(text, worker->dump ? worker->dump : "It did not answer, so it is in a long built-in call.");
}

static void append_busy_worker(const vt_worker_view *worker, void *text)
{
    if (worker->tasks) {
        append_worker(worker, text);
    }
}

static void append_pool(const vt_pool *pool, void *text)
{
    if (!pool->active && pool->state == VT_BREAKER_ACTIVE) {
        return;
    }
    smart_str_appends(text, "\n\nPool ");
    vt_append_name(text, pool->name);
    smart_str_append_printf(text, "\n    " ZEND_LONG_FMT " of " ZEND_LONG_FMT " in use", pool->active, pool->max);
    vt_pool_append_borrowers(text, pool);
    smart_str_append_printf(text, "; %zu waiting", vt_pool_count_waiters(pool));
    if (pool->state != VT_BREAKER_ACTIVE) {
        smart_str_append_printf(text, "; the breaker is %s",
                                pool->state == VT_BREAKER_INACTIVE ? "open" : "recovering");
    }
}

/* INTERRUPTED is the line that the running coroutine is on, if its stack does not say. */
static zend_string *dump(vt_site interrupted)
{
    report self = {.interrupted = interrupted};
    gather(&self);
    smart_str text = {0};
    smart_str_append_printf(&text, "Coroutines of process %d:", (int)getpid());
    const char *separator = " ";
    for (vt_coroutine_state state = 0; state < VT_STATE_COUNT; state++) {
        if (self.states[state]) {
            smart_str_append_printf(&text, "%s%zu %s", separator, self.states[state], vt_state_name(state));
            separator = ", ";
        }
    }
    append_groups(&text, &self);
    vt_pools_visit(append_pool, &text);
    vt_workers_visit(append_worker, &text);
    smart_str_appendc(&text, '\n');
    return smart_str_extract(&text);
}

zend_string *vt_dump(void)
{
    return dump((vt_site){0});
}

zend_string *vt_dump_at_interrupt(void)
{
    return dump(vt_interrupted_site(false));
}

static void append_idle_watchers(smart_str *text, const vt_driver *driver)
{
    vt_watcher **watchers = (vt_watcher **)vt_ids_sorted(&driver->watchers);
    size_t count = 0;
    for (size_t i = 0; i < driver->watchers.count; i++) {
        if (is_idle(watchers[i]) && count++ < SHOWN_WATCHERS) {
            smart_str_appends(text, count == 1 ? "\n\nWatchers that do not keep the loop running:\n    " : "\n    ");
            append_watcher(text, watchers[i]);
        }
    }
    if (count > SHOWN_WATCHERS) {
        smart_str_append_printf(text, "\n    and %zu more", count - SHOWN_WATCHERS);
    }
    efree(watchers);
}

zend_string *vt_explain_deadlock(const vt_driver *driver)
{
    report self = {.is_deadlock = true};
    gather(&self);
    smart_str text = {0};
    smart_str_appends(&text, driver->stopped ? "\n\nThe loop was ended by a call to its driver's stop()." : "");
    append_groups(&text, &self);
    vt_pools_visit(append_pool, &text);
    append_idle_watchers(&text, driver);
    vt_workers_visit(append_busy_worker, &text);
    return smart_str_extract(&text);
}
