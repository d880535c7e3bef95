/* Before 8.2.24, and in early 8.3 releases, the engine reports nothing of a built-in function's frame. A fiber that
 * waits in Future::await() or Suspension::suspend() then seems to be held from outside, and is never collected. */
#include "ext/engine/collector.h"

#include "ext/engine/switch.h"

static const zend_module_entry *own_module;
static zend_object_get_gc_t engine_get_gc;

void vt_collector_startup(void)
{
    own_module = EG(current_module);
}

/* Asks the engine, not its version: distributions backport fixes, and a value reported twice is freed while in use. */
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

void vt_collector_mend_fibers(zend_object_handlers *handlers)
{
    if (!engine_reports_built_in_frames()) {
        engine_get_gc = handlers->get_gc;
        handlers->get_gc = get_gc;
    }
}
