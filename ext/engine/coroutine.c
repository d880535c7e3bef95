#include "ext/engine/coroutine.h"

#include "ext/engine/engine.h"
#include "ext/engine/exception.h"

/* A call that crosses the end of a VM stack page allocates the next one. The first few coroutines get the engine's
 * roomy page, which avoids that; the rest get a small one, so that very many fit in memory. */
#define ROOMY_COROUTINES 256
#define SMALL_FIRST_PAGE 2560
#define LATER_PAGES 8192

/* Valgrind's unwinder reads a little past the first frame, and cannot see that the next stack's guard lies there. */
#define HEADROOM 128

zend_class_entry *vt_fiber_error_class;

/* The bottom frame. It makes the closures that we call check their arguments strictly. */
static zend_function bottom_function = {
    .common = {.type = ZEND_INTERNAL_FUNCTION, .fn_flags = ZEND_ACC_STRICT_TYPES},
};
static zend_string *callable_name; /* For ReflectionFiber::getCallable(). */

ZEND_TLS size_t live_count;
ZEND_TLS zend_ini_entry *reporting_setting;
ZEND_TLS zend_string *reporting_text; /* Owned, so that its address stays its own. */
ZEND_TLS int reporting_level;

const zend_object_handlers *vt_fiber_handlers(void)
{
    static const zend_object_handlers *handlers;
    if (!handlers) {
        zend_object *sample = zend_ce_fiber->create_object(zend_ce_fiber);
        handlers = sample->handlers;
        OBJ_RELEASE(sample);
    }
    return handlers;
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
    if (UNEXPECTED(EG(active_fiber) && (EG(active_fiber)->flags & ZEND_FIBER_FLAG_DESTROYED))) {
        zend_throw_error(vt_fiber_error_class, "Cannot suspend in a force-closed fiber");
        return false;
    }
    if (UNEXPECTED(zend_fiber_switch_blocked())) {
        zend_throw_error(vt_fiber_error_class, "Cannot switch fibers in current execution context");
        return false;
    }
    return true;
}

static void release_stacks(vt_coroutine *coroutine, zend_vm_stack page)
{
    while (page) {
        zend_vm_stack previous = page->prev;
        efree(page);
        page = previous;
    }
    vt_stack_release(coroutine->stack);
    live_count--;
    coroutine->stack = NULL;
    coroutine->fiber.context.status = ZEND_FIBER_STATUS_DEAD;
    coroutine->fiber.execute_data = coroutine->fiber.stack_bottom = NULL;
    coroutine->fiber.caller = NULL;
}

/* The last switch. The receiver would unmap the stack of a dead context, so it is shown a stand-in. */
static ZEND_NORETURN void leave(vt_coroutine *coroutine, zend_fiber_transfer *transfer)
{
    ZEND_TLS zend_fiber_context stand_in;
    zend_fiber_context *own = &coroutine->fiber.context;
    zend_fiber_context *caller = coroutine->fiber.caller;

    own->status = ZEND_FIBER_STATUS_DEAD;
    zend_observer_fiber_switch_notify(own, caller);
    zend_observer_fiber_destroy_notify(own);
    release_stacks(coroutine, EG(vm_stack));

    stand_in.stack = own->stack;
    transfer->context = &stand_in;
    caller->status = ZEND_FIBER_STATUS_RUNNING;
    EG(current_fiber_context) = caller;
    jump_fcontext(caller->handle, transfer);
    abort();
}

static ZEND_STACK_ALIGNED void enter(vt_arrival from)
{
    from.transfer->context->handle = from.handle;

    vt_coroutine *coroutine = (vt_coroutine *)EG(active_fiber);
    zend_fiber *fiber = &coroutine->fiber;
    EG(vm_stack) = fiber->vm_stack;
    EG(vm_stack_top) = fiber->vm_stack->top + ZEND_CALL_FRAME_SLOT;
    EG(vm_stack_end) = fiber->vm_stack->end;
    EG(vm_stack_page_size) = LATER_PAGES;
    EG(current_execute_data) = fiber->stack_bottom;
    EG(jit_trace_num) = 0;
    vt_task_begin();
#ifdef ZEND_CHECK_STACK_LIMIT
    EG(stack_base) = zend_fiber_stack_base(fiber->context.stack);
    EG(stack_limit) = zend_fiber_stack_limit(fiber->context.stack);
#endif

    zend_first_try
    {
        coroutine->body(coroutine);
        if (vt_is_exiting() && (fiber->flags & ZEND_FIBER_FLAG_DESTROYED)) {
            zend_clear_exception();
        }
    }
    zend_catch
    {
        fiber->flags |= ZEND_FIBER_FLAG_BAILOUT;
    }
    zend_end_try();

    zend_fiber_transfer answer;
    vt_transfer_init(&answer, NULL, false);
    if (fiber->flags & ZEND_FIBER_FLAG_BAILOUT) {
        answer.flags = ZEND_FIBER_TRANSFER_FLAG_BAILOUT;
    } else if (EG(exception)) {
        fiber->flags |= ZEND_FIBER_FLAG_THREW;
        answer.flags = ZEND_FIBER_TRANSFER_FLAG_ERROR;
        ZVAL_OBJ_COPY(&answer.value, EG(exception));
        zend_clear_exception();
    } else {
        ZVAL_NULL(&fiber->result);
    }
    leave(coroutine, &answer);
}

void *vt_coroutine_new(size_t size, const zend_object_handlers *handlers, void (*body)(vt_coroutine *))
{
    if (UNEXPECTED(!reporting_setting)) {
        read_error_reporting();
    }
    vt_stack *stack = vt_stack_acquire();
    if (!stack) {
        return NULL;
    }
    zend_vm_stack page =
        zend_vm_stack_new_page(live_count < ROOMY_COROUTINES ? ZEND_FIBER_VM_STACK_SIZE : SMALL_FIRST_PAGE, NULL);

    vt_coroutine *coroutine = ecalloc(1, size);
    zend_fiber *fiber = &coroutine->fiber;
    zend_object_std_init(&fiber->std, zend_ce_fiber);
    fiber->std.handlers = handlers;
    ZVAL_INTERNED_STR(&fiber->fci.function_name, callable_name);
    coroutine->body = body;
    coroutine->stack = stack;
    live_count++;

    fiber->vm_stack = page;
    fiber->execute_data = fiber->stack_bottom = (zend_execute_data *)page->top;
    *fiber->stack_bottom = (zend_execute_data){.func = &bottom_function};

    fiber->context.kind = zend_ce_fiber;
    fiber->context.stack = (zend_fiber_stack *)stack;
    fiber->context.handle = make_fcontext(stack->bottom + stack->size - HEADROOM, stack->size - HEADROOM, enter);
    fiber->previous = &fiber->context;
    zend_observer_fiber_init_notify(&fiber->context);
    return coroutine;
}

void vt_coroutine_free(vt_coroutine *coroutine)
{
    /* One that never started, or whose destructor a fatal error skipped. */
    if (coroutine->stack) {
        zend_observer_fiber_destroy_notify(&coroutine->fiber.context);
        release_stacks(coroutine, coroutine->fiber.vm_stack);
    }
    vt_fiber_handlers()->free_obj(&coroutine->fiber.std);
}

size_t vt_coroutines_live(void)
{
    return live_count;
}

void vt_coroutines_startup(void)
{
    vt_fiber_error_class = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("fibererror"));
    callable_name = zend_string_init_interned(ZEND_STRL("Revolt\\EventLoop::run"), true);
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
