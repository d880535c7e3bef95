/* The Cancellation interface, and the exceptions that stand for a cancellation. */
#include "ext/wait/cancellation.h"

#include "ext/engine/exception.h"
#include "ext/engine/parameters.h"
#include "ext/wait/component.h"

#include "ext/wait/cancellation_arginfo.h"

zend_class_entry *vt_cancellation_class, *vt_cancelled_exception_class, *vt_task_cancellation_class;
static zend_string *cancelled_message;

zend_object *vt_cancelled_exception(zend_object *previous)
{
    return vt_exception_new(vt_cancelled_exception_class, cancelled_message, 0, previous);
}

zend_object *vt_cancelled_exception_for(zend_object *cause)
{
    return vt_exception_wrap(vt_cancelled_exception_class, cancelled_message, cause);
}

ZEND_METHOD(Amp_CancelledException, __construct)
{
    zval *previous = NULL;
    if (zend_parse_parameters(VT_ARGUMENT_COUNT(1), "|O!", &previous, zend_ce_throwable) == SUCCESS) {
        vt_exception_init(Z_OBJ_P(ZEND_THIS), cancelled_message, 0, previous ? Z_OBJ_P(previous) : NULL);
    }
}

bool vt_is_task_cancellation(zend_object *exception)
{
    if (exception->ce != vt_task_cancellation_class) {
        return false;
    }
    const zval *message = vt_exception_slot(exception, ZEND_STR_MESSAGE);
    return Z_TYPE_P(message) == IS_STRING && zend_string_equals_literal(Z_STR_P(message), VT_TASK_CANCELLED);
}

bool vt_is_cancellation(zend_object *exception)
{
    return instanceof_function(exception->ce, vt_cancelled_exception_class) || vt_is_task_cancellation(exception);
}

void vt_cancellation_startup(void)
{
    vt_cancellation_class = register_class_Amp_Cancellation();
    vt_cancelled_exception_class = register_class_Amp_CancelledException(zend_ce_exception);
    cancelled_message = zend_string_init_interned(ZEND_STRL("The operation was cancelled"), true);
}
