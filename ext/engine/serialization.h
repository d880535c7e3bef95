/* Taking an object apart and putting it together again, by the rules of serialize() and unserialize(). */
#ifndef VOLTAIC_ENGINE_SERIALIZATION_H
#define VOLTAIC_ENGINE_SERIALIZATION_H

#include "ext/compat.h"

/* Where an object's state comes from. */
typedef enum vt_state_form {
    VT_STATE_NONE,       /* It cannot be serialized, or would silently lose its content. */
    VT_STATE_SLOTS,      /* Its declared properties, and nothing else. */
    VT_STATE_PROPERTIES, /* An array of properties by their mangled names: all, or those that __sleep() names. */
    VT_STATE_ARRAY,      /* The array that __serialize() returns. */
    VT_STATE_BYTES,      /* The string, or null, that Serializable::serialize() returns. */
} vt_state_form;

/* Runs no PHP code. Not for enums. */
vt_state_form vt_state_form_of(zend_object *object);

/* Sets STATE for one of the last three forms. It may run PHP code. False with an exception. */
bool vt_state_read(zend_object *object, vt_state_form form, zval *state);

/* A new array of the initialised properties by their mangled names. A Throwable's trace loses its arguments. */
zend_array *vt_properties_read(zend_object *object);

/* A new array: a backtrace without its arguments, which may be large, secret or unable to be copied. */
zend_array *vt_trace_without_arguments(HashTable *trace);

bool vt_has_dynamic_property(const zend_object *object);

/* Whether ReflectionClass::newInstanceWithoutConstructor() would make an object of this built-in class. */
bool vt_class_allows_blank_object(const zend_class_entry *class);

/* The declared property that a mangled name stands for, or NULL. */
zend_property_info *vt_property_find(const zend_class_entry *class, zend_string *mangled_name);

/* These fill an object that PHP code has not seen yet, and run no hook or __set(). False with an Error. */
bool vt_property_initialize(zend_object *object, zend_property_info *property, zval *value); /* Takes over VALUE. */
bool vt_dynamic_property_initialize(zend_object *object, zend_string *name, zval *value);
bool vt_properties_initialize(zend_object *object, HashTable *properties);

/* __unserialize(), or else __wakeup(), or NULL. */
zend_function *vt_wake_method_of(const zend_class_entry *class);

#endif
