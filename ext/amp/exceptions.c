#include "ext/amp/exceptions.h"

#include "ext/amp/amp.h"
#include "ext/engine/exception.h"
#include "ext/engine/parameters.h"

#include "ext/amp/exceptions_arginfo.h"

zend_class_entry *vt_amp_timeout_exception_class, *vt_signal_exception_class, *vt_composite_length_exception_class;
static zend_class_entry *composite_class, *unhandled_class;

/* Without a default, the message is required. */
static void construct_with_message(INTERNAL_FUNCTION_PARAMETERS, const char *fallback)
{
    zend_string *message = NULL;
    if (zend_parse_parameters(VT_ARGUMENT_COUNT(1), fallback ? "|S" : "S", &message) == SUCCESS) {
        message = message ? zend_string_copy(message) : zend_strpprintf(0, "%s", fallback ? fallback : "");
        vt_exception_init(Z_OBJ_P(ZEND_THIS), message, 0, NULL);
    }
}

ZEND_METHOD(Amp_TimeoutException, __construct)
{
    construct_with_message(INTERNAL_FUNCTION_PARAM_PASSTHRU, "Operation timed out");
}

ZEND_METHOD(Amp_SignalException, __construct)
{
    construct_with_message(INTERNAL_FUNCTION_PARAM_PASSTHRU, "Operation cancelled by signal");
}

ZEND_METHOD(Amp_CompositeLengthException, __construct)
{
    construct_with_message(INTERNAL_FUNCTION_PARAM_PASSTHRU, NULL);
}

static zend_string *describe_reasons(HashTable *reasons)
{
    smart_str text = {0};
    smart_str_append_printf(&text,
                            "Multiple exceptions encountered (%u); use \"Amp\\CompositeException::getReasons()\" to "
                            "retrieve the array of exceptions thrown:",
                            zend_hash_num_elements(reasons));
    zval *reason;
    ZEND_HASH_FOREACH_VAL(reasons, reason)
        ZVAL_DEREF(reason);
        if (Z_TYPE_P(reason) != IS_OBJECT || !instanceof_function(Z_OBJCE_P(reason), zend_ce_throwable)) {
            zend_argument_type_error(1, "must contain only instances of Throwable, %s given",
                                     zend_zval_type_name(reason));
            break;
        }
        smart_str_appends(&text, PHP_EOL PHP_EOL);
        smart_str_append(&text, Z_OBJCE_P(reason)->name);
        zend_string *message = vt_exception_message(Z_OBJ_P(reason));
        if (ZSTR_LEN(message)) {
            smart_str_appends(&text, ": ");
            smart_str_append(&text, message);
        }
        zend_string_release(message);
    ZEND_HASH_FOREACH_END();
    return smart_str_extract(&text);
}

static zend_object *init_composite(zend_object *exception, zval *reasons, zend_string *message)
{
    vt_exception_init(exception, message ? zend_string_copy(message) : describe_reasons(Z_ARR_P(reasons)), 0, NULL);
    zend_update_property(composite_class, exception, ZEND_STRL("reasons"), reasons);
    return exception;
}

zend_object *vt_composite_exception(zval *reasons)
{
    return init_composite(composite_class->create_object(composite_class), reasons, NULL);
}

ZEND_METHOD(Amp_CompositeException, __construct)
{
    zval *reasons;
    zend_string *message = NULL;
    if (zend_parse_parameters(VT_ARGUMENT_COUNT(2), "a|S!", &reasons, &message) == SUCCESS) {
        init_composite(Z_OBJ_P(ZEND_THIS), reasons, message);
    }
}

ZEND_METHOD(Amp_CompositeException, getReasons)
{
    VT_NO_PARAMETERS();
    zval storage;
    RETURN_COPY_DEREF(zend_read_property(composite_class, Z_OBJ_P(ZEND_THIS), ZEND_STRL("reasons"), false, &storage));
}

static zend_string *describe_unhandled(zend_object *previous, const zend_string *origin)
{
    smart_str text = {0};
    zend_string *message = vt_exception_message(previous);
    smart_str_appends(&text, "Unhandled future: ");
    smart_str_append(&text, previous->ce->name);
    smart_str_appends(&text, ": \"");
    smart_str_append(&text, message);
    zend_string_release(message);
    smart_str_appends(&text, "\"; Await the Future with Future::await() before the future is destroyed or use "
                             "Future::ignore() to suppress this exception.");
    if (origin) {
        smart_str_appends(&text, " The future has been created at ");
        smart_str_append(&text, origin);
    } else {
        smart_str_appends(&text,
                          " Enable assertions and set AMP_DEBUG=true in the process environment to track its origin.");
    }
    return smart_str_extract(&text);
}

zend_object *vt_unhandled_future_error(zend_object *previous, const zend_string *origin)
{
    return vt_exception_new(unhandled_class, describe_unhandled(previous, origin), 0, previous);
}

ZEND_METHOD(Amp_Future_UnhandledFutureError, __construct)
{
    zval *previous;
    zend_string *origin = NULL;
    if (zend_parse_parameters(VT_ARGUMENT_COUNT(2), "O|S!", &previous, zend_ce_throwable, &origin) == SUCCESS) {
        vt_exception_init(Z_OBJ_P(ZEND_THIS), describe_unhandled(Z_OBJ_P(previous), origin), 0, Z_OBJ_P(previous));
    }
}

void vt_exceptions_startup(void)
{
    vt_amp_timeout_exception_class = register_class_Amp_TimeoutException(zend_ce_exception);
    vt_signal_exception_class = register_class_Amp_SignalException(zend_ce_exception);
    composite_class = register_class_Amp_CompositeException(zend_ce_exception);
    vt_composite_length_exception_class = register_class_Amp_CompositeLengthException(zend_ce_exception);
    unhandled_class = register_class_Amp_Future_UnhandledFutureError(zend_ce_error);
}
