#include "ext/amp/completions.h"

#include "ext/amp/amp.h"
#include "ext/engine/exception.h"
#include "ext/engine/iterable.h"

#include "ext/amp/completions_arginfo.h"

typedef struct {
    vt_subscriber subscriber;
    vt_list node;
    zend_object *future;
    zval key;
} entry;

static zend_class_entry *completions_class;
static zend_object_handlers handlers;

static zend_object *create(zend_class_entry *class)
{
    vt_completions *self = vt_object_new(sizeof(vt_completions), class, &handlers);
    memset(&self->key, 0, sizeof(vt_completions) - offsetof(vt_completions, key));
    vt_subscription_init(&self->subscription);
    vt_list_init(&self->pending);
    vt_list_init(&self->ready);
    vt_list_init(&self->consumer);
    return &self->std;
}

static void free_entry(entry *item)
{
    vt_list_remove(&item->subscriber.node);
    vt_list_remove(&item->node);
    zval_ptr_dtor_nogc(&item->key);
    zend_object *future = item->future;
    efree_size(item, sizeof(entry));
    vt_clear_object(&future);
}

static void free_entries(vt_list *list)
{
    while (!vt_list_empty(list)) {
        free_entry(VT_CONTAINER(list->next, entry, node));
    }
}

/* Releases them in the order that the originals do, which destructors can see. */
static void release_contents(vt_completions *self, bool with_entries)
{
    if (with_entries) {
        free_entries(&self->ready);
        free_entries(&self->pending);
    }
    vt_clear_object((zend_object **)&self->end);
    vt_clear_value(&self->futures);
    vt_clear_object(&self->cancellation);
    vt_clear_value(&self->values);
    vt_clear_value(&self->errors);
    vt_clear_value(&self->key);
    vt_clear_value(&self->current);
}

static void free_completions(zend_object *object)
{
    vt_completions *self = (vt_completions *)object;
    vt_object_free(object);
    vt_subscription_abandon(&self->subscription);
    vt_subscribers_drop(&self->consumer);
    release_contents(self, true);
}

static void report_entries(vt_list *list, zend_get_gc_buffer *buffer)
{
    VT_LIST_FOREACH (node, list) {
        vt_report_object(buffer, VT_CONTAINER(node, entry, node)->future);
    }
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_completions *self = (vt_completions *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zend_get_gc_buffer_add_zval(buffer, &self->current);
    zend_get_gc_buffer_add_zval(buffer, &self->values);
    zend_get_gc_buffer_add_zval(buffer, &self->errors);
    zend_get_gc_buffer_add_zval(buffer, &self->futures);
    vt_report_object(buffer, self->cancellation);
    vt_report_object(buffer, self->subscription.cancellation);
    vt_report_object(buffer, (zend_object *)self->end);
    report_entries(&self->pending, buffer);
    report_entries(&self->ready, buffer);
    vt_subscribers_report(&self->consumer, buffer);
    return vt_report_done(buffer, table, count);
}

vt_completions *vt_completions_new(zval *futures, zval *cancellation)
{
    vt_completions *self = (vt_completions *)create(completions_class);
    ZVAL_COPY_VALUE(&self->futures, futures);
    ZVAL_NULL(futures);
    if (cancellation) {
        self->cancellation = Z_OBJ_P(cancellation);
        ZVAL_NULL(cancellation);
    }
    return self;
}

static void on_completion(vt_job *job)
{
    vt_completions *self = (vt_completions *)job->subject;
    entry *item = Z_PTR(job->value);
    vt_list_remove(&item->node);
    vt_list_append(&self->ready, &item->node);
    vt_waiter *consumer = vt_first_waiter(&self->consumer);
    if (consumer) {
        consumer->data = item;
        zval future;
        ZVAL_OBJ(&future, item->future);
        vt_wake(consumer, &future);
    }
}

/* Borrows KEY, an integer or a string. */
static void add(vt_completions *self, zval *key, zend_object *future)
{
    static const vt_job_type job = {.run = on_completion, .name = "Amp\\Future::iterate", .takes_subscriber = true};
    entry *item = emalloc(sizeof(entry));
    vt_list_init(&item->subscriber.node);
    vt_list_append(&self->pending, &item->node);
    item->future = vt_retain(future);
    ZVAL_COPY(&item->key, key);
    vt_future_subscribe((vt_future *)future, &item->subscriber, &job, &self->std);
}

/* The iterable has been read to its end, or until it threw the pending exception. */
static void finish_reading(vt_completions *self)
{
    if (vt_is_exiting()) {
        return;
    }
    if (self->closed) {
        zend_clear_exception();
        return;
    }
    zval result;
    ZVAL_NULL(&result);
    self->end = vt_future_new();
    vt_future_settle(self->end, &result);

    vt_waiter *consumer = vt_list_empty(&self->pending) ? vt_first_waiter(&self->consumer) : NULL;
    if (consumer && Z_EXTRA(self->end->outcome) == VT_OUTCOME_ERROR) {
        vt_wake_throw(consumer, Z_OBJ(self->end->outcome));
    } else if (consumer) {
        vt_wake(consumer, NULL);
    }
}

static zend_object *as_future(zval *value, const char *complaint)
{
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) == IS_OBJECT && Z_OBJCE_P(value) == vt_future_class) {
        return Z_OBJ_P(value);
    }
    zend_type_error("%s instances of Amp\\Future", complaint);
    return NULL;
}

