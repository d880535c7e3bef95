#include "ext/amp/amp.h"
#include "ext/engine/forbid.h"
#include "ext/engine/parameters.h"
#include "ext/revolt/loop.h"

#include "ext/amp/interval_arginfo.h"

typedef struct {
    zend_object std;
    vt_watch watch;
} interval;

static zend_object_handlers handlers;

static zend_object *create(zend_class_entry *class)
{
    interval *self = vt_object_new(sizeof(interval), class, &handlers);
    self->watch = (vt_watch){0};
    return &self->std;
}

static void destroy(zend_object *object)
{
    vt_watch_cancel(&((interval *)object)->watch);
}

static void free_interval(zend_object *object)
{
    zend_object_std_dtor(object);
    vt_watch_abandon(&((interval *)object)->watch);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, ((interval *)object)->watch.driver);
    return vt_report_done(buffer, table, count);
}

ZEND_METHOD(Amp_Interval, __construct)
{
    double seconds;
    zend_object *closure;
    bool referenced = true;
    VT_PARAMETERS_START(2, 3)
        VT_PARAM_SECONDS(seconds)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
        Z_PARAM_OPTIONAL
        Z_PARAM_BOOL(referenced)
    ZEND_PARSE_PARAMETERS_END();
    interval *self = VT_THIS;
    if (vt_check_first_construction(&self->std, self->watch.driver) &&
        vt_watch_timer(&self->watch, seconds, true, NULL, closure) && !referenced) {
        vt_watch_set_referenced(&self->watch, false);
    }
}

ZEND_METHOD(Amp_Interval, __destruct)
{
    VT_NO_PARAMETERS();
    destroy(VT_THIS);
}

static void query(INTERNAL_FUNCTION_PARAMETERS, bool (*get)(vt_watch *))
{
    VT_NO_PARAMETERS();
    interval *self = VT_THIS;
    RETURN_BOOL(vt_check_constructed(&self->std, self->watch.driver) && get(&self->watch));
}

static void change(INTERNAL_FUNCTION_PARAMETERS, void (*set)(vt_watch *, bool), bool value)
{
    VT_NO_PARAMETERS();
    interval *self = VT_THIS;
    if (vt_check_constructed(&self->std, self->watch.driver)) {
        set(&self->watch, value);
        RETURN_OBJ_COPY(&self->std);
    }
}

ZEND_METHOD(Amp_Interval, isReferenced)
{
    query(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_watch_is_referenced);
}

ZEND_METHOD(Amp_Interval, reference)
{
    change(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_watch_set_referenced, true);
}

ZEND_METHOD(Amp_Interval, unreference)
{
    change(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_watch_set_referenced, false);
}

ZEND_METHOD(Amp_Interval, isEnabled)
{
    query(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_watch_is_enabled);
}

ZEND_METHOD(Amp_Interval, enable)
{
    change(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_watch_set_enabled, true);
}

ZEND_METHOD(Amp_Interval, disable)
{
    change(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_watch_set_enabled, false);
}

void vt_interval_startup(void)
{
    vt_class_init(vt_abbreviate_method_types(register_class_Amp_Interval()), &handlers, create, free_interval, get_gc);
    vt_forbid_cloning(&handlers);
    handlers.dtor_obj = destroy;
}
