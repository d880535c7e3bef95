/* Rebuilding objects. None has a destructor to run until it is whole and awake. */
#include "ext/engine/serialization.h"
#include "ext/ipc/decode.h"
#include "ext/ipc/handle.h"

zend_class_entry *(*vt_class_finder)(zend_string *name) = zend_lookup_class;

static bool get_shared(vt_decoder *input, zval *result)
{
    vt_object *object = vt_get_arena_object(input);
    if (object && !vt_handle_wrap(result, object)) {
        zend_throw_error(NULL, "Cannot receive a Shared object: shared memory is exhausted");
        return false;
    }
    return object;
}

static ZEND_COLD bool differs(const zend_class_entry *class)
{
    zend_throw_error(NULL, "Cannot receive an object of class %s: the class is declared differently here",
                     ZSTR_VAL(class->name));
    return false;
}

/* The class may have been loaded from other source than the sender's, so its properties are checked. */
static bool matches(vt_decode_walk *walk, const zend_class_entry *class)
{
    zend_long summary;
    if (!vt_get_int(&walk->input, vt_get_tag(&walk->input), &summary) || summary != vt_class_summary(class)) {
        return differs(class);
    }
    for (int slot = 0; slot < class->default_properties_count; slot++) {
        const zend_property_info *property = class->properties_info_table[slot];
        const zend_string *name = property ? vt_get_key(walk, vt_get_tag(&walk->input)) : NULL;
        if (property && !(name && zend_string_equals(name, property->name))) {
            return differs(class);
        }
    }
    return true;
}

static zend_class_entry *get_class(vt_decode_walk *walk)
{
    vt_tag tag = vt_get_tag(&walk->input);
    if (tag == VT_TAG_SEEN) {
        const zval *seen = vt_get_seen(&walk->input);
        return seen && Z_TYPE_P(seen) == IS_PTR ? Z_CE_P(seen) : NULL;
    }
    zend_string *name = tag == VT_TAG_NEW_CLASS ? vt_get_key(walk, vt_get_tag(&walk->input)) : NULL;
    zend_class_entry *class = name ? vt_class_finder(name) : NULL;
    if (!name || EG(exception) || !vt_arena_contains(walk->input.end - 1)) {
        return NULL;
    }
    if (!class) {
        zend_throw_error(NULL, "Cannot receive an object of class %s: the class cannot be loaded here", ZSTR_VAL(name));
        return NULL;
    }
    zval pointer;
    ZVAL_PTR(&pointer, class);
    vt_decoder_remember(&walk->input, &pointer);
    return matches(walk, class) ? class : NULL;
}

static bool get_enum(vt_decode_walk *walk, zend_class_entry *class, zval *result)
{
    zend_string *name = vt_get_key(walk, vt_get_tag(&walk->input));
    if (!name) {
        return false;
    }
    const zend_class_constant *constant = zend_hash_find_ptr(CE_CONSTANTS_TABLE(class), name);
    if (!constant || !(ZEND_CLASS_CONST_FLAGS(constant) & ZEND_CLASS_CONST_IS_CASE)) {
        return differs(class);
    }
    if (zend_update_class_constants(class) != SUCCESS) {
        return false;
    }
    ZVAL_OBJ_COPY(result, zend_enum_get_case(class, name));
    return true;
}

/* Sets OBJECT, also on failure, or leaves it undefined. */
static bool get_instance(vt_decode_walk *walk, vt_tag tag, zval *object)
{
    zend_class_entry *class = get_class(walk);
    if (!class) {
        return false;
    }
    if (tag == VT_TAG_ENUM) {
        return get_enum(walk, class, object);
    }
    if (tag == VT_TAG_OBJECT_OF_BYTES) {
        size_t length;
        const char *bytes = vt_get_bytes(&walk->input, vt_get_tag(&walk->input), &length);
        if (!bytes || !class->unserialize) {
            return differs(class);
        }
        return class->unserialize(object, class, (const unsigned char *)bytes, length, NULL) == SUCCESS;
    }
    if (tag == VT_TAG_SHAREABLE && vt_shareable_obstacle(class)) {
        return differs(class);
    }
    if (object_init_ex(object, class) != SUCCESS) {
        return false;
    }
    GC_ADD_FLAGS(Z_OBJ_P(object), IS_OBJ_DESTRUCTOR_CALLED);
    if (tag == VT_TAG_OBJECT_OF_ARRAY) {
        zval state;
        return vt_get_array(walk, vt_get_tag(&walk->input), Z_OBJ_P(object), &state);
    }
    if (tag != VT_TAG_BLANK_OBJECT) {
        vt_decode_enter(walk,
                        (vt_decode_level){NULL, Z_OBJ_P(object), (uint32_t) class->default_properties_count, tag});
    }
    return true;
}

