#include "ext/amp/amp.h"
#include "ext/amp/future.h"
#include "ext/engine/forbid.h"
#include "ext/engine/parameters.h"

#include "ext/amp/deferred_future_arginfo.h"

typedef struct {
    zend_object std;
    zval future;
} deferred_future;

static zend_object_handlers handlers;

static zend_object *create(zend_class_entry *class)
{
    deferred_future *deferred = vt_object_new(sizeof(deferred_future), class, &handlers);
    ZVAL_UNDEF(&deferred->future);
    ZVAL_OBJ(&deferred->future, &vt_future_new()->std);
    return &deferred->std;
}

static void free_deferred(zend_object *object)
{
    vt_object_free(object);
    vt_clear_value(&((deferred_future *)object)->future);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    *table = &((deferred_future *)object)->future;
    *count = 1;
    return NULL;
}

static vt_future *future_of(const deferred_future *deferred)
{
    return (vt_future *)Z_OBJ(deferred->future);
}

ZEND_METHOD(Amp_DeferredFuture, __construct)
{
    VT_NO_PARAMETERS();
}

ZEND_METHOD(Amp_DeferredFuture, complete)
{
    zval *value = &EG(uninitialized_zval);
    VT_PARAMETERS_START(0, 1)
        Z_PARAM_OPTIONAL
        Z_PARAM_ZVAL(value)
    ZEND_PARSE_PARAMETERS_END();
    vt_future_complete(future_of(VT_THIS), value);
}

ZEND_METHOD(Amp_DeferredFuture, error)
{
    zend_object *exception;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(exception, zend_ce_throwable)
    ZEND_PARSE_PARAMETERS_END();
    vt_future_fail(future_of(VT_THIS), exception);
}

ZEND_METHOD(Amp_DeferredFuture, isComplete)
{
    VT_NO_PARAMETERS();
    RETURN_BOOL(vt_future_is_complete(future_of(VT_THIS)));
}

ZEND_METHOD(Amp_DeferredFuture, getFuture)
{
    VT_NO_PARAMETERS();
    RETURN_OBJ_COPY(&future_of(VT_THIS)->std);
}

void vt_deferred_future_startup(void)
{
    vt_class_init(register_class_Amp_DeferredFuture(), &handlers, create, free_deferred, get_gc);
    vt_forbid_cloning(&handlers);
}
