#include "ext/shared/result.h"

#include "ext/engine/object.h"
#include "ext/shared/errors.h"

#include "ext/shared/result_arginfo.h"

typedef struct result {
    zend_object std;
    vt_transfer status;
    zval value;
} result;

static zend_class_entry *send_result_ce, *receive_result_ce, *send_status_ce, *receive_status_ce;
static zend_object_handlers handlers;

/* A SendResult is nothing but its status, so one of each serves the whole request. */
ZEND_TLS zend_object *send_results[VT_TRANSFER_THROWN];

static zend_always_inline result *new_result(zend_class_entry *class, vt_transfer status)
{
    result *result = vt_object_new(sizeof(*result), class, &handlers);
    result->status = status;
    ZVAL_UNDEF(&result->value);
    return result;
}

void vt_send_result(zval *result, vt_transfer status)
{
    if (UNEXPECTED(!send_results[status])) {
        send_results[status] = &new_result(send_result_ce, status)->std;
    }
    ZVAL_OBJ_COPY(result, send_results[status]);
}

void vt_receive_result(zval *return_value, vt_transfer status, zval *value)
{
    result *result = new_result(receive_result_ce, status);
    if (status == VT_TRANSFER_OK) {
        ZVAL_COPY_VALUE(&result->value, value);
    }
    if (!Z_COLLECTABLE(result->value)) {
        GC_ADD_FLAGS(&result->std, GC_NOT_COLLECTABLE);
    }
    RETURN_OBJ(&result->std);
}

void vt_results_deactivate(void)
{
    for (size_t status = 0; status < VT_TRANSFER_THROWN; status++) {
        vt_clear_object(&send_results[status]);
    }
}

void vt_results_after_request(void)
{
    memset(send_results, 0, sizeof(send_results));
}

static const char *status_name(const result *result)
{
    static const char *const names[] = {"Ok", "Full", "Timeout", "Closed"};
    bool empty = result->status == VT_TRANSFER_WOULD_WAIT && result->std.ce == receive_result_ce;
    return empty ? "Empty" : names[result->status];
}

static zend_object *status_case(const result *result)
{
    zend_class_entry *class = result->std.ce == send_result_ce ? send_status_ce : receive_status_ce;
    return zend_enum_get_case_cstr(class, status_name(result));
}

ZEND_METHOD(OxPHP_Shared_Channel_SendResult, status)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_OBJ_COPY(status_case(VT_THIS));
}

static zend_always_inline void has_status(INTERNAL_FUNCTION_PARAMETERS, vt_transfer status)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const result *result = VT_THIS;
    RETURN_BOOL(result->status == status);
}

ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isOk)
{
    has_status(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_TRANSFER_OK);
}

ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isFull)
{
    has_status(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_TRANSFER_WOULD_WAIT);
}

ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isTimeout)
{
    has_status(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_TRANSFER_TIMEOUT);
}

ZEND_METHOD(OxPHP_Shared_Channel_SendResult, isClosed)
{
    has_status(INTERNAL_FUNCTION_PARAM_PASSTHRU, VT_TRANSFER_CLOSED);
}

ZEND_METHOD(OxPHP_Shared_Channel_SendResult, __construct)
{
}

ZEND_METHOD(OxPHP_Shared_Channel_RecvResult, value)
{
    ZEND_PARSE_PARAMETERS_NONE();
    result *result = VT_THIS;
    if (result->status != VT_TRANSFER_OK) {
        vt_shared_throw(vt_shared_exception_ce, "there is no value, since the status is %s", status_name(result));
        RETURN_THROWS();
    }
    RETURN_COPY(&result->value);
}

ZEND_METHOD(OxPHP_Shared_Channel_RecvResult, valueOr)
{
    zval *fallback;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_ZVAL(fallback)
    ZEND_PARSE_PARAMETERS_END();
    result *result = VT_THIS;
    RETURN_COPY(result->status == VT_TRANSFER_OK ? &result->value : fallback);
}

static zend_object *create(zend_class_entry *class)
{
    return &new_result(class, VT_TRANSFER_CLOSED)->std;
}

static void free_result(zend_object *object)
{
    zend_object_std_dtor(object);
    vt_clear_value(&((result *)object)->value);
}

static HashTable *report(zend_object *object, zval **table, int *count)
{
    *table = &((result *)object)->value;
    *count = 1;
    return NULL;
}

static HashTable *debug_info(zend_object *object, int *is_temporary)
{
    result *result = (struct result *)object;
    zval info;
    array_init(&info);
    add_assoc_object(&info, "status", vt_retain(status_case(result)));
    if (!Z_ISUNDEF(result->value)) {
        Z_TRY_ADDREF(result->value);
        add_assoc_zval(&info, "value", &result->value);
    }
    *is_temporary = true;
    return Z_ARR(info);
}

void vt_results_startup(void)
{
    send_status_ce = register_class_OxPHP_Shared_Channel_SendStatus();
    receive_status_ce = register_class_OxPHP_Shared_Channel_RecvStatus();
    send_result_ce = register_class_OxPHP_Shared_Channel_SendResult();
    receive_result_ce = register_class_OxPHP_Shared_Channel_RecvResult();
    vt_class_init(send_result_ce, &handlers, create, free_result, report);
    vt_class_init(receive_result_ce, &handlers, create, free_result, report);
    handlers.get_debug_info = debug_info;
}