static bool get_closure(vt_decode_walk *walk, zval *closure)
{
    size_t length;
    zval variables;
    const char *code = vt_get_bytes(&walk->input, vt_get_tag(&walk->input), &length);
    return code && vt_closure_codec.create(code, length, closure) &&
           vt_get_array(walk, vt_get_tag(&walk->input), Z_OBJ_P(closure), &variables);
}

bool vt_get_object(vt_decode_walk *walk, vt_tag tag, zval *result)
{
    zval object;
    ZVAL_UNDEF(&object);
    bool is_numbered = tag == VT_TAG_NEW_OBJECT, made = false;
    uint32_t number = is_numbered ? vt_decoder_remember(&walk->input, &EG(uninitialized_zval)) : 0;
    tag = is_numbered ? vt_get_tag(&walk->input) : tag;
    if (tag == VT_TAG_SHARED) {
        made = get_shared(&walk->input, &object);
    } else if (tag == VT_TAG_CLOSURE) {
        made = get_closure(walk, &object);
    } else if (tag >= VT_TAG_ENUM && tag <= VT_TAG_BLANK_OBJECT) {
        made = get_instance(walk, tag, &object);
    }
    if (!made || EG(exception)) {
        vt_clear_value(&object);
        return false;
    }
    if (is_numbered) {
        ZVAL_COPY(&walk->input.seen->arPacked[number], &object);
    }
    ZVAL_COPY_VALUE(result, &object);
    return true;
}

static void allow_destructor(const vt_decode_walk *walk, zend_object *object)
{
    if (!walk->is_partial) {
        GC_DEL_FLAGS(object, IS_OBJ_DESTRUCTOR_CALLED);
    }
}

/* Takes over STATE. */
static void wake_later(vt_decode_walk *walk, zend_object *object, zval *state)
{
    zval held;
    ZVAL_OBJ_COPY(&held, object);
    walk->sleeping = walk->sleeping ? walk->sleeping : zend_new_array(0);
    zend_hash_next_index_insert_new(walk->sleeping, &held);
    zend_hash_next_index_insert_new(walk->sleeping, state);
}

bool vt_complete_object(vt_decode_walk *walk, const vt_decode_level *level)
{
    zend_object *object = level->object;
    zval state;
    if (level->array) {
        ZVAL_ARR(&state, level->array);
        if (object->ce->__unserialize) {
            wake_later(walk, object, &state);
            return true;
        }
        bool done = object->ce == zend_ce_closure ? vt_closure_codec.bind(object, level->array)
                                                  : vt_properties_initialize(object, level->array);
        vt_clear_value(&state);
        if (!done) {
            return false;
        }
    }
    if (level->tag != VT_TAG_SHAREABLE && !object->ce->__unserialize && vt_wake_method_of(object->ce)) {
        wake_later(walk, object, &EG(uninitialized_zval));
    } else {
        allow_destructor(walk, object);
    }
    return true;
}

bool vt_wake_objects(vt_decode_walk *walk)
{
    for (uint32_t i = 0; i < zend_hash_num_elements(walk->sleeping); i += 2) {
        zend_object *object = Z_OBJ(walk->sleeping->arPacked[i]);
        zval *state = &walk->sleeping->arPacked[i + 1];
        zend_call_known_instance_method(vt_wake_method_of(object->ce), object, NULL, Z_TYPE_P(state) == IS_ARRAY,
                                        state);
        if (EG(exception)) {
            return false;
        }
        allow_destructor(walk, object);
    }
    return true;
}
