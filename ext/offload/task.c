#include "ext/offload/task.h"

#include "ext/context/classes.h"
#include "ext/context/constants.h"
#include "ext/context/phars.h"
#include "ext/context/task_scope.h"
#include "ext/engine/arguments.h"
#include "ext/engine/arrays.h"
#include "ext/engine/exception.h"
#include "ext/engine/own_frames.h"
#include "ext/offload/exceptions.h"
#include "ext/offload/failure.h"
#include "ext/offload/running_task.h"
#include "ext/transfer/closure.h"
#include "ext/transfer/file_versions.h"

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
        vt_encode_string(encoder, name);
        if (!encode_argument(encoder, argument, ++number)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

/* Writes the name and the value of each of NAMES that is set, and then an empty name. */
static bool encode_globals(vt_encoder *encoder, zend_array *names)
{
    zend_string *name;
    ZEND_HASH_FOREACH_STR_KEY(names, name)
        const zval *value = ZSTR_LEN(name) > 0 ? vt_global_find(name) : NULL;
        if (value && !(vt_encode_string(encoder, name) && vt_encode(encoder, value))) {
            char label[128];
            snprintf(label, sizeof(label), "the global $%s", ZSTR_VAL(name));
            vt_throw_refusal(encoder, label, NULL, vt_async_exception_ce);
            return false;
        }
    ZEND_HASH_FOREACH_END();
    vt_encode_bytes(encoder, "", 0);
    return true;
}

/* CODE is a copy, since encoding may replace the cached one. */
static vt_blob *encode_input(vt_encoder *encoder, zend_object *closure, const vt_task_arguments *arguments,
                             vt_code code)
{
    vt_encode_number(encoder, encoder->mode == VT_ENCODE_COPIES);
    vt_encode_blob_with_id(encoder, code.blob);
    if (!vt_closure_encode(closure, code.uses_this, encoder, vt_async_exception_ce) ||
        !encode_arguments(encoder, arguments) || !encode_globals(encoder, code.globals)) {
        vt_encoder_discard(encoder);
        return NULL;
    }
    vt_blob *input = vt_encoder_finish(encoder, VT_KIND_MESSAGE);
    if (!input) {
        zend_throw_exception_ex(vt_async_exception_ce, 0, "Cannot send the task to a worker: it holds %s",
                                encoder->reason);
    }
    return input;
}

/* Copying objects may run PHP code, which may dispatch other tasks and so replace the cached context and code. */
static vt_blob *encode_copies(vt_encoder *encoder, zend_object *closure, const vt_task_arguments *arguments,
                              vt_blob *context, vt_code code)
{
    vt_hold *context_hold = vt_hold_take(&context->object), *code_hold = vt_hold_take(&code.blob->object);
    vt_array_retain(code.globals);
    vt_blob *input = NULL;
    if (context_hold && code_hold) {
        input = encode_input(encoder, closure, arguments, code);
    } else {
        vt_encoder_discard(encoder);
    }
    vt_array_assign(&code.globals, NULL);
    vt_hold_drop(context_hold);
    vt_hold_drop(code_hold);
    return input;
}

vt_blob *vt_task_encode(zend_object *closure, const vt_task_arguments *arguments)
{
    vt_encoding_mode mode = arguments->copies_objects ? VT_ENCODE_COPIES : VT_ENCODE_SHAREABLE;
    vt_blob *context = vt_context_capture(), *input = NULL;
    const vt_code *written = context && !EG(exception) ? vt_closure_code(closure, mode, vt_async_exception_ce) : NULL;
    if (written) {
        vt_encoder encoder;
        vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
        encoder.mode = mode;
        vt_task_scope_encode(&encoder, context);
        input = arguments->copies_objects ? encode_copies(&encoder, closure, arguments, context, *written)
                                          : encode_input(&encoder, closure, arguments, *written);
    }
    if (!input && !EG(exception)) {
        zend_throw_exception(vt_async_exception_ce, "Cannot send the task to a worker: shared memory is exhausted", 0);
    }
    return input;
}

vt_link_result vt_task_link(const vt_task *task, vt_linked_task *linked)
{
    vt_worker_self *worker = vt_this_worker;
    bool is_first = !worker->request, is_new_request = task->origin.request != worker->request;
    worker->request = task->origin.request;
    vt_decoder_init(&linked->input, vt_at(task->input));
    if (!vt_task_scope_decode(&linked->input, &linked->error_level, &linked->handler_mask)) {
        return VT_LINK_THREW;
    }
    zend_array *const *sections = vt_task_scope_current->sections;
    const zend_string *stale = vt_file_versions_adopt(sections[VT_SECTION_FILE_VERSIONS], is_new_request && !is_first);
    if (UNEXPECTED(stale)) {
        if (!is_first) {
            return VT_LINK_CONFLICT;
        }
        vt_file_versions_throw(stale);
        vt_worker_retire();
        return VT_LINK_THREW;
    }
    if (UNEXPECTED(is_new_request) && zend_hash_num_elements(&worker->tasks) == 1) {
        vt_linker_forget_names();
    }
    if (!vt_classes_adopt(sections[VT_SECTION_CLASSES], is_new_request)) {
        return VT_LINK_CONFLICT;
    }
    if (!vt_phars_adopt(sections[VT_SECTION_PHARS])) {
        return VT_LINK_THREW;
    }
    vt_task_scope_current->returns_copies = vt_decode_number(&linked->input);
    bool is_loaded = vt_linker_find(vt_decode_number(&linked->input), &linked->template);
    const vt_blob *blob = vt_decode_blob(&linked->input);
    vt_decoder code;
    vt_link_result result = VT_LINKED;
    if (UNEXPECTED(!is_loaded)) {
        vt_decoder_init(&code, blob);
        /* Composer's files first: some do nothing if a constant that they define exists. */
        result = vt_link_application(code);
    }
    if (result == VT_LINKED && !vt_constants_adopt(sections[VT_SECTION_CONSTANTS], sections[VT_SECTION_ENUM_CONSTANTS],
                                                   task->origin.request)) {
        return VT_LINK_CONFLICT;
    }
    vt_task_scope_current->has_application = true;
    vt_warnings_collect(linked->handler_mask);
    return result == VT_LINKED && !is_loaded ? vt_link(&code, &linked->template) : result;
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

static bool decode_globals(vt_decoder *input)
{
    zend_array *sent = NULL;
    size_t length;
    zval value;
    for (const char *name; (name = vt_decode_bytes(input, &length)) && length > 0 && vt_decode(input, &value);) {
        sent = sent ? sent : zend_new_array(0);
        zend_hash_str_add_new(sent, name, length, &value);
    }
    vt_task_scope_show_globals(sent);
    return !EG(exception);
}

void vt_task_call(vt_linked_task *linked, zval *result)
{
    int worker_level = EG(error_reporting);
    EG(error_reporting) = linked->error_level;
    zval closure, arguments;
    if (vt_closure_decode(&linked->template, &linked->input, &closure)) {
        if (decode_arguments(&linked->input, &arguments) && decode_globals(&linked->input)) {
            vt_call_leniently(Z_OBJ(closure), &arguments, result);
        } else {
            vt_clear_value(&arguments);
        }
        vt_clear_value(&closure);
    }
    vt_decoder_end(&linked->input);
    vt_task_scope_finish();
    EG(error_reporting) = worker_level;
}

static vt_blob *encode_result(zval *result)
{
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    encoder.mode = vt_task_scope_current->returns_copies ? VT_ENCODE_COPIES : VT_ENCODE_SHAREABLE;
    vt_encode(&encoder, result);
    vt_blob *output = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (!output && !EG(exception)) {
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
    vt_task_state outcome = output ? VT_TASK_RETURNED : VT_TASK_FAILED;
    output = output ? output : encode_failure();
    if (!vt_in_worker()) {
        return; /* A __serialize() method has forked. */
    }
    if (vt_lock_peek(&task->cancelled) || task->is_stranded) {
        vt_warnings_show(&vt_task_scope_current->warnings);
    }
    const vt_blob *warnings = vt_warnings_pack(&vt_task_scope_current->warnings);
    task->warnings = warnings ? vt_offset_of(&warnings->object) : 0;
    vt_task_queue_finish(pool, task, outcome, output);
    vt_clear_value(result);
    /* What a destructor throws from here on has nobody to go to. */
    if (EG(exception) && !zend_is_graceful_exit(EG(exception))) {
        zend_clear_exception();
    }
}

bool vt_task_report_warnings(const vt_task *task)
{
    return !task->warnings || vt_warnings_raise(vt_at(task->warnings));
}
