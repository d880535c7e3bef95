/* The functions in the Amp and Amp\Internal namespaces. */
#include "ext/amp/amp.h"
#include "ext/amp/future.h"
#include "ext/engine/arguments.h"
#include "ext/engine/parameters.h"
#include "ext/engine/settings.h"
#include "ext/wait/wait.h"
#include "loop/clock.h"

#include "ext/amp/functions_arginfo.h"

ZEND_FUNCTION(Amp_async)
{
    zend_object *closure;
    zval *arguments, packed;
    uint32_t count;
    HashTable *named;
    ZEND_PARSE_PARAMETERS_START(1, -1)
        Z_PARAM_OBJ_OF_CLASS(closure, zend_ce_closure)
        Z_PARAM_VARIADIC_WITH_NAMED(arguments, count, named)
    ZEND_PARSE_PARAMETERS_END();
    vt_arguments_pack(&packed, closure, arguments, count, named);
    RETURN_OBJ(&vt_async(closure, &packed)->std);
}

ZEND_FUNCTION(Amp_now)
{
    VT_NO_PARAMETERS();
    RETURN_DOUBLE((double)vt_now() / VT_SECOND);
}

static vt_waiter *begin_plain_wait(const char *reason, zval *cancellation)
{
    vt_waiter *waiter = vt_wait_begin(reason, NULL);
    if (waiter) {
        waiter->is_bare_suspension = true;
        if (cancellation) {
            vt_wait_lend(waiter, cancellation);
        }
    }
    return waiter;
}

ZEND_FUNCTION(Amp_delay)
{
    double timeout;
    bool referenced = true;
    zval *cancellation = NULL;
    VT_PARAMETERS_START(1, 3)
        VT_PARAM_SECONDS(timeout)
        Z_PARAM_OPTIONAL
        Z_PARAM_BOOL(referenced)
        Z_PARAM_OBJECT_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class)
    ZEND_PARSE_PARAMETERS_END();
    vt_waiter *waiter = begin_plain_wait("timer", cancellation);
    if (!waiter) {
        RETURN_THROWS();
    }
    vt_wait_limit(waiter, timeout);
    vt_wait_cancel_on(waiter, cancellation ? Z_OBJ_P(cancellation) : NULL);
    if (!referenced) {
        vt_watch_set_referenced(&waiter->timer, false);
    }
    vt_wait_park(waiter, NULL);
    vt_wait_end(waiter);
}

zend_long *vt_signal_list(HashTable *signals, zend_long single, uint32_t *count)
{
    zend_long *list = safe_emalloc(signals ? zend_hash_num_elements(signals) : 0, sizeof(zend_long), sizeof(zend_long));
    list[0] = single;
    *count = !signals;
    if (!signals) {
        return list;
    }
    zval *signal;
    ZEND_HASH_FOREACH_VAL(signals, signal)
        ZVAL_DEREF(signal);
        if (Z_TYPE_P(signal) != IS_LONG) {
            zend_argument_type_error(1, "must be of type int or an array of ints, but holds %s",
                                     zend_zval_type_name(signal));
            efree(list);
            return NULL;
        }
        list[(*count)++] = Z_LVAL_P(signal);
    ZEND_HASH_FOREACH_END();
    return list;
}

static void wait_for_signal(vt_waiter *waiter, const zend_long *signals, uint32_t count, bool referenced, zval *result)
{
    vt_watch *watches = safe_emalloc(count, sizeof(vt_watch), 1);
    uint32_t made = 0;
    for (; made < count && !EG(exception) && vt_watch_signal(&watches[made], signals[made], &vt_wake_job, &waiter->std);
         made++) {
        if (!referenced) {
            vt_watch_set_referenced(&watches[made], false);
        }
    }
    if (vt_wait_park(waiter, result) == VT_WAIT_WOKEN && Z_TYPE_P(result) != IS_LONG) {
        zend_type_error("Amp\\trapSignal(): Return value must be of type int, %s returned",
                        zend_zval_type_name(result));
    }
    for (uint32_t i = 0; i < made; i++) {
        vt_watch_cancel(&watches[i]);
    }
    efree(watches);
}

ZEND_FUNCTION(Amp_trapSignal)
{
    HashTable *several;
    zend_long single = 0;
    bool referenced = true;
    zval *cancellation = NULL;
    VT_PARAMETERS_START(1, 3)
        Z_PARAM_ARRAY_HT_OR_LONG(several, single)
        Z_PARAM_OPTIONAL
        Z_PARAM_BOOL(referenced)
        Z_PARAM_OBJECT_OF_CLASS_OR_NULL(cancellation, vt_cancellation_class)
    ZEND_PARSE_PARAMETERS_END();
    uint32_t count;
    zend_long *signals = vt_signal_list(several, single, &count);
    if (!signals) {
        RETURN_THROWS();
    }
    vt_waiter *waiter = begin_plain_wait("signal", cancellation);
    if (waiter) {
        vt_wait_cancel_on(waiter, cancellation ? Z_OBJ_P(cancellation) : NULL);
        wait_for_signal(waiter, signals, count, referenced, return_value);
        vt_wait_end(waiter);
    }
    efree(signals);
}

ZEND_FUNCTION(Amp_weakClosure)
{
    zval *closure;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJECT_OF_CLASS(closure, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    vt_weaken(closure, return_value);
}

ZEND_FUNCTION(Amp_Internal_formatStacktrace)
{
    HashTable *trace;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_ARRAY_HT(trace)
    ZEND_PARSE_PARAMETERS_END();
    zend_string *text = vt_trace_format(trace);
    if (text) {
        RETURN_STR(text);
    }
}

bool vt_is_debug_enabled(void)
{
    zend_string *setting = vt_getenv("AMP_DEBUG");
    bool is_set =
        setting && !zend_string_equals_literal(setting, "false") && !zend_string_equals_literal(setting, "off");
    vt_clear_string(&setting);
    zend_constant *constant = zend_hash_str_find_ptr(EG(zend_constants), ZEND_STRL("AMP_DEBUG"));
    return is_set || (constant && zend_is_true(&constant->value));
}

ZEND_FUNCTION(Amp_Internal_isDebugEnabled)
{
    VT_NO_PARAMETERS();
    RETURN_BOOL(vt_is_debug_enabled());
}

void vt_functions_startup(void)
{
    zend_register_functions(NULL, ext_functions, NULL, MODULE_PERSISTENT);
}
