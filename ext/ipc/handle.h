/* The PHP object that stands for an object in the arena. ext/shared supplies the classes. */
#ifndef VOLTAIC_IPC_HANDLE_H
#define VOLTAIC_IPC_HANDLE_H

#include "ext/ipc/ipc.h"

typedef struct vt_handle {
    vt_object *object;
    vt_hold *hold;
    uint32_t generation;         /* The arena's when it was bound, and 0 before. */
    _Atomic int64_t *operations; /* This participant's tally for the object's kind. */
    zend_object *local_state;    /* Owned, optional: what its class keeps in this participant. */
    zend_object std;
} vt_handle;

extern zend_class_entry *vt_shareable_ce;
extern zend_class_entry *vt_handle_classes[VT_KIND_COUNT];
extern zend_object_handlers vt_handle_handlers;

static inline vt_handle *vt_handle_from(const zend_object *object)
{
    return (vt_handle *)((char *)object - offsetof(vt_handle, std));
}

static inline bool vt_is_handle(const zend_object *object)
{
    return object->handlers->free_obj == vt_handle_handlers.free_obj;
}

/* False before its constructor has succeeded, and in the child of a fork. */
static inline bool vt_handle_usable(const vt_handle *handle)
{
    return handle->generation == vt_arena.generation;
}

void vt_handle_startup(void);
zend_object *vt_handle_create(zend_class_entry *class);

/* Gives an unbound handle a reference of its own to OBJECT. False when the arena is full. */
bool vt_handle_bind(vt_handle *handle, vt_object *object);

/* Leaves it as if it had never been constructed. */
void vt_handle_unbind(vt_handle *handle);

/* A new handle on OBJECT, which is borrowed. False, with RESULT undefined, when the arena is full. */
bool vt_handle_wrap(zval *result, vt_object *object);

#endif
