#include "ext/engine/fiber_repairs.h"

#include "ext/engine/call_stack.h"
#include "ext/engine/collector.h"
#include "ext/engine/fibers.h"
#include "ext/engine/object.h"

#include <zend_generators.h>

static const zend_module_entry *own_module;
static zend_object_get_gc_t engine_get_gc;
static zend_object_dtor_obj_t engine_destroy, engine_destroy_generator;
static int (*next_collect)(void);

/* Before 8.2.24, and in early 8.3 releases, the engine does not show the collector the $this of a built-in method's
 * frame. A fiber that waits in Future::await() or Suspension::suspend() then seems to be held from outside, and is
 * never collected. This tries the engine and ignores its version, because distributions backport fixes, and a value
 * that is reported twice is freed while in use. */
static bool engine_reports_built_in_frames(void)
{
    zend_object object = {0};
    zend_function function = {.type = ZEND_INTERNAL_FUNCTION};
    zend_execute_data frame = {.func = &function};
    Z_OBJ(frame.This) = &object;
    ZEND_CALL_INFO(&frame) = ZEND_CALL_HAS_THIS | ZEND_CALL_RELEASE_THIS;

    zval slots[2];
    zend_get_gc_buffer buffer = {.start = slots, .cur = slots, .end = slots + 2};
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* The first 8.2 releases lack its successor. */
    zend_unfinished_execution_gc(&frame, NULL, &buffer);
#pragma GCC diagnostic pop
    return buffer.cur != buffer.start;
}

/* Only our own frames, which are PHP code in the originals: other programs are collected as they always were. */
static void report_frame(zend_execute_data *frame, zend_get_gc_buffer *buffer)
{
    if (!frame->func || ZEND_USER_CODE(frame->func->type) || frame->func->internal_function.module != own_module) {
        return;
    }
    if (ZEND_CALL_INFO(frame) & ZEND_CALL_RELEASE_THIS) {
        zend_get_gc_buffer_add_obj(buffer, Z_OBJ(frame->This));
    }
    if (ZEND_CALL_INFO(frame) & ZEND_CALL_CLOSURE) {
        zend_get_gc_buffer_add_obj(buffer, ZEND_CLOSURE_OBJECT(frame->func));
    }
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    const zend_fiber *fiber = (zend_fiber *)object;
    HashTable *symbols = engine_get_gc(object, table, count);
    if (vt_fiber_is_suspended(fiber)) {
        for (zend_execute_data *frame = fiber->execute_data; frame; frame = frame->prev_execute_data) {
            report_frame(frame, vt_collector_buffer());
        }
        zend_get_gc_buffer_use(vt_collector_buffer(), table, count);
    }
    return symbols;
}

/* Where the running frame is, or was when it threw. NULL unless it is PHP code. */
static const zend_op *current_instruction(void)
{
    const zend_execute_data *frame = EG(current_execute_data);
    if (!vt_frame_is_user(frame)) {
        return NULL;
    }
    return frame->opline->opcode == ZEND_HANDLE_EXCEPTION ? EG(opline_before_exception) : frame->opline;
}

/* If the running frame is about to handle an exception, old or new, marks INSTRUCTION as the one that threw it. */
static void restore_instruction(const zend_op *instruction)
{
    if (instruction && EG(current_execute_data)->opline->opcode == ZEND_HANDLE_EXCEPTION) {
        EG(opline_before_exception) = instruction;
    }
}

/* Closing a fiber sets a pending exception aside, but not the instruction that threw it, which the unwinding fiber
 * overwrites. The VM then looks for a catch block, and frees temporary values, by another function's instruction. */
static void destroy(zend_object *object)
{
    const zend_op *instruction = current_instruction();
    engine_destroy(object);
    restore_instruction(instruction);
}

/* From 8.4 the collector has the same fault, when it starts in a fiber and so calls destructors in another. The
 * exception may also come from its own first pass. Some releases do not even tell the frame that a destructor threw. */
static int collect(void)
{
    const zend_op *instruction = current_instruction();
    bool was_throwing = EG(exception);
    int count = next_collect();
    if (instruction && EG(exception) && !was_throwing) {
        zend_rethrow_exception(EG(current_execute_data));
    }
    restore_instruction(instruction);
    return count;
}

/* Under an exception, some releases read the running frame's instruction before they run a generator's finally block.
 * A built-in method's frame has none, and many of the originals' methods that call closures are built-in here. */
static void destroy_generator(zend_object *object)
{
    if (EG(exception) && EG(current_execute_data) && !vt_is_in_php_code()) {
        EG(current_execute_data)->opline = NULL;
    }
    engine_destroy_generator(object);
}

void vt_fiber_repair_handlers(void)
{
    zend_object_handlers *generator_handlers = vt_builtin_handlers(zend_ce_generator);
    engine_destroy_generator = generator_handlers->dtor_obj;
    generator_handlers->dtor_obj = destroy_generator;

    zend_object_handlers *handlers = vt_builtin_handlers(zend_ce_fiber);
    engine_destroy = handlers->dtor_obj;
    handlers->dtor_obj = destroy;
    if (!engine_reports_built_in_frames()) {
        engine_get_gc = handlers->get_gc;
        handlers->get_gc = get_gc;
    }
}

void vt_fiber_repairs_startup(void)
{
    own_module = EG(current_module);
    if (PHP_VERSION_ID >= 80400) {
        next_collect = gc_collect_cycles;
        gc_collect_cycles = collect;
    }
}
