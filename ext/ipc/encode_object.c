/* Which objects cross, and what is written of each. */
#include "ext/engine/exception.h"
#include "ext/engine/serialization.h"
#include "ext/ipc/encode.h"
#include "ext/ipc/handle.h"

vt_closure_codec_hooks vt_closure_codec;

const char *vt_shareable_obstacle(const zend_class_entry *class)
{
    if (!vt_shareable_ce || !instanceof_function(class, vt_shareable_ce)) {
        return "";
    }
    if (class->ce_flags & ZEND_ACC_ANON_CLASS) {
        return "no worker can load an anonymous class";
    }
    for (const zend_class_entry *ancestor = class; ancestor; ancestor = ancestor->parent) {
        if (ancestor->type != ZEND_USER_CLASS) {
            return "it extends a built-in class";
        }
    }
    for (int slot = 0; slot < class->default_properties_count; slot++) {
        const zend_property_info *property = class->properties_info_table[slot];
        if (property && !(property->flags & ZEND_ACC_READONLY)) {
            return "every property of a Shareable must be readonly";
        }
    }
    return NULL;
}

static bool put_class(vt_encode_walk *walk, vt_tag tag, zend_class_entry *class)
{
    vt_encoder *encoder = walk->encoder;
    zval pointer;
    ZVAL_PTR(&pointer, class);
    if (!vt_put_tag(encoder, tag, "", 0) || vt_put_if_seen(encoder, &pointer)) {
        return !encoder->refusal;
    }
    if (encoder->on_class && class->type == ZEND_USER_CLASS) {
        encoder->on_class(encoder, class);
    }
    bool written = !encoder->refusal && vt_put_first_sight(encoder, VT_TAG_NEW_CLASS, &pointer) &&
                   vt_put_key(walk, class->name) && vt_put_int(encoder, vt_class_summary(class));
    for (int slot = 0; written && slot < class->default_properties_count; slot++) {
        const zend_property_info *property = class->properties_info_table[slot];
        written = !property || vt_put_key(walk, property->name);
    }
    return written;
}

static bool put_identity(vt_encoder *encoder, const zval *object)
{
    return encoder->mode == VT_ENCODE_STORED || vt_put_first_sight(encoder, VT_TAG_NEW_OBJECT, object);
}

static ZEND_COLD bool refuse(vt_encode_walk *walk, const zend_object *object, const char *obstacle)
{
    vt_encoder *encoder = walk->encoder;
    if (encoder->mode == VT_ENCODE_PARTLY && !EG(exception)) {
        return vt_class_allows_blank_object(object->ce) ? put_class(walk, VT_TAG_BLANK_OBJECT, object->ce)
                                                        : vt_put_tag(encoder, VT_TAG_NULL, "", 0);
    }
    const char *noun = object->ce->ce_flags & ZEND_ACC_ENUM ? "a case of enum" : "an object of class";
    vt_refusal_append(encoder, *obstacle ? "%s %s (%.200s)" : "%s %s", noun, ZSTR_VAL(object->ce->name), obstacle);
    return vt_refuse_here(walk, VT_REFUSED_OBJECT);
}

/* Turns what was thrown at the attempt to read OBJECT into a refusal. */
static ZEND_COLD bool refuse_thrown(vt_encode_walk *walk, const zend_object *object)
{
    if (vt_is_interrupted()) {
        return refuse(walk, object, "copying it was interrupted");
    }
    zend_object *exception = vt_catch();
    zend_string *message = vt_exception_message(exception);
    bool written = refuse(walk, object, ZSTR_VAL(message));
    zend_string_release(message);
    vt_release_object(exception);
    return written;
}

static bool put_handle(vt_encode_walk *walk, const zval *value)
{
    vt_encoder *encoder = walk->encoder;
    const vt_handle *handle = vt_handle_from(Z_OBJ_P(value));
    if (!vt_handle_usable(handle)) {
        return refuse(walk, Z_OBJ_P(value), "it belongs to another process");
    }
    return put_identity(encoder, value) && vt_put_arena_object(encoder, handle->object);
}

static bool put_enum(vt_encode_walk *walk, zend_object *object)
{
    return put_class(walk, VT_TAG_ENUM, object->ce) && vt_put_key(walk, Z_STR_P(zend_enum_fetch_case_name(object)));
}

