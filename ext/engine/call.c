#include "ext/engine/call.h"

#include "ext/engine/call_stack.h"
#include "ext/engine/closures.h"
#include "ext/engine/exception.h"
#include "ext/engine/object.h"

#include <zend_observer.h>

#define FEW_ARGUMENTS 6

/* Whether our own frames serve. zend_call_function() does the same at twice the cost, and keeps the arguments. */
static zend_always_inline bool takes_own_frame(const zend_function *function)
{
    return function->type == ZEND_USER_FUNCTION && !(function->common.fn_flags & ZEND_ACC_DEPRECATED);
}

static zend_always_inline zend_fcall_info_cache resolve(zend_object *closure)
{
    vt_closure_layout *parts = (vt_closure_layout *)closure;
    return (zend_fcall_info_cache){.function_handler = &parts->function,
                                   .called_scope = parts->called_scope,
                                   .object = Z_ISUNDEF(parts->bound_object) ? NULL : Z_OBJ(parts->bound_object)};
}

static zend_always_inline zend_execute_data *push_frame(const zend_fcall_info_cache *target, uint32_t count)
{
    zend_function *function = target->function_handler;
    uint32_t info = ZEND_CALL_TOP_FUNCTION | ZEND_CALL_DYNAMIC | ZEND_CALL_CLOSURE |
                    (function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE) | (target->object ? ZEND_CALL_HAS_THIS : 0);
    return zend_vm_stack_push_call_frame(info, function, count,
                                         target->object ? (void *)target->object : (void *)target->called_scope);
}

static zend_always_inline void move_argument(const zend_function *function, uint32_t number, zval *slot, zval *argument)
{
    ZVAL_COPY_VALUE(slot, argument);
    if (UNEXPECTED(ARG_SHOULD_BE_SENT_BY_REF(function, number))) {
        ZVAL_MAKE_REF(slot);
    }
}

/* Puts the arguments where they belong at once, and does the rest of zend_init_func_execute_data(). */
static zend_always_inline void fill_frame(zend_execute_data *frame, zval *arguments, uint32_t count, zval *result)
{
    const zend_op_array *code = &frame->func->op_array;
    uint32_t declared = MIN(count, code->num_args);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t slot = i < declared ? i : code->last_var + code->T + i - declared;
        move_argument(frame->func, i + 1, ZEND_CALL_VAR_NUM(frame, slot), &arguments[i]);
    }
    if (count > declared) {
        ZEND_ADD_CALL_FLAG(frame, ZEND_CALL_FREE_EXTRA_ARGS);
    }
    for (uint32_t slot = declared; slot < (uint32_t)code->last_var; slot++) {
        ZVAL_UNDEF(ZEND_CALL_VAR_NUM(frame, slot));
    }
    frame->opline = code->opcodes + (code->fn_flags & ZEND_ACC_HAS_TYPE_HINTS ? 0 : declared);
    frame->call = NULL;
    frame->return_value = result;
    frame->prev_execute_data = EG(current_execute_data);
    frame->run_time_cache = RUN_TIME_CACHE(code);
    EG(current_execute_data) = frame;
}

static zend_always_inline void run_frame(zend_execute_data *frame)
{
    uint32_t jit_trace = EG(jit_trace_num);
    ZEND_OBSERVER_FCALL_BEGIN(frame);
    zend_execute_ex(frame);
    EG(jit_trace_num) = jit_trace;
    zend_vm_stack_free_call_frame(frame);
}

static zend_always_inline void execute(zend_object *closure, zend_execute_data *frame)
{
    GC_ADDREF(closure); /* The frame's. */
    run_frame(frame);
}

static zend_always_inline void forget_result(zval *result)
{
    if (result) {
        ZVAL_UNDEF(result);
    }
}

static zend_always_inline void finish(zval *result)
{
    if (UNEXPECTED(EG(exception))) {
        if (result) {
            vt_clear_value(result);
        }
        if (vt_is_in_php_code()) {
            zend_rethrow_exception(EG(current_execute_data));
        }
    } else if (result && UNEXPECTED(Z_ISREF_P(result))) {
        zend_unwrap_reference(result);
    }
}

static zend_never_inline void call_through_engine(zend_object *closure, zval *arguments, uint32_t count,
                                                  HashTable *more, zval *result)
{
    zend_fcall_info_cache target = resolve(closure);
    zend_call_known_function(target.function_handler, target.object, target.called_scope, result, count, arguments,
                             more);
    for (uint32_t i = 0; i < count; i++) {
        vt_clear_value(&arguments[i]);
    }
}

