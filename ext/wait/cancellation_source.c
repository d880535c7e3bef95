#include "ext/wait/cancellation_source.h"

#include "ext/engine/call.h"
#include "ext/engine/exception.h"
#include "ext/engine/forbid.h"
#include "ext/engine/parameters.h"
#include "ext/wait/component.h"

#include "ext/wait/cancellation_source_arginfo.h"

/* A user's closure, as a subscriber. */
typedef struct {
    vt_id_entry entry;
    vt_subscriber subscriber;
} listener;

zend_object_handlers vt_source_handle_handlers;
static zend_class_entry *source_class;
static zend_object_handlers handlers;

vt_source *vt_source_new(vt_source_kind kind, uint32_t max_triggers)
{
    vt_source *source = vt_object_new(sizeof(vt_source) + max_triggers * sizeof(vt_trigger), source_class, &handlers);
    vt_list_init(&source->subscribers);
    source->ids = (vt_id_table){0};
    source->exception = source->previous = NULL;
    source->message = NULL;
    ZVAL_UNDEF(&source->trace);
    source->kind = kind;
    source->requested = false;
    source->trigger_count = 0;
    return source;
}

static zend_object *create(ZEND_ATTRIBUTE_UNUSED zend_class_entry *class)
{
    return &vt_source_new(VT_SOURCE_DEFERRED, 0)->std;
}

/* Frees the records of users' callbacks, which must all have left the list of subscribers. */
static void free_listeners(vt_source *source)
{
    if (source->ids.size) {
        for (vt_id_entry *entry = vt_ids_drain(&source->ids), *next; entry; entry = next) {
            next = entry->next;
            efree(entry);
        }
    }
}

