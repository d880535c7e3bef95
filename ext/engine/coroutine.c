#include "ext/engine/coroutine.h"

#include "ext/engine/collector.h"
#include "ext/engine/engine.h"
#include "ext/engine/exception.h"
#include "ext/engine/fiber_repairs.h"
#include "ext/engine/object.h"
#include "ext/engine/stack_guards.h"
#include "ext/engine/xdebug.h"

/* A call that crosses the end of a VM stack page allocates the next one. The first few coroutines get the engine's
 * roomy page, which avoids that; the rest get a small one, so that very many fit in memory. */
#define ROOMY_COROUTINES 256
#define SMALL_FIRST_PAGE 2560
#define LATER_PAGES 8192

/* Valgrind's unwinder reads a little past the first frame, and cannot see that the next stack's guard lies there. */
#define HEADROOM 128

zend_class_entry *vt_fiber_error_class;

/* The bottom frame. It makes the closures that we call check their arguments strictly. It needs a name: PHP puts that
 * in any warning that freeing a closure's variables or result raises, as a stream's last write can. */
static zend_function bottom_function = {
    .common = {.type = ZEND_INTERNAL_FUNCTION, .fn_flags = ZEND_ACC_STRICT_TYPES},
};
static zend_string *callable_name;                 /* For ReflectionFiber::getCallable(). */
static const zend_object_handlers *fiber_handlers; /* The engine's. */

ZEND_TLS size_t live_count;
ZEND_TLS zend_ini_entry *reporting_setting;
ZEND_TLS zend_string *reporting_text; /* Owned, so that its address stays its own. */
ZEND_TLS int reporting_level;

void vt_coroutine_handlers_init(zend_object_handlers *handlers)
{
    vt_fiber_repair_handlers();
    fiber_handlers = vt_builtin_handlers(zend_ce_fiber);
    *handlers = *fiber_handlers;
}

zend_get_gc_buffer *vt_coroutine_report(vt_coroutine *coroutine, HashTable **symbols)
{
    zval *table;
    int count;
    *symbols = fiber_handlers->get_gc(&coroutine->fiber.std, &table, &count);
    return vt_collector_buffer();
}

static zend_never_inline void read_error_reporting(void)
{
    if (!reporting_setting) {
        reporting_setting = zend_hash_find_ptr(EG(ini_directives), ZSTR_KNOWN(ZEND_STR_ERROR_REPORTING));
    }
    if (reporting_text) {
        zend_string_release(reporting_text);
    }
    reporting_text = reporting_setting->value ? zend_string_copy(reporting_setting->value) : NULL;
    reporting_level = reporting_text ? (int)ZEND_STRTOL(ZSTR_VAL(reporting_text), NULL, 0) : E_ALL;
}

int vt_task_begin(void)
{
    if (UNEXPECTED(reporting_setting->value != reporting_text)) {
        read_error_reporting();
    }
    EG(error_reporting) = reporting_level;
    return reporting_level;
}

void vt_task_forget_level(int level_at_begin)
{
    read_error_reporting();
    reporting_level = level_at_begin;
}

bool vt_fiber_may_switch(void)
{
    if (UNEXPECTED(EG(active_fiber) && vt_fiber_is_closing(EG(active_fiber)))) {
        zend_throw_error(vt_fiber_error_class, "Cannot suspend in a force-closed fiber");
        return false;
    }
    if (UNEXPECTED(zend_fiber_switch_blocked())) {
        zend_throw_error(vt_fiber_error_class, "Cannot switch fibers in current execution context");
        return false;
    }
    return true;
}

/* Frees the VM stack of a coroutine that will not run again. */
static void clean_up(zend_fiber_context *context)
{
    zend_fiber *fiber = zend_fiber_from_context(context);
    for (zend_vm_stack page = fiber->vm_stack, previous; page; page = previous) {
        previous = page->prev;
        efree(page);
    }
    live_count--;
    context->status = ZEND_FIBER_STATUS_DEAD;
    fiber->execute_data = fiber->stack_bottom = NULL;
    fiber->caller = NULL;
}

/* zend_fiber_destroy_context(), which can free only the engine's own stacks. */
static void destroy_context(zend_fiber_context *context)
{
    if (!VT_SWITCHES_DIRECTLY) {
        zend_fiber_destroy_context(context);
        return;
    }
    zend_observer_fiber_destroy_notify(context);
    clean_up(context);
    vt_stack_release(vt_stack_of(context));
}