static zend_always_inline void call(zend_object *closure, zval *arguments, uint32_t count, zval *result)
{
    ZEND_ASSERT(!EG(exception) && "PHP code cannot start under an exception: stash it first");
    zend_fcall_info_cache target = resolve(closure);
    forget_result(result);
    if (EXPECTED(takes_own_frame(target.function_handler))) {
        zend_execute_data *frame = push_frame(&target, count);
        fill_frame(frame, arguments, count, result);
        execute(closure, frame);
    } else {
        call_through_engine(closure, arguments, count, NULL, result);
    }
    finish(result);
}

void vt_call(zend_object *closure, zval *arguments, uint32_t count, zval *result)
{
    if (EXPECTED(count == 1)) { /* A copy without the loops. */
        call(closure, arguments, 1, result);
    } else {
        call(closure, arguments, count, result);
    }
}

/* The position of the parameter with that name, from 1, or 0. */
static uint32_t parameter_number(const zend_function *function, const zend_string *name)
{
    uint32_t number = function->op_array.num_args;
    while (number && !zend_string_equals(function->op_array.arg_info[number - 1].name, name)) {
        number--;
    }
    return number;
}

/* How many slots the arguments need, or 0 if a name is an error or belongs to a variadic, which the engine handles. */
static uint32_t count_slots(const zend_function *function, HashTable *arguments)
{
    uint32_t positional = 0, slots = 0;
    zend_string *name;
    ZEND_HASH_FOREACH_STR_KEY(arguments, name)
        uint32_t number = name ? parameter_number(function, name) : ++positional;
        if (name && number <= positional) {
            return 0;
        }
        slots = MAX(slots, number);
    ZEND_HASH_FOREACH_END();
    return slots;
}

/* Returns NULL after an exception. */
static zend_execute_data *push_frame_from_array(const zend_fcall_info_cache *target, HashTable *arguments,
                                                uint32_t slots)
{
    zend_execute_data *frame = push_frame(target, slots);
    frame->prev_execute_data = NULL;
    for (uint32_t number = 1; number <= slots; number++) {
        ZVAL_UNDEF(ZEND_CALL_ARG(frame, number));
    }

    zend_ulong index;
    zend_string *name;
    zval *argument;
    ZEND_HASH_FOREACH_KEY_VAL(arguments, index, name, argument)
        uint32_t number = name ? parameter_number(frame->func, name) : (uint32_t)index + 1;
        move_argument(frame->func, number, ZEND_CALL_ARG(frame, number), argument);
        ZVAL_NULL(argument);
    ZEND_HASH_FOREACH_END();

    if (slots > zend_hash_num_elements(arguments) && zend_handle_undef_args(frame) == FAILURE) {
        zend_vm_stack_free_args(frame);
        zend_vm_stack_free_call_frame(frame);
        return NULL;
    }
    return frame;
}

static zend_never_inline void call_with_array(zend_object *closure, HashTable *arguments, zval *result)
{
    if (EXPECTED(HT_IS_PACKED(arguments)) && zend_hash_num_elements(arguments) <= FEW_ARGUMENTS) {
        zval few[FEW_ARGUMENTS];
        uint32_t count = zend_hash_num_elements(arguments);
        for (uint32_t i = 0; i < count; i++) {
            ZVAL_COPY_VALUE(&few[i], &arguments->arPacked[i]);
        }
        arguments->nNumUsed = arguments->nNumOfElements = 0;
        zend_array_destroy(arguments);
        vt_call(closure, few, count, result);
        return;
    }
    zend_fcall_info_cache target = resolve(closure);
    uint32_t slots = takes_own_frame(target.function_handler) ? count_slots(target.function_handler, arguments) : 0;
    zend_execute_data *frame = NULL;
    forget_result(result);
    if (slots) {
        frame = push_frame_from_array(&target, arguments, slots);
    } else {
        call_through_engine(closure, NULL, 0, arguments, result);
    }
    zval array;
    ZVAL_ARR(&array, arguments);
    vt_clear_value(&array);
    if (frame) {
        zend_init_func_execute_data(frame, &frame->func->op_array, result);
        execute(closure, frame);
    }
    finish(result);
}