static bool put_slots(vt_encode_walk *walk, vt_tag tag, const zval *value)
{
    zend_object *object = Z_OBJ_P(value);
    const zval *slots = object->properties_table, *end = slots + object->ce->default_properties_count;
    return put_identity(walk->encoder, value) && put_class(walk, tag, object->ce) &&
           vt_walk_enter(walk, (vt_encode_level){(zend_refcounted *)object, slots, end, VT_PROPERTY_SLOTS, 0});
}

static bool put_shareable(vt_encode_walk *walk, const zval *value)
{
    zend_object *object = Z_OBJ_P(value);
    const char *obstacle = vt_shareable_obstacle(object->ce);
    if (obstacle) {
        return refuse(walk, object, obstacle);
    }
    if (object->ce->ce_flags & ZEND_ACC_ENUM) {
        return put_enum(walk, object);
    }
    if (zend_object_is_lazy(object)) {
        return refuse(walk, object, "it is lazy");
    }
    if (vt_has_dynamic_property(object)) {
        return refuse(walk, object, "it has a dynamic property");
    }
    return put_slots(walk, VT_TAG_SHAREABLE, value);
}

static bool put_closure(vt_encode_walk *walk, const zval *value)
{
    vt_encoder *encoder = walk->encoder;
    zend_string *code;
    zval variables;
    if (!vt_closure_codec.describe(Z_OBJ_P(value), &code, &variables)) {
        return refuse_thrown(walk, Z_OBJ_P(value));
    }
    bool written = put_identity(encoder, value) && vt_put_tag(encoder, VT_TAG_CLOSURE, "", 0) &&
                   vt_put_bytes(encoder, ZSTR_VAL(code), ZSTR_LEN(code)) &&
                   vt_put_array(walk, Z_ARR(variables), VT_KEYS_OF_CLOSURE);
    zend_string_release(code);
    vt_clear_value(&variables);
    return written;
}

static bool put_state(vt_encode_walk *walk, const zval *value, vt_state_form form, const zval *state)
{
    vt_encoder *encoder = walk->encoder;
    if (Z_TYPE_P(state) == IS_NULL) {
        return vt_put_tag(encoder, VT_TAG_NULL, "", 0);
    }
    if (form == VT_STATE_BYTES) {
        return put_identity(encoder, value) && put_class(walk, VT_TAG_OBJECT_OF_BYTES, Z_OBJCE_P(value)) &&
               vt_put_bytes(encoder, Z_STRVAL_P(state), Z_STRLEN_P(state));
    }
    return put_identity(encoder, value) && put_class(walk, VT_TAG_OBJECT_OF_ARRAY, Z_OBJCE_P(value)) &&
           vt_put_array(walk, Z_ARR_P(state), form == VT_STATE_PROPERTIES ? VT_KEYS_OF_OBJECT : VT_KEYS_OF_ARRAY);
}

static bool put_copy(vt_encode_walk *walk, const zval *value)
{
    zend_object *object = Z_OBJ_P(value);
    if (object->ce->ce_flags & ZEND_ACC_ENUM) {
        return put_enum(walk, object);
    }
    if (object->ce == zend_ce_closure && vt_closure_codec.describe) {
        return put_closure(walk, value);
    }
    vt_state_form form = vt_state_form_of(object);
    if (form == VT_STATE_SLOTS) {
        return put_slots(walk, VT_TAG_OBJECT_OF_SLOTS, value);
    }
    if (form == VT_STATE_NONE) {
        return refuse(walk, object, "");
    }
    /* The object's own code may empty the place where VALUE is. */
    zval held, state;
    ZVAL_OBJ_COPY(&held, object);
    bool written =
        vt_state_read(object, form, &state) ? put_state(walk, &held, form, &state) : refuse_thrown(walk, object);
    vt_clear_value(&state);
    vt_clear_value(&held);
    return written;
}

bool vt_put_object(vt_encode_walk *walk, const zval *value)
{
    vt_encoder *encoder = walk->encoder;
    if (encoder->mode < VT_ENCODE_COPIES && vt_walk_is_inside(walk, Z_COUNTED_P(value))) {
        vt_refusal_append(encoder, "a recursive object");
        return vt_refuse_here(walk, VT_REFUSED_RECURSION);
    }
    if (vt_put_if_seen(encoder, value)) {
        return !encoder->refusal;
    }
    if (vt_is_handle(Z_OBJ_P(value))) {
        return put_handle(walk, value);
    }
    return encoder->mode >= VT_ENCODE_COPIES ? put_copy(walk, value) : put_shareable(walk, value);
}
