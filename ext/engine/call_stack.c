#include "ext/engine/call_stack.h"

#include <ext/standard/basic_functions.h>
#include <zend_generators.h>

/* Built-in functions that call back into PHP and keep all their state on the stack. */
static const char *const reentrant_functions[] = {
    "array_all",
    "array_any",
    "array_filter",
    "array_find",
    "array_find_key",
    "array_map",
    "array_reduce",
    "call_user_func",
    "iterator_apply",
    "iterator_count",
    "iterator_to_array",
    "call_user_func_array",
    "forward_static_call",
    "forward_static_call_array",
    NULL,
};

static const char *const reentrant_classes[] = {
    "Closure",         "Generator",          "InternalIterator", "IteratorIterator",
    "ReflectionClass", "ReflectionFunction", "ReflectionMethod", NULL,
};

/* Methods that the engine calls by itself, and for which it keeps no state. __get() and its kin are not among them:
 * while one runs, another coroutine that read the same property would bypass it. */
static const char *const reentrant_methods[] = {
    "__clone",      "__destruct", "__toString", "count",       "current", "getIterator", "key", "next",
    "offsetExists", "offsetGet",  "offsetSet",  "offsetUnset", "rewind",  "valid",       NULL,
};

static bool is_among(const zend_string *name, const char *const *names)
{
    while (*names && strcasecmp(*names, ZSTR_VAL(name)) != 0) {
        names++;
    }
    return *names != NULL;
}

static bool is_reentrant_builtin(const zend_function *function)
{
    const zend_class_entry *class = function->common.scope;
    const zend_string *name = class ? class->name : function->common.function_name;
    const zend_module_entry *module = function->internal_function.module;
    if (!name || !module) {
        return true; /* A frame that the engine or a worker puts in as a marker. */
    }
    if (strcmp(module->name, "voltaic") == 0) {
        return !zend_string_starts_with_literal(name, "OxPHP\\Shared\\"); /* Those hold locks across processes. */
    }
    return is_among(name, class ? reentrant_classes : reentrant_functions);
}

static const zend_execute_data *within_fiber(const zend_execute_data *frame)
{
    return EG(active_fiber) && frame == EG(active_fiber)->stack_bottom ? NULL : frame;
}

/* The frame below FRAME in the same fiber, or NULL. */
static const zend_execute_data *caller_of(const zend_execute_data *frame)
{
    const zend_execute_data *caller = frame->prev_execute_data;
    if (caller && !caller->func) {
        caller = zend_generator_check_placeholder_frame((zend_execute_data *)caller);
    }
    return within_fiber(caller);
}

/* The engine takes the user's error handler out of its place while it runs. */
static bool may_be_in_error_handler(void)
{
    return Z_ISUNDEF(EG(user_error_handler)) && !zend_stack_is_empty(&EG(user_error_handlers));
}

static bool is_reentrant_user_frame(const zend_execute_data *frame, const zend_execute_data *caller)
{
    uint32_t info = ZEND_CALL_INFO(frame);
    const zend_function *function = frame->func;
    if (!caller || !caller->func || (info & ZEND_CALL_GENERATOR)) {
        return true;
    }
    if (info & ZEND_CALL_CODE) {
        return false; /* An include, or eval(). */
    }
    if (!(info & ZEND_CALL_TOP)) {
        return true;
    }
    if (!ZEND_USER_CODE(caller->func->type)) {
        /* A callback, unless it has the shape of a handler that the built-in has set off. */
        return !may_be_in_error_handler() || ZEND_CALL_NUM_ARGS(frame) != 4;
    }
    /* Under a debugger or profiler that wraps the executor, every call looks as if the engine had made it. */
    uint8_t opcode = caller->opline->opcode;
    if (opcode == ZEND_DO_FCALL && zend_execute_ex != execute_ex) {
        return true;
    }
    return function->common.scope && is_among(function->common.function_name, reentrant_methods);
}

static bool is_thread_state_in_use(void)
{
    return CG(in_compilation) || OG(running) || BG(serialize_lock) || BG(serialize).level || BG(unserialize).level ||
           (EG(in_autoload) && zend_hash_num_elements(EG(in_autoload)));
}

bool vt_call_stack_is_reentrant(bool (*is_guarded)(const zend_execute_data *frame))
{
    if (is_thread_state_in_use()) {
        return false;
    }
    for (const zend_execute_data *frame = within_fiber(EG(current_execute_data)), *caller; frame; frame = caller) {
        caller = caller_of(frame);
        if (!frame->func) {
            continue;
        }
        if (ZEND_USER_CODE(frame->func->type) ? !is_reentrant_user_frame(frame, caller)
                                              : !is_guarded(frame) && !is_reentrant_builtin(frame->func)) {
            return false;
        }
    }
    return true;
}

bool vt_call_stack_has_method(unsigned depth, bool (*matches)(const zend_string *class, const zend_string *method))
{
    for (const zend_execute_data *frame = within_fiber(EG(current_execute_data)); frame && depth;
         frame = caller_of(frame)) {
        if (!vt_frame_is_user(frame)) {
            continue;
        }
        const zend_function *function = frame->func;
        depth--;
        if (function->common.scope && function->common.function_name &&
            !(function->common.fn_flags & ZEND_ACC_CLOSURE) &&
            matches(function->common.scope->name, function->common.function_name)) {
            return true;
        }
    }
    return false;
}

zend_string *vt_frame_name(const zend_execute_data *frame)
{
    const zend_function *function = frame ? frame->func : NULL;
    bool is_builtin = function && !ZEND_USER_CODE(function->type) && function->common.function_name;
    return is_builtin ? get_function_or_method_name(function) : NULL;
}

zend_object *vt_calling_object(const zend_class_entry *class, unsigned depth)
{
    for (const zend_execute_data *frame = within_fiber(EG(current_execute_data)); frame && depth;
         frame = caller_of(frame), depth--) {
        if (frame->func && frame->func->common.scope == class && Z_TYPE(frame->This) == IS_OBJECT) {
            return Z_OBJ(frame->This);
        }
    }
    return NULL;
}
