/* DeferredCancellation, TimeoutCancellation, SignalCancellation and CompositeCancellation: handles to a source. */
#include "ext/amp/amp.h"
#include "ext/amp/exceptions.h"
#include "ext/engine/exception.h"
#include "ext/engine/forbid.h"
#include "ext/engine/parameters.h"
#include "ext/engine/trace.h"
#include "ext/wait/cancellation_source.h"

#include "ext/amp/cancellations_arginfo.h"

static zend_object *create(zend_class_entry *class)
{
    vt_source_handle *handle = vt_object_new(sizeof(vt_source_handle), class, &vt_source_handle_handlers);
    handle->source = NULL;
    return &handle->std;
}

static void destroy(zend_object *object)
{
    vt_source *source = ((vt_source_handle *)object)->source;
    if (source && source->kind == VT_SOURCE_DEFERRED) {
        vt_source_cancel(source, NULL);
    } else if (source) {
        vt_source_disconnect(source);
    }
}

static void free_handle(zend_object *object)
{
    vt_object_free(object);
    vt_clear_object((zend_object **)&((vt_source_handle *)object)->source);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, (zend_object *)((vt_source_handle *)object)->source);
    return vt_report_done(buffer, table, count);
}

/* Returns NULL after an exception. */
static zend_always_inline vt_source *construct(vt_source_handle *handle, vt_source_kind kind, uint32_t max_triggers)
{
    if (!vt_check_first_construction(&handle->std, handle->source)) {
        return NULL;
    }
    handle->source = vt_source_new(kind, max_triggers);
    return handle->source;
}

/* The engine does not destroy an object whose constructor threw. */
static void undo_if_failed(vt_source *source)
{
    if (UNEXPECTED(EG(exception))) {
        vt_source_disconnect(source);
    }
}

ZEND_METHOD(Amp_DeferredCancellation, __construct)
{
    VT_NO_PARAMETERS();
    construct(VT_THIS, VT_SOURCE_DEFERRED, 0);
}

/* Every handle's. The engine calls destroy() itself, which is cheaper. */
ZEND_METHOD(Amp_DeferredCancellation, __destruct)
{
    VT_NO_PARAMETERS();
    destroy(VT_THIS);
}

ZEND_METHOD(Amp_DeferredCancellation, getCancellation)
{
    VT_NO_PARAMETERS();
    vt_source_handle *handle = VT_THIS;
    if (vt_check_constructed(&handle->std, handle->source)) {
        RETURN_OBJ_COPY(&handle->source->std);
    }
}

ZEND_METHOD(Amp_DeferredCancellation, cancel)
{
    zend_object *previous = NULL;
    VT_PARAMETERS_START(0, 1)
        Z_PARAM_OPTIONAL
        Z_PARAM_OBJ_OF_CLASS_OR_NULL(previous, zend_ce_throwable)
    ZEND_PARSE_PARAMETERS_END();
    vt_source_handle *handle = VT_THIS;
    if (vt_check_constructed(&handle->std, handle->source)) {
        vt_source_cancel(handle->source, previous);
    }
}

/* A timer has run out, or a signal has come. */
static void on_event(vt_job *job)
{
    vt_source *source = (vt_source *)job->subject;
    bool is_timeout = source->kind == VT_SOURCE_TIMEOUT;
    if (!is_timeout) {
        vt_source_disconnect(source);
    }

    const char *class = is_timeout ? "Amp\\TimeoutCancellation" : "Amp\\SignalCancellation";
    smart_str message = {0};
    if (source->message) {
        smart_str_append(&message, source->message);
    } else {
        smart_str_appends(&message, is_timeout ? "Operation timed out" : "Operation cancelled by signal");
    }
    zend_string *trace = Z_ISUNDEF(source->trace) ? NULL : vt_trace_format(Z_ARR(source->trace));
    smart_str_appends(&message, trace ? "\r\n" : " (Enable assertions for a backtrace of the ");
    smart_str_appends(&message, class);
    smart_str_appends(&message, trace ? " was created here: " : " creation)");
    if (trace) {
        smart_str_append(&message, trace);
        zend_string_release(trace);
    }

    zend_object *cause = vt_exception_new(is_timeout ? vt_amp_timeout_exception_class : vt_signal_exception_class,
                                          smart_str_extract(&message), 0, NULL);
    if (!source->requested && !vt_list_empty(&source->subscribers)) {
        source->exception = vt_cancelled_exception_for(cause);
    }
    vt_source_cancel(source, cause);
    vt_release_object(cause);
}

static const vt_job_type event_job = {.run = on_event, .name = "Amp\\Cancellation"};

