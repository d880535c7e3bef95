#include "ext/offload/exceptions.h"

#include "ext/engine/exception.h"
#include "ext/engine/object.h"
#include "ext/wait/cancellation.h"

#include "ext/offload/exceptions_arginfo.h"

zend_class_entry *vt_async_exception_ce;
zend_class_entry *vt_async_timeout_exception_ce;
static zend_class_entry *aggregate_exception_ce;

zend_object *vt_async_cancellation_new(void)
{
    return vt_exception_new(vt_async_exception_ce, ZSTR_INIT_LITERAL(VT_TASK_CANCELLED, false), 0, NULL);
}

void vt_async_throw_all_rejected(zval *errors)
{
    zend_class_entry *ce = aggregate_exception_ce;
    zend_object *exception =
        zend_throw_exception_ex(ce, 0, "All %u promises rejected", zend_hash_num_elements(Z_ARR_P(errors)));
    zend_update_property(ce, exception, ZEND_STRL("errorMap"), errors);
}

void vt_async_throw_any_timed_out(zval *errors, zval *cancelled_ids)
{
    zend_class_entry *ce = vt_async_timeout_exception_ce;
    zend_object *exception = zend_throw_exception_ex(
        ce, 0, "oxphp_async_await_any timed out (%u pending, %u rejected before timeout)",
        zend_hash_num_elements(Z_ARR_P(cancelled_ids)), zend_hash_num_elements(Z_ARR_P(errors)));
    zend_update_property(ce, exception, ZEND_STRL("partialErrors"), errors);
    zend_update_property(ce, exception, ZEND_STRL("cancelledPromiseIds"), cancelled_ids);
}

/* Returns a private array property of the method's class. */
static void return_property(INTERNAL_FUNCTION_PARAMETERS, const char *name)
{
    ZEND_PARSE_PARAMETERS_NONE();
    zval scratch;
    zval *value = zend_read_property(EX(func)->common.scope, Z_OBJ_P(ZEND_THIS), name, strlen(name), true, &scratch);
    ZVAL_DEREF(value);
    if (Z_TYPE_P(value) != IS_ARRAY) {
        RETURN_EMPTY_ARRAY();
    }
    RETURN_COPY(value);
}

ZEND_METHOD(OxPHP_Async_TimeoutException, getPartialErrors)
{
    return_property(INTERNAL_FUNCTION_PARAM_PASSTHRU, "partialErrors");
}

ZEND_METHOD(OxPHP_Async_TimeoutException, getCancelledPromiseIds)
{
    return_property(INTERNAL_FUNCTION_PARAM_PASSTHRU, "cancelledPromiseIds");
}

ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getErrorMap)
{
    return_property(INTERNAL_FUNCTION_PARAM_PASSTHRU, "errorMap");
}

ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getErrors)
{
    zval errors;
    ZVAL_UNDEF(&errors);
    return_property(execute_data, &errors, "errorMap");
    if (!Z_ISUNDEF(errors)) {
        RETVAL_ARR(zend_array_to_list(Z_ARR(errors)));
        vt_clear_value(&errors);
    }
}

ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getPromiseIds)
{
    zval errors;
    ZVAL_UNDEF(&errors);
    return_property(execute_data, &errors, "errorMap");
    if (Z_ISUNDEF(errors)) {
        RETURN_THROWS();
    }
    array_init(return_value);
    zend_ulong id;
    ZEND_HASH_FOREACH_NUM_KEY(Z_ARR(errors), id)
        add_next_index_long(return_value, (zend_long)id);
    ZEND_HASH_FOREACH_END();
    vt_clear_value(&errors);
}

void vt_async_exceptions_register(void)
{
    vt_async_exception_ce = register_class_OxPHP_Async_AsyncException(zend_ce_exception);
    vt_async_timeout_exception_ce = register_class_OxPHP_Async_TimeoutException(vt_async_exception_ce);
    vt_task_cancellation_class = vt_async_exception_ce;
    aggregate_exception_ce = register_class_OxPHP_Async_AggregateAsyncException(vt_async_exception_ce);
}
