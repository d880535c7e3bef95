/* The PHP functions: they check their arguments and delegate. */
#include "ext/offload/functions.h"

#include "ext/engine/originals.h"
#include "ext/offload/await.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/future_adapter.h"
#include "ext/offload/promise.h"
#include "ext/offload/workers.h"
#include "ext/wait/descriptors.h"
#include "loop/clock.h"

#include "ext/offload/functions_arginfo.h"

static bool check_number(double seconds, uint32_t argument)
{
    if (zend_isnan(seconds)) {
        zend_argument_value_error(argument, "must not be NAN");
    }
    return !zend_isnan(seconds);
}

ZEND_FUNCTION(oxphp_async)
{
    if (!vt_workers_enabled(false)) {
        RETURN_THROWS();
    }
    zval *closure;
    vt_task_arguments arguments = {0};
    ZEND_PARSE_PARAMETERS_START(1, -1)
        Z_PARAM_ZVAL(closure)
        Z_PARAM_VARIADIC_WITH_NAMED(arguments.positional, arguments.count, arguments.named);
    ZEND_PARSE_PARAMETERS_END();
    if (Z_TYPE_P(closure) != IS_OBJECT || Z_OBJCE_P(closure) != zend_ce_closure) {
        zend_throw_exception(vt_async_exception_ce, "oxphp_async(): first argument must be a Closure", 0);
        RETURN_THROWS();
    }
    const vt_promise *promise = vt_promise_dispatch(Z_OBJ_P(closure), &arguments, false);
    if (promise) {
        RETURN_LONG(promise->id);
    }
}

ZEND_FUNCTION(oxphp_async_await)
{
    if (!vt_workers_enabled(false)) {
        RETURN_THROWS();
    }
    zend_long id;
    double timeout = 0;
    bool no_timeout;
    ZEND_PARSE_PARAMETERS_START(1, 2)
        Z_PARAM_LONG(id)
        Z_PARAM_OPTIONAL
        Z_PARAM_DOUBLE_OR_NULL(timeout, no_timeout);
    ZEND_PARSE_PARAMETERS_END();
    if (check_number(timeout, 2)) {
        vt_await_one(id, timeout, return_value);
    }
}

typedef void await_many(const zend_long *ids, uint32_t count, double timeout, zval *result);

static void call_with_ids(INTERNAL_FUNCTION_PARAMETERS, await_many *await)
{
    if (!vt_workers_enabled(false)) {
        RETURN_THROWS();
    }
    HashTable *array;
    double timeout = 0;
    bool no_timeout;
    ZEND_PARSE_PARAMETERS_START(1, 2)
        Z_PARAM_ARRAY_HT(array)
        Z_PARAM_OPTIONAL
        Z_PARAM_DOUBLE_OR_NULL(timeout, no_timeout);
    ZEND_PARSE_PARAMETERS_END();
    if (zend_hash_num_elements(array) == 0 && await != vt_await_all) {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "%s(): promise_ids array must not be empty",
                                get_active_function_name());
        RETURN_THROWS();
    }
    zend_long *ids = safe_emalloc(zend_hash_num_elements(array), sizeof(*ids), 0);
    uint32_t count = 0;
    zval *id;
    ZEND_HASH_FOREACH_VAL(array, id)
        ZVAL_DEREF(id);
        if (Z_TYPE_P(id) != IS_LONG) {
            zend_argument_type_error(1, "must contain only ints, %s found", zend_zval_type_name(id));
            break;
        }
        ids[count++] = Z_LVAL_P(id);
    ZEND_HASH_FOREACH_END();
    if (!EG(exception) && check_number(timeout, 2)) {
        await(ids, count, timeout, return_value);
    }
    efree(ids);
}

ZEND_FUNCTION(oxphp_async_await_all)
{
    call_with_ids(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_await_all);
}

ZEND_FUNCTION(oxphp_async_await_race)
{
    call_with_ids(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_await_race);
}

ZEND_FUNCTION(oxphp_async_await_any)
{
    call_with_ids(INTERNAL_FUNCTION_PARAM_PASSTHRU, vt_await_any);
}

static void sleep_for(double seconds)
{
    if (seconds > 0) {
        vt_wait_for_descriptors("timer", NULL, 0, vt_deadline(vt_duration(seconds)), NULL);
    }
}

ZEND_FUNCTION(oxphp_sleep)
{
    double seconds;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_DOUBLE(seconds)
    ZEND_PARSE_PARAMETERS_END();
    if (check_number(seconds, 1)) {
        sleep_for(seconds);
    }
}

ZEND_FUNCTION(oxphp_usleep)
{
    zend_long microseconds;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_LONG(microseconds)
    ZEND_PARSE_PARAMETERS_END();
    sleep_for((double)microseconds / 1e6);
}

ZEND_FUNCTION(Voltaic_offload)
{
    zend_object *closure, *cancellation = NULL;
    ZEND_PARSE_PARAMETERS_START(1, 2)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure);
        Z_PARAM_OPTIONAL
        Z_PARAM_OBJ_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class);
    ZEND_PARSE_PARAMETERS_END();
    if (vt_workers_enabled(true)) {
        vt_future_adapter_dispatch(closure, cancellation, return_value);
        vt_future_for_program(return_value);
    }
}

void vt_offload_functions_register(void)
{
    zend_register_functions(NULL, ext_functions, NULL, EG(current_module)->type);
}