static zend_always_inline void remember_origin(vt_source *source, zend_string *message)
{
    source->message = message ? zend_string_copy(message) : NULL;
    if (UNEXPECTED(EG(assertions) > 0)) {
        vt_trace_capture(&source->trace);
    }
}

ZEND_METHOD(Amp_TimeoutCancellation, __construct)
{
    double timeout;
    zend_string *message = NULL;
    VT_PARAMETERS_START(1, 2)
        VT_PARAM_SECONDS(timeout)
        Z_PARAM_OPTIONAL
        Z_PARAM_STR(message)
    ZEND_PARSE_PARAMETERS_END();
    vt_source *source = construct(VT_THIS, VT_SOURCE_TIMEOUT, 1);
    if (!source) {
        RETURN_THROWS();
    }
    remember_origin(source, message);
    if (vt_watch_timer(&source->triggers[0].watch, timeout, false, &event_job, &source->std)) {
        source->trigger_count = 1;
        vt_watch_set_referenced(&source->triggers[0].watch, false);
    }
}

ZEND_METHOD(Amp_SignalCancellation, __construct)
{
    HashTable *several;
    zend_long single = 0;
    zend_string *message = NULL;
    VT_PARAMETERS_START(1, 2)
        Z_PARAM_ARRAY_HT_OR_LONG(several, single)
        Z_PARAM_OPTIONAL
        Z_PARAM_STR(message)
    ZEND_PARSE_PARAMETERS_END();
    uint32_t count;
    zend_long *signals = vt_signal_list(several, single, &count);
    if (!signals) {
        RETURN_THROWS();
    }
    vt_source *source = construct(VT_THIS, VT_SOURCE_SIGNAL, count);
    if (source) {
        remember_origin(source, message);
        for (uint32_t i = 0;
             i < count && vt_watch_signal(&source->triggers[i].watch, signals[i], &event_job, &source->std); i++) {
            source->trigger_count++;
            vt_watch_set_referenced(&source->triggers[i].watch, false);
        }
        undo_if_failed(source);
    }
    efree(signals);
}

static void on_part_cancelled(vt_job *job)
{
    vt_source *source = (vt_source *)job->subject;
    zend_object *exception = vt_cancellation_reason(job, vt_cancelled_exception_class);
    if (exception && !source->exception) {
        source->exception = vt_retain(exception);
        vt_source_disconnect(source);
        vt_source_cancel(source, NULL);
    }
}

static void add_part(vt_source *source, zval *part)
{
    static const vt_job_type job = {.run = on_part_cancelled, .name = "Amp\\CompositeCancellation"};
    vt_subscription *subscription = &source->triggers[source->trigger_count++].subscription;
    vt_subscription_init(subscription);
    vt_cancellation_subscribe(subscription, Z_OBJ_P(part), &job, &source->std);
}

static bool check_part(const zval *part, uint32_t number)
{
    if (Z_TYPE_P(part) == IS_OBJECT && instanceof_function(Z_OBJCE_P(part), vt_cancellation_class)) {
        return true;
    }
    zend_argument_type_error(number, "must be of type Amp\\Cancellation, %s given", zend_zval_type_name(part));
    return false;
}

ZEND_METHOD(Amp_CompositeCancellation, __construct)
{
    zval *parts, *part;
    uint32_t count;
    HashTable *named;
    ZEND_PARSE_PARAMETERS_START(0, -1)
        Z_PARAM_VARIADIC_WITH_NAMED(parts, count, named)
    ZEND_PARSE_PARAMETERS_END();
    vt_source *source = construct(VT_THIS, VT_SOURCE_COMPOSITE, count + (named ? zend_hash_num_elements(named) : 0));
    if (!source) {
        RETURN_THROWS();
    }
    for (uint32_t i = 0; i < count && !EG(exception) && check_part(&parts[i], i + 1); i++) {
        add_part(source, &parts[i]);
    }
    if (UNEXPECTED(named)) {
        ZEND_HASH_FOREACH_VAL(named, part)
            if (!EG(exception) && check_part(part, count + 1)) {
                add_part(source, part);
            }
        ZEND_HASH_FOREACH_END();
    }
    undo_if_failed(source);
}

void vt_cancellations_startup(void)
{
    vt_class_init(register_class_Amp_DeferredCancellation(), &vt_source_handle_handlers, create, free_handle, get_gc);
    vt_forbid_cloning(&vt_source_handle_handlers);
    vt_source_handle_handlers.dtor_obj = destroy;
    register_class_Amp_TimeoutCancellation(vt_cancellation_class)->create_object = create;
    register_class_Amp_SignalCancellation(vt_cancellation_class)->create_object = create;
    register_class_Amp_CompositeCancellation(vt_cancellation_class)->create_object = create;
}
