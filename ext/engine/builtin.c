#include "ext/engine/builtin.h"

#include "ext/engine/hooks.h"
#include "ext/engine/object.h"

static HashTable *wrapped; /* Name => the handler that the function had. */

void vt_builtins_wrap(const char *const *names, zif_handler wrapper)
{
    if (!wrapped) {
        wrapped = pemalloc(sizeof(*wrapped), true);
        zend_hash_init(wrapped, 0, NULL, NULL, true);
    }
    for (; *names; names++) {
        ZEND_ASSERT(!zend_hash_str_exists(wrapped, *names, strlen(*names)) && "a name has one wrapper");
        const zend_function *function = zend_hash_str_find_ptr(CG(function_table), *names, strlen(*names));
        if (function && function->type == ZEND_INTERNAL_FUNCTION) {
            zend_hash_str_add_ptr(wrapped, *names, strlen(*names),
                                  (void *)vt_function_hook(CG(function_table), *names, wrapper));
        }
    }
}

void vt_builtin_proceed(INTERNAL_FUNCTION_PARAMETERS)
{
    zif_handler handler = (zif_handler)zend_hash_find_ptr(wrapped, EX(func)->common.function_name);
    handler(execute_data, return_value);
}

void vt_builtins_shutdown(void)
{
    if (wrapped) {
        zend_hash_destroy(wrapped);
        pefree(wrapped, true);
        wrapped = NULL;
    }
}

void vt_last_error_exchange(zend_error_info *other)
{
    zend_error_info own = {.type = PG(last_error_type),
                           .lineno = PG(last_error_lineno),
                           .filename = PG(last_error_file),
                           .message = PG(last_error_message)};
    PG(last_error_type) = other->type;
    PG(last_error_lineno) = (int)other->lineno;
    PG(last_error_file) = other->filename;
    PG(last_error_message) = other->message;
    *other = own;
}

void vt_silence_begin(vt_silence *silence)
{
    *silence = (vt_silence){
        .level = EG(error_reporting),
        .handling = EG(error_handling),
        .handler = EG(user_error_handler),
        .exception = EG(exception),
        .frame = EG(current_execute_data),
        .own_function.common = {.type = ZEND_INTERNAL_FUNCTION, .function_name = ZSTR_EMPTY_ALLOC()},
        .own_frame.func = &silence->own_function,
    };
    vt_last_error_exchange(&silence->last_error);
    EG(error_reporting) = 0;
    EG(error_handling) = EH_NORMAL;
    ZVAL_UNDEF(&EG(user_error_handler));
    EG(exception) = NULL;
    EG(current_execute_data) = &silence->own_frame;
}

void vt_silence_end(vt_silence *silence)
{
    vt_clear_object(&EG(exception));
    EG(error_reporting) = silence->level;
    EG(error_handling) = silence->handling;
    EG(user_error_handler) = silence->handler;
    EG(exception) = silence->exception;
    EG(current_execute_data) = silence->frame;
    vt_last_error_exchange(&silence->last_error);
    vt_clear_string(&silence->last_error.filename);
    vt_clear_string(&silence->last_error.message);
}

bool vt_builtin_call(const char *name, const zval *arguments, uint32_t count, zval *result)
{
    ZEND_ASSERT(count <= VT_BUILTIN_MAX_ARGUMENTS && "the frame is on the C stack");
    zend_function *function = zend_hash_str_find_ptr(EG(function_table), name, strlen(name));
    bool succeeded = function && function->type == ZEND_INTERNAL_FUNCTION;
    zval returned;
    ZVAL_NULL(&returned);
    if (succeeded) {
        struct {
            zend_execute_data frame;
            zval arguments[VT_BUILTIN_MAX_ARGUMENTS];
        } call = {.frame.func = function};
        ZEND_CALL_NUM_ARGS(&call.frame) = count;
        for (uint32_t i = 0; i < count; i++) {
            ZVAL_COPY(&call.arguments[i], &arguments[i]);
        }
        vt_silence silence;
        vt_silence_begin(&silence);
        EG(current_execute_data) = &call.frame;
        function->internal_function.handler(&call.frame, &returned);
        succeeded = !EG(exception);
        vt_silence_end(&silence);
        for (uint32_t i = 0; i < count; i++) {
            vt_clear_value(&call.arguments[i]);
        }
    }
    if (!succeeded || !result) {
        vt_clear_value(&returned);
        ZVAL_NULL(&returned);
    }
    if (result) {
        ZVAL_COPY_VALUE(result, &returned);
    }
    return succeeded;
}
