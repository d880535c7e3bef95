#include "ext/engine/parameters.h"
#include "ext/wait/cancellation_source.h"
#include "ext/wait/component.h"

#include "ext/wait/null_cancellation_arginfo.h"

zend_class_entry *vt_null_cancellation_class;
static zend_string *subscription_id;

ZEND_METHOD(Amp_NullCancellation, subscribe)
{
    zend_object *callback;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(callback, zend_ce_closure)
    ZEND_PARSE_PARAMETERS_END();
    RETURN_INTERNED_STR(subscription_id);
}

ZEND_METHOD(Amp_NullCancellation, unsubscribe)
{
    zend_string *id;
    VT_PARAMETERS_START(1, 1)
        Z_PARAM_STR(id)
    ZEND_PARSE_PARAMETERS_END();
}

ZEND_METHOD(Amp_NullCancellation, isRequested)
{
    VT_NO_PARAMETERS();
    RETURN_FALSE;
}

ZEND_METHOD(Amp_NullCancellation, throwIfRequested)
{
    VT_NO_PARAMETERS();
}

void vt_null_cancellation_startup(void)
{
    vt_null_cancellation_class = register_class_Amp_NullCancellation(vt_cancellation_class);
    subscription_id = zend_string_init_interned(ZEND_STRL("null-cancellation"), true);
}
