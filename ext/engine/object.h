/* Making, releasing and reporting the objects behind our classes. */
#ifndef VOLTAIC_ENGINE_OBJECT_H
#define VOLTAIC_ENGINE_OBJECT_H

#include "ext/compat.h"

/* Starts HANDLERS off for a class whose objects begin with their zend_object, compare by identity, have no destructor
 * and cannot be cloned. */
void vt_class_init(zend_class_entry *class, zend_object_handlers *handlers, zend_object *(*create)(zend_class_entry *),
                   zend_object_free_obj_t free, zend_object_get_gc_t get_gc);

/* The handlers of CLASS's objects, which its extension keeps in writable memory. It needs a request, since PHP 8.2
 * shows them only on an object. */
zend_object_handlers *vt_builtin_handlers(zend_class_entry *class);

/* Generated arginfo spells out `iterable` and `self`. These make reflection show them as PHP code would. */
void vt_abbreviate_types(zend_function *function);
zend_class_entry *vt_abbreviate_method_types(zend_class_entry *class);

/* Makes `new` fail for a class that only C code may instantiate. */
void vt_forbid_construction(zend_object_handlers *handlers);

/* Each throws and returns false unless the constructor has, or has not, run. */
bool vt_check_constructed(const zend_object *object, bool is_constructed);
bool vt_check_first_construction(const zend_object *object, bool is_constructed);

/* $this, in a method of such a class. */
#define VT_THIS ((void *)Z_OBJ_P(ZEND_THIS))

/* Leaves all that follows the zend_object uninitialised. */
static zend_always_inline void *vt_object_new(size_t size, zend_class_entry *class,
                                              const zend_object_handlers *handlers)
{
    zend_object *object = emalloc(size);
    zend_object_std_init(object, class);
    object->handlers = handlers;
    return object;
}

/* zend_object_std_dtor(), which such an object rarely needs. */
static zend_always_inline void vt_object_free(zend_object *object)
{
    if (UNEXPECTED((GC_FLAGS(object) & IS_OBJ_WEAKLY_REFERENCED) || object->properties)) {
        zend_object_std_dtor(object);
    }
}

/* Release values only through the functions below, not the engine's: these are safe while an exception is pending. */

/* Destroys a value whose last reference is gone. However long a chain of such calls, it needs a bounded stack. */
void vt_destroy(zend_refcounted *value);

/* Tells the cycle collector of a value that has lost a reference, which may start a collection. */
void vt_add_possible_root(zend_refcounted *value);

static zend_always_inline void vt_release_object(zend_object *object)
{
    if (GC_DELREF(object) == 0) {
        vt_destroy((zend_refcounted *)object);
    } else if (UNEXPECTED(GC_MAY_LEAK((zend_refcounted *)object))) {
        vt_add_possible_root((zend_refcounted *)object);
    }
}

/* Both empty the slot before releasing what it held, since that may run PHP code. */
static zend_always_inline void vt_clear_object(zend_object **slot)
{
    zend_object *object = *slot;
    if (object) {
        *slot = NULL;
        vt_release_object(object);
    }
}

static zend_always_inline void vt_clear_value(zval *slot)
{
    if (!Z_REFCOUNTED_P(slot)) {
        ZVAL_UNDEF(slot);
        return;
    }
    zend_refcounted *value = Z_COUNTED_P(slot);
    ZVAL_UNDEF(slot);
    if (GC_DELREF(value) == 0) {
        vt_destroy(value);
    } else if (UNEXPECTED(GC_MAY_LEAK(value) || GC_TYPE_INFO(value) == GC_REFERENCE)) {
        vt_add_possible_root(value);
    }
}

static zend_always_inline void vt_clear_string(zend_string **slot)
{
    if (*slot) {
        zend_string_release(*slot);
        *slot = NULL;
    }
}

static zend_always_inline zend_object *vt_retain(zend_object *object)
{
    if (object) {
        GC_ADDREF(object);
    }
    return object;
}

static zend_always_inline void vt_report_object(zend_get_gc_buffer *buffer, zend_object *object)
{
    if (object) {
        zend_get_gc_buffer_add_obj(buffer, object);
    }
}

/* The end of a get_gc handler. */
static zend_always_inline HashTable *vt_report_done(zend_get_gc_buffer *buffer, zval **table, int *count)
{
    zend_get_gc_buffer_use(buffer, table, count);
    return NULL;
}

#endif