static void free_source(zend_object *object)
{
    vt_source *source = (vt_source *)object;
    vt_object_free(object);
    for (uint32_t i = 0; i < source->trigger_count; i++) {
        if (source->kind == VT_SOURCE_COMPOSITE) {
            vt_subscription_abandon(&source->triggers[i].subscription);
        } else {
            vt_watch_abandon(&source->triggers[i].watch);
        }
    }
    vt_subscribers_drop(&source->subscribers);
    free_listeners(source);
    vt_clear_object(&source->exception);
    vt_clear_object(&source->previous);
    vt_clear_string(&source->message);
    vt_clear_value(&source->trace);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_source *source = (vt_source *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    for (uint32_t i = 0; i < source->trigger_count; i++) {
        const vt_trigger *trigger = &source->triggers[i];
        vt_report_object(buffer, source->kind == VT_SOURCE_COMPOSITE ? trigger->subscription.cancellation
                                                                     : trigger->watch.driver);
    }
    vt_subscribers_report(&source->subscribers, buffer);
    vt_report_object(buffer, source->exception);
    vt_report_object(buffer, source->previous);
    return vt_report_done(buffer, table, count);
}

/* The source behind one of our cancellations, or NULL. */
static zend_always_inline vt_source *source_of(zend_object *cancellation)
{
    if (cancellation->handlers == &vt_source_handle_handlers) {
        return ((vt_source_handle *)cancellation)->source;
    }
    return cancellation->handlers == &handlers ? (vt_source *)cancellation : NULL;
}

/* Borrowed, and tagged so that it serves as a job's value. */
static zval exception_of(vt_source *source)
{
    if (!source->exception) {
        source->exception = vt_cancelled_exception(source->previous);
    }
    zval exception;
    ZVAL_OBJ(&exception, source->exception);
    Z_EXTRA(exception) = VT_ARGUMENTS_INLINE;
    return exception;
}

void vt_source_cancel(vt_source *source, zend_object *previous)
{
    if (source->requested) {
        return;
    }
    source->requested = true;
    source->previous = vt_retain(previous);
    if (!vt_list_empty(&source->subscribers)) {
        zval exception = exception_of(source);
        vt_subscribers_notify(&source->subscribers, &exception);
        free_listeners(source);
    }
}

void vt_source_disconnect(vt_source *source)
{
    for (uint32_t i = 0; i < source->trigger_count; i++) {
        if (source->kind == VT_SOURCE_COMPOSITE) {
            vt_cancellation_unsubscribe(&source->triggers[i].subscription);
        } else {
            vt_watch_cancel(&source->triggers[i].watch);
        }
    }
}

static zend_never_inline void notify_late(vt_source *source, const vt_job_type *type, zend_object *owner)
{
    zval exception = exception_of(source);
    Z_ADDREF(exception);
    vt_queue(type, vt_retain(owner), &exception);
}

static zend_never_inline bool subscribe_foreign(vt_subscription *subscription, zend_object *cancellation,
                                                const vt_job_type *type, zend_object *owner)
{
    zval callback, id;
    vt_job_closure(&callback, type, owner);
    if (vt_call_method(cancellation, "subscribe", &callback, 1, &id)) {
        subscription->cancellation = vt_retain(cancellation);
        subscription->foreign_id = Z_STR(id);
    }
    vt_clear_value(&callback);
    return !EG(exception);
}

bool vt_cancellation_subscribe(vt_subscription *subscription, zend_object *cancellation, const vt_job_type *type,
                               zend_object *owner)
{
    vt_source *source = source_of(cancellation);
    if (!source) {
        return cancellation->ce == vt_null_cancellation_class ||
               subscribe_foreign(subscription, cancellation, type, owner);
    }
    subscription->cancellation = vt_retain(cancellation);
    source->ids.last_number++; /* The originals spend an identifier on it. */
    if (source->requested) {
        notify_late(source, type, owner);
        return !EG(exception);
    }
    vt_subscribe(&source->subscribers, &subscription->subscriber, type, owner);
    return true;
}

zend_object *vt_cancellation_reason(const vt_job *job, const zend_class_entry *class)
{
    if (Z_TYPE(job->value) == IS_OBJECT && instanceof_function(Z_OBJCE(job->value), class)) {
        return Z_OBJ(job->value);
    }
    zend_type_error("A cancellation must call its subscribers with an instance of %s", ZSTR_VAL(class->name));
    return NULL;
}

void vt_cancellation_unsubscribe(vt_subscription *subscription)
{
    vt_unsubscribe(&subscription->subscriber);
    if (UNEXPECTED(subscription->foreign_id)) {
        zval id;
        ZVAL_STR(&id, subscription->foreign_id);
        subscription->foreign_id = NULL;
        vt_call_method(subscription->cancellation, "unsubscribe", &id, 1, NULL);
        vt_clear_value(&id);
    }
    vt_clear_object(&subscription->cancellation);
}

void vt_subscription_abandon(vt_subscription *subscription)
{
    vt_list_remove(&subscription->subscriber.node);
    vt_clear_string(&subscription->foreign_id);
    vt_clear_object(&subscription->cancellation);
}

/* Asks one cancellation, leaving a composite's parts in REST. Returns true if it is requested, or has thrown. */
static bool ask_one(zend_object *cancellation, bool throws, zend_ptr_stack *rest)
{
    vt_source *source = source_of(cancellation);
    if (!source) {
        zval answer;
        ZVAL_FALSE(&answer);
        if (cancellation->ce != vt_null_cancellation_class) {
            vt_call_method(cancellation, throws ? "throwIfRequested" : "isRequested", NULL, 0, &answer);
        }
        return Z_TYPE(answer) == IS_TRUE || EG(exception);
    }
    if (source->requested && throws) {
        zval exception = exception_of(source);
        vt_throw(vt_retain(Z_OBJ(exception)));
    }
    for (uint32_t i = source->trigger_count; !source->requested && source->kind == VT_SOURCE_COMPOSITE && i-- > 0;) {
        zend_object *part = source->triggers[i].subscription.cancellation;
        const vt_source *simple = part ? source_of(part) : NULL;
        if (part && (!simple || simple->requested || simple->kind == VT_SOURCE_COMPOSITE)) {
            zend_ptr_stack_push(rest, vt_retain(part));
        }
    }
    return source->requested;
}

/* A composite hears of a cancellation only from a microtask, so until then it asks its parts, depth first. */
static zend_never_inline bool ask_deeply(zend_object *cancellation, bool throws)
{
    zend_ptr_stack rest = {0};
    bool is_requested = ask_one(cancellation, throws, &rest);
    while (rest.top) {
        zend_object *part = zend_ptr_stack_pop(&rest);
        is_requested = is_requested || ask_one(part, throws, &rest);
        vt_release_object(part);
    }
    zend_ptr_stack_destroy(&rest);
    return is_requested;
}

static zend_always_inline bool ask(zend_object *cancellation, bool throws)
{
    const vt_source *source = source_of(cancellation);
    bool is_surely_not = source && !source->requested && source->kind != VT_SOURCE_COMPOSITE;
    return !is_surely_not && ask_deeply(cancellation, throws);
}

bool vt_cancellation_check(zend_object *cancellation)
{
    return !cancellation || !ask(cancellation, true);
}

/* The handles share the four methods below. */
static zend_always_inline vt_source *this_source(zend_execute_data *execute_data)
{
    vt_source *source = source_of(VT_THIS);
    return source || vt_check_constructed(VT_THIS, false) ? source : NULL;
}

ZEND_METHOD(Voltaic_Internal_CancellationSource, subscribe)
{
    zend_object *callback;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(callback, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_source *source = this_source(execute_data);
    if (!source) {
        RETURN_THROWS();
    }
    if (source->requested) {
        RETVAL_NEW_STR(vt_id_format(++source->ids.last_number));
        notify_late(source, &vt_call_job, callback);
        return;
    }
    listener *added = emalloc(sizeof(listener));
    vt_ids_add(&source->ids, &added->entry);
    vt_subscribe(&source->subscribers, &added->subscriber, &vt_call_job, callback);
    RETURN_NEW_STR(vt_id_format(added->entry.number));
}

ZEND_METHOD(Voltaic_Internal_CancellationSource, unsubscribe)
{
    zend_string *id;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_STR(id)
    ZEND_PARSE_PARAMETERS_END();
    vt_source *source = this_source(execute_data);
    listener *found = source && !source->requested ? (listener *)vt_ids_find(&source->ids, vt_id_parse(id)) : NULL;
    if (found) {
        zend_object *callback = found->subscriber.owner;
        vt_list_remove(&found->subscriber.node);
        vt_ids_remove(&source->ids, &found->entry);
        efree_size(found, sizeof(listener));
        vt_release_object(callback);
    }
}

ZEND_METHOD(Voltaic_Internal_CancellationSource, isRequested)
{
    VT_NO_PARAMETERS();
    vt_source *source = this_source(execute_data);
    RETURN_BOOL(source && (source->requested || ask(&source->std, false)));
}

ZEND_METHOD(Voltaic_Internal_CancellationSource, throwIfRequested)
{
    VT_NO_PARAMETERS();
    vt_source *source = this_source(execute_data);
    if (source) {
        ask(&source->std, true);
    }
}

void vt_source_startup(void)
{
    source_class = register_class_Voltaic_Internal_CancellationSource(vt_cancellation_class);
    vt_class_init(source_class, &handlers, create, free_source, get_gc);
    vt_forbid_cloning(&handlers);
    vt_forbid_construction(&handlers);
}