/* A coroutine's whole life. Leaves in ANSWER the message for its last switch, and where that goes. */
static ZEND_STACK_ALIGNED void execute(zend_fiber_transfer *answer)
{
    vt_coroutine *coroutine = (vt_coroutine *)EG(active_fiber);
    zend_fiber *fiber = &coroutine->fiber;
    vt_vm_state_restore(vt_vm_state_initial(fiber, LATER_PAGES));
    vt_task_begin();

    zend_first_try
    {
        coroutine->body(coroutine);
        if (vt_is_exiting() && vt_fiber_is_closing(fiber)) {
            zend_clear_exception();
        }
    }
    zend_catch
    {
        fiber->flags |= ZEND_FIBER_FLAG_BAILOUT;
    }
    zend_end_try();

    vt_transfer_init(answer, NULL, false);
    if (fiber->flags & ZEND_FIBER_FLAG_BAILOUT) {
        answer->flags = ZEND_FIBER_TRANSFER_FLAG_BAILOUT;
    } else if (EG(exception)) {
        fiber->flags |= ZEND_FIBER_FLAG_THREW;
        answer->flags = ZEND_FIBER_TRANSFER_FLAG_ERROR;
        ZVAL_OBJ_COPY(&answer->value, EG(exception));
        zend_clear_exception();
    } else {
        ZVAL_NULL(&fiber->result);
    }
    fiber->vm_stack = EG(vm_stack);
    answer->context = fiber->caller;
}

/* The entry point of one of our own stacks. */
static void enter(vt_arrival from)
{
    from.transfer->context->handle = from.handle;
    zend_fiber_transfer answer;
    execute(&answer);

    zend_fiber_context *own = EG(current_fiber_context), *caller = answer.context;
    own->status = ZEND_FIBER_STATUS_DEAD;
    zend_observer_fiber_switch_notify(own, caller);
    destroy_context(own);

    /* The receiver would unmap the stack of a dead context, so it is shown one that is not dead. */
    ZEND_TLS zend_fiber_context stand_in;
    stand_in.stack = own->stack;
    answer.context = &stand_in;
    caller->status = ZEND_FIBER_STATUS_RUNNING;
    EG(current_fiber_context) = caller;
    jump_fcontext(caller->handle, &answer);
    abort();
}

/* zend_fiber_init_context(), on a pooled stack where that is possible. Returns false after an exception. */
static bool init_context(zend_fiber_context *context)
{
    if (!VT_SWITCHES_DIRECTLY) {
        zend_fiber_init_context(context, zend_ce_fiber, execute, (size_t)EG(fiber_stack_size));
        return context->stack != NULL;
    }
    vt_stack *stack = vt_stack_acquire();
    if (!stack) {
        return false;
    }
    context->kind = zend_ce_fiber;
    context->stack = (zend_fiber_stack *)stack;
    context->handle = make_fcontext(stack->bottom + stack->size - HEADROOM, stack->size - HEADROOM, enter);
    zend_observer_fiber_init_notify(context);
    return true;
}

void *vt_coroutine_new(size_t size, const zend_object_handlers *handlers, void (*body)(vt_coroutine *))
{
    if (UNEXPECTED(!reporting_setting)) {
        read_error_reporting();
    }
    zend_vm_stack page =
        zend_vm_stack_new_page(live_count < ROOMY_COROUTINES ? ZEND_FIBER_VM_STACK_SIZE : SMALL_FIRST_PAGE, NULL);
    vt_coroutine *coroutine = ecalloc(1, size);
    zend_fiber *fiber = &coroutine->fiber;
    zend_object_std_init(&fiber->std, zend_ce_fiber);
    fiber->std.handlers = fiber_handlers; /* Until it is whole. Throwing may start a collection. */
    if (UNEXPECTED(!init_context(&fiber->context))) {
        efree(page);
        OBJ_RELEASE(&fiber->std);
        return NULL;
    }
    fiber->std.handlers = handlers;
    fiber->context.cleanup = clean_up;
    fiber->previous = &fiber->context;
    ZVAL_INTERNED_STR(&fiber->fci.function_name, callable_name);
    coroutine->body = body;
    coroutine->stack_size = (size_t)EG(fiber_stack_size);
    live_count++;

    fiber->vm_stack = page;
    fiber->execute_data = fiber->stack_bottom = (zend_execute_data *)page->top;
    *fiber->stack_bottom = (zend_execute_data){.func = &bottom_function};
    return coroutine;
}

void vt_coroutine_free(vt_coroutine *coroutine)
{
    /* One that never started, or whose destructor a fatal error skipped. */
    if (!vt_fiber_has_ended(&coroutine->fiber)) {
        destroy_context(&coroutine->fiber.context);
    }
    fiber_handlers->free_obj(&coroutine->fiber.std);
}

size_t vt_coroutines_live(void)
{
    return live_count;
}

void vt_coroutines_startup(void)
{
    vt_fiber_error_class = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("fibererror"));
    callable_name = zend_string_init_interned(ZEND_STRL("Revolt\\EventLoop::run"), true);
    bottom_function.common.function_name = zend_string_init_interned(ZEND_STRL("{coroutine}"), true);
    vt_switch_startup();
    vt_guards_startup();
    vt_fiber_repairs_startup();
    vt_xdebug_startup();
}

void vt_coroutines_after_request(void)
{
    if (reporting_text) {
        zend_string_release(reporting_text);
    }
    reporting_text = NULL;
    reporting_setting = NULL;
    live_count = 0;
}
