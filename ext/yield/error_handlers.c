#include "ext/yield/error_handlers.h"

#include "ext/engine/hooks.h"
#include "ext/yield/waiting.h"

#define MAX_DEPTH 32

/* Who set the handler at each depth of PHP's stack. An entry outlives its frame, so both pointers are only compared. */
ZEND_TLS struct {
    const zend_execute_data *frame;
    const zend_function *function;
} setters[MAX_DEPTH];

static zif_handler next_set_error_handler;

static void note_setter(const zend_execute_data *frame)
{
    int depth = zend_stack_count(&EG(user_error_handlers));
    if (depth < MAX_DEPTH) {
        setters[depth].frame = frame;
        setters[depth].function = frame ? frame->func : NULL;
    }
}

static ZEND_NAMED_FUNCTION(set_error_handler_hook)
{
    next_set_error_handler(execute_data, return_value);
    if (vt_guards_are_active && !EG(exception)) {
        note_setter(EX(prev_execute_data));
    }
}

/* A handler that a script's top level sets, or that its function never restores, is meant for the whole program. */
static bool restores_handler(const zend_op_array *code)
{
    for (int i = 0; code->function_name && i < code->last_literal; i++) {
        const zval *literal = &code->literals[i];
        if (Z_TYPE_P(literal) == IS_STRING && zend_string_equals_literal(Z_STR_P(literal), "restore_error_handler")) {
            return true;
        }
    }
    return false;
}

static bool owns_current_handler(const zend_execute_data *frame)
{
    int depth = zend_stack_count(&EG(user_error_handlers));
    return depth > 0 && depth < MAX_DEPTH && setters[depth].frame == frame && setters[depth].function == frame->func &&
           restores_handler(&frame->func->op_array);
}

/* As restore_error_handler() does, but it keeps the handler. */
static void take_off(vt_local_handlers *handlers, const zend_execute_data *setter)
{
    ZVAL_COPY_VALUE(&handlers->entries[handlers->count].handler, &EG(user_error_handler));
    handlers->entries[handlers->count].levels = EG(user_error_handler_error_reporting);
    handlers->entries[handlers->count++].setter = setter;
    ZVAL_COPY_VALUE(&EG(user_error_handler), (zval *)zend_stack_top(&EG(user_error_handlers)));
    EG(user_error_handler_error_reporting) = *(int *)zend_stack_top(&EG(user_error_handlers_error_reporting));
    zend_stack_del_top(&EG(user_error_handlers));
    zend_stack_del_top(&EG(user_error_handlers_error_reporting));
}

static bool is_php_code(const zend_execute_data *frame)
{
    return frame && frame->func && ZEND_USER_CODE(frame->func->type);
}

/* It stops at a built-in's frame, such as that of yielding() or the one at the bottom of a fiber. */
void vt_local_handlers_leave(vt_local_handlers *handlers, const zend_execute_data *frame)
{
    handlers->count = 0;
    frame = !frame || is_php_code(frame) ? frame : frame->prev_execute_data;
    for (unsigned i = 0; i < VT_MAX_LOCAL_HANDLERS && is_php_code(frame); i++, frame = frame->prev_execute_data) {
        if (owns_current_handler(frame)) {
            take_off(handlers, frame);
        }
    }
}

void vt_local_handlers_resume(const vt_local_handlers *handlers)
{
    for (unsigned i = handlers->count; i-- > 0;) {
        zend_stack_push(&EG(user_error_handlers), &EG(user_error_handler));
        zend_stack_push(&EG(user_error_handlers_error_reporting), &EG(user_error_handler_error_reporting));
        ZVAL_COPY_VALUE(&EG(user_error_handler), &handlers->entries[i].handler);
        EG(user_error_handler_error_reporting) = handlers->entries[i].levels;
        note_setter(handlers->entries[i].setter);
    }
}

void vt_local_handlers_startup(void)
{
    next_set_error_handler = vt_function_hook(CG(function_table), "set_error_handler", set_error_handler_hook);
}

void vt_local_handlers_deactivate(void)
{
    memset(setters, 0, sizeof(setters));
}