static void read_array(vt_completions *self)
{
    zend_ulong index;
    zend_string *name;
    zval *value, key;
    ZEND_HASH_FOREACH_KEY_VAL(Z_ARR(self->futures), index, name, value)
        zend_object *future = as_future(value, "Array must only contain");
        if (!future) {
            return;
        }
        if (name) {
            ZVAL_STR(&key, name);
        } else {
            ZVAL_LONG(&key, (zend_long)index);
        }
        add(self, &key, future);
    ZEND_HASH_FOREACH_END();
    if (!EG(exception)) {
        finish_reading(self);
    }
}

static void read_item(vt_completions *self, zval *key, zval *value)
{
    zend_object *future = as_future(value, "Iterable must only provide");
    if (future && Z_TYPE_P(key) != IS_LONG && Z_TYPE_P(key) != IS_STRING) {
        zend_type_error("The key of a future must be of type string|int, %s given", zend_zval_type_name(key));
    } else if (future && !self->closed) {
        add(self, key, future);
    }
}

/* A job of its own, since the iterable may wait while futures complete. */
static void read_traversable(vt_job *job)
{
    vt_completions *self = (vt_completions *)job->subject;
    bool has_item;
    do {
        zval key = {0}, value = {0};
        has_item = vt_traversable_step(&job->value, &key, &value);
        if (has_item) {
            read_item(self, &key, &value);
        }
        vt_clear_value(&key);
        vt_clear_value(&value);
    } while (has_item && !EG(exception) && !self->closed);
    finish_reading(self);
}

static void on_cancellation(vt_job *job)
{
    zend_object *reason = vt_cancellation_reason(job, zend_ce_throwable);
    vt_waiter *consumer = vt_first_waiter(&((vt_completions *)job->subject)->consumer);
    if (reason && consumer) {
        vt_wake_throw(consumer, reason);
    }
}

static void start(vt_completions *self)
{
    static const vt_job_type cancellation_job = {.run = on_cancellation, .name = "Amp\\Future::iterate"};
    static const vt_job_type reader_job = {.run = read_traversable, .name = "Amp\\Future::iterate"};
    self->started = true;
    if (self->cancellation &&
        !vt_cancellation_subscribe(&self->subscription, self->cancellation, &cancellation_job, &self->std)) {
        return;
    }
    if (Z_TYPE(self->futures) == IS_ARRAY) {
        read_array(self);
    } else {
        zval futures;
        ZVAL_COPY(&futures, &self->futures);
        Z_EXTRA(futures) = 0;
        vt_queue(&reader_job, vt_retain(&self->std), &futures);
    }
}

/* Returns whether a future has completed. */
static bool wait_for_more(vt_completions *self, zval *loan)
{
    if (self->end && vt_list_empty(&self->pending)) {
        zval nothing;
        ZVAL_UNDEF(&nothing);
        vt_future_await(self->end, NULL, loan, &nothing);
        vt_clear_value(&nothing);
        return false;
    }
    vt_waiter *waiter = vt_cancellation_check(self->cancellation) ? vt_wait_begin("futures", &self->std) : NULL;
    if (!waiter) {
        return false;
    }
    waiter->is_bare_suspension = true;
    vt_wait_enlist(waiter, &self->consumer);
    if (loan) {
        vt_wait_lend(waiter, loan);
    }
    bool is_woken = vt_wait_park(waiter, NULL) == VT_WAIT_WOKEN;
    bool found = is_woken && waiter->data;
    if (is_woken && !found && Z_TYPE(waiter->value) != IS_NULL) {
        zend_type_error("A wait for several futures was resumed through its Suspension, with a value of type %s",
                        zend_zval_type_name(&waiter->value));
    }
    vt_wait_end(waiter);
    return found;
}

bool vt_completions_next(vt_completions *self, zval *loan)
{
    if (!self->started) {
        start(self);
    }
    if (EG(exception) || (vt_list_empty(&self->ready) && !wait_for_more(self, loan)) || self->closed) {
        return false;
    }
    entry *item = VT_CONTAINER(vt_list_shift(&self->ready), entry, node);
    zval previous = self->current;
    zval_ptr_dtor_nogc(&self->key);
    ZVAL_COPY_VALUE(&self->key, &item->key);
    ZVAL_OBJ(&self->current, item->future);
    efree_size(item, sizeof(entry));
    vt_clear_value(&previous);
    return !EG(exception) && !self->closed;
}

void vt_completions_close(vt_completions *self)
{
    self->closed = true;
    vt_cancellation_unsubscribe(&self->subscription);
    VT_LIST_FOREACH (node, &self->pending) {
        vt_unsubscribe(&VT_CONTAINER(node, entry, node)->subscriber);
    }
    release_contents(self, GC_REFCOUNT(&self->std) == 1); /* Otherwise a job that is queued may need its entry. */
}

void vt_completions_startup(void)
{
    completions_class = register_class_Voltaic_Internal_Completions();
    vt_class_init(completions_class, &handlers, create, free_completions, get_gc);
    vt_forbid_construction(&handlers);
}
