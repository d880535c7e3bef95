#include "ext/offload/task.h"

#include "ext/engine/call.h"
#include "ext/engine/exception.h"
#include "ext/engine/object.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/failure.h"
#include "ext/transfer/closure.h"

static bool encode_argument(vt_encoder *encoder, zval *argument, uint32_t number)
{
    if (vt_encode(encoder, argument)) {
        return true;
    }
    char name[32], message[160];
    snprintf(name, sizeof(name), "argument %u", number);
    if (encoder->refusal_depth > 0) {
        strlcpy(message, "oxphp_async(): failed to dispatch async task", sizeof(message));
    } else {
        snprintf(message, sizeof(message), "oxphp_async(): %s %s", name,
                 encoder->refusal == VT_REFUSED_RESOURCE
                     ? "must not be a resource"
                     : "is a non-Shareable object; only OxPHP\\Shared\\* instances may cross thread boundary");
    }
    vt_throw_refusal(encoder, name, message, vt_async_exception_ce);
    return false;
}

static bool encode_arguments(vt_encoder *encoder, const vt_task_arguments *arguments)
{
    uint32_t number = 0;
    vt_encode_number(encoder, arguments->count + (arguments->named ? zend_hash_num_elements(arguments->named) : 0));
    vt_encode_number(encoder, arguments->count);
    for (; number < arguments->count; number++) {
        if (!encode_argument(encoder, &arguments->positional[number], number + 1)) {
            return false;
        }
    }
    if (!arguments->named) {
        return true;
    }
    zend_string *name;
    zval *argument;
    ZEND_HASH_FOREACH_STR_KEY_VAL(arguments->named, name, argument)
        vt_encode_bytes(encoder, ZSTR_VAL(name), ZSTR_LEN(name));
        if (!encode_argument(encoder, argument, ++number)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

vt_blob *vt_task_encode(zend_object *closure, const vt_task_arguments *arguments, vt_blob **code)
{
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    *code = vt_closure_encode(closure, &encoder, vt_async_exception_ce);
    if (!*code || !encode_arguments(&encoder, arguments)) {
        vt_encoder_discard(&encoder);
        return NULL;
    }
    vt_blob *input = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (!input) {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot send the task to a worker: it holds %s",
                                encoder.reason);
    }
    return input;
}

vt_link_result vt_task_link(const vt_task *task, vt_template *template)
{
    vt_decoder code;
    vt_decoder_init(&code, vt_at(task->code));
    return vt_link(&code, template);
}

/* As vt_arguments_pack() leaves them. */
static bool decode_arguments(vt_decoder *input, zval *packed)
{
    uint32_t total = vt_decode_number(input), positional = vt_decode_number(input);
    ZVAL_UNDEF(packed);
    Z_EXTRA_P(packed) = VT_ARGUMENTS_INLINE;
    if (total <= 1 && total == positional) {
        return total == 0 || vt_decode(input, packed);
    }
    array_init_size(packed, total);
    Z_EXTRA_P(packed) = VT_ARGUMENTS_ARRAY;
    for (uint32_t i = 0; i < total && !EG(exception); i++) {
        zend_string *name = i < positional ? NULL : vt_decode_string(input);
        zval argument;
        if (vt_decode(input, &argument)) {
            name ? zend_hash_update(Z_ARR_P(packed), name, &argument)
                 : zend_hash_next_index_insert(Z_ARR_P(packed), &argument);
        }
        vt_clear_string(&name);
    }
    return !EG(exception);
}

void vt_task_call(const vt_task *task, const vt_template *template, zval *result)
{
    vt_decoder input;
    vt_decoder_init(&input, vt_at(task->input));
    zval closure, arguments;
    if (!vt_closure_decode(template, &input, &closure)) {
        return;
    }
    if (decode_arguments(&input, &arguments)) {
        /* The loop's own frame would have the arguments checked strictly. */
        static zend_function lenient = {.type = ZEND_INTERNAL_FUNCTION};
        zend_execute_data caller = {.func = &lenient, .prev_execute_data = EG(current_execute_data)};
        EG(current_execute_data) = &caller;
        vt_call_packed(Z_OBJ(closure), &arguments, result);
        EG(current_execute_data) = caller.prev_execute_data;
    } else {
        zval_ptr_dtor(&arguments);
    }
    zval_ptr_dtor(&closure);
}

static vt_blob *encode_result(zval *result)
{
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    vt_encode(&encoder, result);
    vt_blob *output = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (!output) {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot return the task's result: it holds %s",
                                encoder.reason);
    }
    return output;
}

static vt_blob *encode_failure(void)
{
    if (zend_is_graceful_exit(EG(exception))) {
        return vt_failure_create("Error", "The task was waiting for something that could never happen");
    }
    zend_object *exception = vt_catch();
    if (exception) {
        vt_blob *failure = vt_failure_capture(exception);
        vt_release_object(exception);
        return failure;
    }
    char message[64];
    snprintf(message, sizeof(message), "The task called exit() with status %d", EG(exit_status));
    EG(exit_status) = 0;
    return vt_failure_create("Error", message);
}

void vt_task_conclude(vt_task_queue *pool, vt_task *task, zval *result)
{
    vt_blob *output = EG(exception) ? NULL : encode_result(result);
    if (output) {
        vt_task_queue_finish(pool, task, VT_TASK_RETURNED, output);
    } else {
        vt_task_queue_finish(pool, task, VT_TASK_FAILED, encode_failure());
    }
    zval_ptr_dtor(result);
    /* What a destructor throws from here on has nobody to go to. */
    if (EG(exception) && !zend_is_graceful_exit(EG(exception))) {
        zend_clear_exception();
    }
}
