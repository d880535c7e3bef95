#include "ext/shared/arguments.h"

#include "ext/shared/errors.h"

bool vt_callback_call(vt_callback *callback, zval *arguments, uint32_t count, zval *result)
{
    ZEND_ASSERT(!EG(exception) && "the engine would skip the call");
    callback->call.params = arguments;
    callback->call.param_count = count;
    callback->call.retval = result;
    zend_call_function(&callback->call, &callback->cache);
    if (UNEXPECTED(EG(exception))) {
        vt_clear_value(result);
    } else if (Z_ISREF_P(result)) {
        zend_unwrap_reference(result);
    }
    return !EG(exception);
}

bool vt_wait_options_limit(vt_wait_options *options, zend_long milliseconds)
{
    if (milliseconds <= 0) {
        zend_throw_exception(vt_shared_type_ce, "$ms must be > 0", 0);
        return false;
    }
    options->deadline = vt_deadline_in(milliseconds);
    return true;
}
