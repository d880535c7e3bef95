#include "ext/ipc/handle.h"

#include "ext/engine/object.h"

zend_class_entry *vt_shareable_ce;
zend_class_entry *vt_handle_classes[VT_KIND_COUNT];
zend_object_handlers vt_handle_handlers;

zend_object *vt_handle_create(zend_class_entry *class)
{
    vt_handle *handle = zend_object_alloc(sizeof(vt_handle), class);
    zend_object_std_init(&handle->std, class);
    handle->std.handlers = &vt_handle_handlers;
    return &handle->std;
}

void vt_handle_unbind(vt_handle *handle)
{
    vt_hold_drop(handle->hold);
    handle->object = NULL;
    handle->hold = NULL;
    handle->generation = 0;
}

static void free_handle(zend_object *object)
{
    vt_handle *handle = vt_handle_from(object);
    vt_handle_unbind(handle);
    zend_object_std_dtor(object);
    if (handle->local_state) {
        vt_release_object(handle->local_state);
    }
}

static HashTable *report_local_state(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, vt_handle_from(object)->local_state);
    return vt_report_done(buffer, table, count);
}

/* Two handles are == when they stand for the same state. */
static int compare_handles(zval *left, zval *right)
{
    ZEND_COMPARE_OBJECTS_FALLBACK(left, right);
    return vt_handle_from(Z_OBJ_P(left))->object == vt_handle_from(Z_OBJ_P(right))->object ? 0 : ZEND_UNCOMPARABLE;
}

void vt_handle_startup(void)
{
    vt_handle_handlers = std_object_handlers;
    vt_handle_handlers.offset = offsetof(vt_handle, std);
    vt_handle_handlers.free_obj = free_handle;
    vt_handle_handlers.get_gc = report_local_state;
    vt_handle_handlers.compare = compare_handles;
}

bool vt_handle_bind(vt_handle *handle, vt_object *object)
{
    if (!(handle->hold = vt_hold_take(object))) {
        return false;
    }
    handle->object = object;
    handle->operations = &vt_own_holdings->operations[object->kind];
    handle->generation = vt_arena.generation;
    return true;
}

bool vt_handle_wrap(zval *result, vt_object *object)
{
    ZVAL_OBJ(result, vt_handle_create(vt_handle_classes[object->kind]));
    if (!vt_handle_bind(vt_handle_from(Z_OBJ_P(result)), object)) {
        vt_clear_value(result);
        return false;
    }
    return true;
}
