/* One breadth-first search from all watchers at once. Its memory is not PHP's, so it cannot hit memory_limit. */
#include "ext/inspect/wake_sources.h"

#include "ext/revolt/suspension.h"
#include "loop/memory.h"

#include <zend_generators.h>

/* Enough for callback, $this, array, DeferredFuture, future, combinator, waiter. */
#define MAX_DISTANCE 6

/* These keep the search out of an application's bulk data. */
#define MAX_ELEMENTS 64
#define ARRAYS_PER_WATCHER 64
#define SPARE_ARRAYS 4096

typedef struct {
    zend_refcounted *value; /* An object or an array. */
    vt_wake_source source;
} step;

typedef struct {
    vt_wake_source *sources;
    step *steps;
    size_t count, capacity;
    size_t arrays_left;
} search;

void vt_watchers_visit(void (*visit)(const vt_watcher *watcher, void *context), void *context)
{
    const vt_list *drivers = vt_drivers();
    VT_LIST_FOREACH (node, drivers) {
        const vt_driver *driver = VT_CONTAINER(node, vt_driver, node);
        for (vt_id_entry *entry = NULL; (entry = vt_ids_next(&driver->watchers, entry));) {
            visit((const vt_watcher *)entry, context);
        }
    }
}

static void enqueue(search *self, zend_refcounted *value, vt_wake_source source)
{
    if (self->count == self->capacity) {
        self->capacity = MAX(256, 2 * self->capacity);
        self->steps = vt_reallocate(self->steps, self->capacity, sizeof(step));
    }
    self->steps[self->count++] = (step){value, source};
}

static void reach_object(search *self, zend_object *object, vt_wake_source source)
{
    if (!object || self->sources[object->handle].watcher) {
        return;
    }
    self->sources[object->handle] = source;
    const zend_class_entry *class = object->ce;
    if (class != vt_suspension_class && class != vt_driver_class && class != zend_ce_fiber &&
        class != zend_ce_generator) {
        enqueue(self, (zend_refcounted *)object, source);
    }
}

static void reach(search *self, zval *value, vt_wake_source source)
{
    ZVAL_DEINDIRECT(value);
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_OBJECT) {
        reach_object(self, Z_OBJ_P(value), source);
    } else if (Z_TYPE_P(value) == IS_ARRAY && Z_REFCOUNTED_P(value) && self->arrays_left) {
        self->arrays_left--;
        enqueue(self, Z_COUNTED_P(value), source);
    }
}

static void expand(search *self, step from)
{
    vt_wake_source next = {from.source.watcher, from.source.distance + 1};
    HashTable *table = (HashTable *)from.value;
    zval *value;
    if (GC_TYPE(from.value) == IS_OBJECT) {
        zend_object *object = (zend_object *)from.value;
        int count;
        table = object->handlers->get_gc(object, &value, &count);
        for (int i = 0; i < count; i++) {
            reach(self, &value[i], next);
        }
    }
    if (table) {
        uint32_t seen = 0;
        ZEND_HASH_FOREACH_VAL(table, value)
            if (++seen > MAX_ELEMENTS) {
                break;
            }
            reach(self, value, next);
        ZEND_HASH_FOREACH_END();
    }
}

static void start_from(const vt_watcher *watcher, void *context)
{
    search *self = context;
    self->arrays_left += ARRAYS_PER_WATCHER;
    reach_object(self, watcher->subject, (vt_wake_source){watcher, 0});
}

static void start_from_stream(const vt_watcher *watcher, void *context)
{
    if (watcher->enabled && vt_watcher_is_stream(watcher)) {
        start_from(watcher, context);
    }
}

vt_wake_source *vt_wake_sources_find(void)
{
    search self = {.sources = pecalloc(EG(objects_store).top, sizeof(vt_wake_source), true),
                   .arrays_left = SPARE_ARRAYS};
    /* Streams win a tie: a timer that is just as near is the read's timeout. */
    vt_watchers_visit(start_from_stream, &self);
    vt_watchers_visit(start_from, &self);
    for (size_t i = 0; i < self.count && self.steps[i].source.distance < MAX_DISTANCE; i++) {
        expand(&self, self.steps[i]);
    }
    free(self.steps);
    return self.sources;
}