void vt_call_packed(zend_object *closure, zval *packed, zval *result)
{
    if (Z_ISUNDEF_P(packed)) {
        call(closure, NULL, 0, result);
        return;
    }
    zval arguments;
    ZVAL_COPY_VALUE(&arguments, packed);
    ZVAL_UNDEF(packed);
    if (EXPECTED(Z_EXTRA_P(packed) == VT_ARGUMENTS_INLINE)) {
        vt_call(closure, &arguments, 1, result);
    } else {
        ZEND_ASSERT(Z_EXTRA_P(packed) == VT_ARGUMENTS_ARRAY && Z_TYPE(arguments) == IS_ARRAY &&
                    "the Z_EXTRA of packed arguments says how they are stored");
        call_with_array(closure, Z_ARR(arguments), result);
    }
}

void vt_call_once(zend_object *closure, zval *packed, zval *result)
{
    bool gets_frame = takes_own_frame(vt_closure_function(closure)) &&
                      (Z_EXTRA_P(packed) == VT_ARGUMENTS_INLINE || zend_array_is_list(Z_ARR_P(packed)));
    if (gets_frame) {
        GC_DELREF(closure); /* The frame takes a reference before anything else can happen. */
    }
    vt_call_packed(closure, packed, result);
    if (!gets_frame) {
        vt_release_object(closure);
    }
}

bool vt_can_call_on(const zend_object *closure)
{
    const zend_function *function = &((const vt_closure_layout *)closure)->function;
    return takes_own_frame(function) && !(function->common.fn_flags & ZEND_ACC_GENERATOR);
}

void vt_call_on(zend_object *object, zend_object *closure, zval *arguments, uint32_t count, zval *result)
{
    zend_fcall_info_cache target = {.function_handler = resolve(closure).function_handler, .object = object};
    forget_result(result);
    zend_execute_data *frame = push_frame(&target, count);
    /* This shows our reference to the collector. The engine leaves releasing it to whoever made a top frame. */
    ZEND_ADD_CALL_FLAG(frame, ZEND_CALL_RELEASE_THIS);
    GC_ADDREF(object);
    fill_frame(frame, arguments, count, result);
    for (uint32_t i = 0; i < count; i++) {
        ZVAL_NULL(&arguments[i]);
    }
    execute(closure, frame);
    vt_release_object(object);
    finish(result);
}

/* Most names are in lower case already, and know their hash. */
static zend_function *find_method(const zend_object *object, zend_string *name)
{
    zend_function *method = zend_hash_find_ptr(&object->ce->function_table, name);
    return method ? method : zend_hash_find_ptr_lc(&object->ce->function_table, name);
}

void vt_forward(zend_object *object, INTERNAL_FUNCTION_PARAMETERS)
{
    zend_function *method = find_method(object, EX(func)->common.function_name);
    zval *arguments = ZEND_CALL_ARG(execute_data, 1);
    uint32_t count = ZEND_NUM_ARGS();
    HashTable *named = EX_CALL_INFO() & ZEND_CALL_HAS_EXTRA_NAMED_PARAMS ? EX(extra_named_params) : NULL;
    GC_ADDREF(object);
    if (named || !takes_own_frame(method) || !RUN_TIME_CACHE(&method->op_array)) {
        zend_call_known_function(method, object, object->ce, return_value, count, arguments, named);
    } else {
        for (uint32_t i = 0; i < count; i++) {
            Z_TRY_ADDREF(arguments[i]);
        }
        zend_execute_data *frame = zend_vm_stack_push_call_frame(
            ZEND_CALL_TOP_FUNCTION | ZEND_CALL_DYNAMIC | ZEND_CALL_HAS_THIS, method, count, object);
        fill_frame(frame, arguments, count, return_value);
        run_frame(frame);
    }
    finish(return_value);
    vt_release_object(object);
}

bool vt_call_method(zend_object *object, const char *name, zval *arguments, uint32_t count, zval *result)
{
    zend_function *method = zend_hash_str_find_ptr_lc(&object->ce->function_table, name, strlen(name));
    vt_stash stash = vt_exception_stash();
    GC_ADDREF(object);
    zend_call_known_instance_method(method, object, result, count, arguments);
    vt_release_object(object);
    bool succeeded = !EG(exception) && EG(active);
    finish(result);
    vt_exception_restore(stash);
    return succeeded;
}

void vt_closure_from_callable(zval *closure, zval *callable)
{
    zend_call_method_with_1_params(NULL, zend_ce_closure, NULL, "fromcallable", closure, callable);
}
