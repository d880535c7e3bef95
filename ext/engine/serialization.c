#include "ext/engine/serialization.h"

#include "ext/engine/exception.h"
#include "ext/engine/object.h"

static zend_function *find_method(const zend_class_entry *class, zend_known_string_id name)
{
    const zval *method = zend_hash_find_known_hash(&class->function_table, ZSTR_KNOWN(name));
    return method ? Z_FUNC_P(method) : NULL;
}

static bool is_throwable(const zend_class_entry *class)
{
    return class->create_object && instanceof_function(class, zend_ce_throwable);
}

/* serialize() refuses an anonymous class only because it could not find the class again. */
static bool forbids_serialization(const zend_class_entry *class)
{
    while (class && class->ce_flags & ZEND_ACC_ANON_CLASS) {
        class = class->parent;
    }
    return class && class->ce_flags & ZEND_ACC_NOT_SERIALIZABLE;
}

bool vt_has_dynamic_property(const zend_object *object)
{
    const zval *property;
    if (object->properties) {
        ZEND_HASH_FOREACH_VAL(object->properties, property)
            if (Z_TYPE_P(property) != IS_INDIRECT) {
                return true;
            }
        ZEND_HASH_FOREACH_END();
    }
    return false;
}

vt_state_form vt_state_form_of(zend_object *object)
{
    const zend_class_entry *class = object->ce;
    if (forbids_serialization(class)) {
        return VT_STATE_NONE;
    }
    if (class->__serialize) {
        return VT_STATE_ARRAY;
    }
    if (class->serialize) {
        return VT_STATE_BYTES;
    }
    /* Such a class keeps state in C. serialize() gives an empty SplHeap, for one. */
    if (class->create_object) {
        return is_throwable(class) || vt_wake_method_of(class) ? VT_STATE_PROPERTIES : VT_STATE_NONE;
    }
    bool by_name = class->__unserialize || zend_object_is_lazy(object) || find_method(class, ZEND_STR_SLEEP) ||
                   vt_has_dynamic_property(object);
    return by_name ? VT_STATE_PROPERTIES : VT_STATE_SLOTS;
}

zend_array *vt_trace_without_arguments(HashTable *trace)
{
    zend_array *copy = zend_new_array(zend_hash_num_elements(trace));
    zval *frame;
    ZEND_HASH_FOREACH_VAL(trace, frame)
        if (Z_TYPE_P(frame) == IS_ARRAY) {
            zval bare;
            ZVAL_ARR(&bare, zend_array_dup(Z_ARR_P(frame)));
            zend_hash_del(Z_ARR(bare), ZSTR_KNOWN(ZEND_STR_ARGS));
            zend_hash_next_index_insert(copy, &bare);
        }
    ZEND_HASH_FOREACH_END();
    return copy;
}

/* Borrows VALUE. A reference that nothing else shares is only a value. */
static void put_property(zend_array *properties, zend_string *name, zend_ulong index, zval *value)
{
    zval_add_ref(name ? zend_hash_update(properties, name, value) : zend_hash_index_update(properties, index, value));
}

zend_array *vt_properties_read(zend_object *object)
{
    zval holder, *value, bare_trace;
    ZVAL_OBJ(&holder, object);
    HashTable *properties = zend_get_properties_for(&holder, ZEND_PROP_PURPOSE_SERIALIZE);
    if (!properties) {
        return zend_new_array(0);
    }
    zend_array *copy = zend_new_array(zend_hash_num_elements(properties));
    const zval *trace = is_throwable(object->ce) ? vt_exception_slot(object, ZEND_STR_TRACE) : NULL;
    zend_string *name;
    zend_ulong index;
    ZEND_HASH_FOREACH_KEY_VAL(properties, index, name, value)
        ZVAL_DEINDIRECT(value);
        if (value == trace && Z_TYPE_P(value) == IS_ARRAY) {
            ZVAL_ARR(&bare_trace, vt_trace_without_arguments(Z_ARR_P(value)));
            zend_hash_update(copy, name, &bare_trace);
        } else if (!Z_ISUNDEF_P(value)) {
            put_property(copy, name, index, value);
        }
    ZEND_HASH_FOREACH_END();
    zend_release_properties(properties);
    return copy;
}

static zend_property_info *find_own_property(const zend_class_entry *class, const char *name, size_t length)
{
    zend_property_info *property = zend_hash_str_find_ptr(&class->properties_info, name, length);
    bool has_slot = property && !(property->flags & ZEND_ACC_STATIC) && property->offset != (uint32_t)-1;
    return has_slot && (!(property->flags & ZEND_ACC_PRIVATE) || property->ce == class) ? property : NULL;
}

zend_property_info *vt_property_find(const zend_class_entry *class, zend_string *mangled_name)
{
    const char *scope = ZSTR_VAL(mangled_name) + 1;
    const char *scope_end = ZSTR_VAL(mangled_name)[0] ? NULL : memrchr(scope - 1, '\0', ZSTR_LEN(mangled_name));
    if (!scope_end || scope_end < scope) {
        return find_own_property(class, ZSTR_VAL(mangled_name), ZSTR_LEN(mangled_name));
    }
    while (class && *scope != '*' && !zend_string_equals_cstr(class->name, scope, (size_t)(scope_end - scope))) {
        class = class->parent;
    }
    return class ? find_own_property(class, scope_end + 1, strlen(scope_end + 1)) : NULL;
}

static bool call_for_array(zend_object *object, zend_function *method, zval *result)
{
    zend_call_known_instance_method_with_0_params(method, object, result);
    if (Z_ISREF_P(result)) {
        zend_unwrap_reference(result);
    }
    if (!EG(exception) && Z_TYPE_P(result) != IS_ARRAY) {
        zend_type_error("%s() must return an array", ZSTR_VAL(method->common.function_name));
    }
    return !EG(exception);
}

/* Leaves out the names that stand for no initialised property. */
static zend_array *pick_properties(const zend_class_entry *class, HashTable *all, HashTable *names)
{
    zend_array *picked = zend_new_array(zend_hash_num_elements(names));
    zval *name;
    ZEND_HASH_FOREACH_VAL(names, name)
        ZVAL_DEREF(name);
        if (Z_TYPE_P(name) != IS_STRING) {
            continue;
        }
        const zend_property_info *property = vt_property_find(class, Z_STR_P(name));
        zend_string *key = property ? property->name : Z_STR_P(name);
        zval *value = zend_hash_find(all, key);
        if (value) {
            put_property(picked, key, 0, value);
        }
    ZEND_HASH_FOREACH_END();
    return picked;
}

static void read_properties(zend_object *object, zval *state)
{
    zend_function *sleep = find_method(object->ce, ZEND_STR_SLEEP);
    if (!sleep) {
        ZVAL_ARR(state, vt_properties_read(object));
        return;
    }
    zval names, all;
    if (call_for_array(object, sleep, &names)) {
        ZVAL_ARR(&all, vt_properties_read(object));
        ZVAL_ARR(state, pick_properties(object->ce, Z_ARR(all), Z_ARR(names)));
        vt_clear_value(&all);
    }
    vt_clear_value(&names);
}

static void read_bytes(zend_object *object, zval *state)
{
    zval holder;
    ZVAL_OBJ(&holder, object);
    unsigned char *bytes = NULL;
    size_t length;
    ZVAL_NULL(state);
    if (object->ce->serialize(&holder, &bytes, &length, NULL) == SUCCESS) {
        ZVAL_STRINGL(state, (const char *)bytes, length);
    }
    if (bytes) {
        efree(bytes);
    }
}

bool vt_state_read(zend_object *object, vt_state_form form, zval *state)
{
    ZEND_ASSERT(form >= VT_STATE_PROPERTIES && "slots are read where they are");
    ZVAL_UNDEF(state);
    if (form == VT_STATE_ARRAY) {
        call_for_array(object, object->ce->__serialize, state);
    } else if (form == VT_STATE_BYTES) {
        read_bytes(object, state);
    } else {
        read_properties(object, state);
    }
    if (EG(exception)) {
        vt_clear_value(state);
    }
    return !EG(exception);
}

bool vt_class_allows_blank_object(const zend_class_entry *class)
{
    return class->type == ZEND_INTERNAL_CLASS && !(class->ce_flags & ZEND_ACC_FINAL);
}

bool vt_property_initialize(zend_object *object, zend_property_info *property, zval *value)
{
    zval *slot = OBJ_PROP(object, property->offset), old;
    if (ZEND_TYPE_IS_SET(property->type)) {
        if (!ZEND_TYPE_CONTAINS_CODE(property->type, Z_TYPE_P(value)) &&
            !(Z_ISREF_P(value) ? zend_verify_prop_assignable_by_ref(property, value, true)
                               : zend_verify_property_type(property, value, true))) {
            vt_clear_value(value);
            return false;
        }
        if (UNEXPECTED(Z_ISREF_P(slot))) {
            ZEND_REF_DEL_TYPE_SOURCE(Z_REF_P(slot), property);
        }
        if (UNEXPECTED(Z_ISREF_P(value))) {
            ZEND_REF_ADD_TYPE_SOURCE(Z_REF_P(value), property);
        }
    }
    ZVAL_COPY_VALUE(&old, slot);
    ZVAL_COPY_VALUE(slot, value);
    Z_PROP_FLAG_P(slot) = 0;
    vt_clear_value(&old);
    return true;
}

bool vt_dynamic_property_initialize(zend_object *object, zend_string *name, zval *value)
{
    if (object->ce->ce_flags & ZEND_ACC_NO_DYNAMIC_PROPERTIES) {
        zend_throw_error(NULL, "Cannot create dynamic property %s::$%s", ZSTR_VAL(object->ce->name), ZSTR_VAL(name));
        return false;
    }
    Z_TRY_ADDREF_P(value);
    zend_hash_update(zend_std_get_properties(object), name, value);
    return true;
}

static bool initialize_by_name(zend_object *object, zend_string *name, zval *value)
{
    zend_property_info *property = object->ce->default_properties_count ? vt_property_find(object->ce, name) : NULL;
    if (!property) {
        return vt_dynamic_property_initialize(object, name, value);
    }
    zval copy;
    ZVAL_COPY(&copy, value);
    return vt_property_initialize(object, property, &copy);
}

bool vt_properties_initialize(zend_object *object, HashTable *properties)
{
    zend_string *key;
    zend_ulong index;
    zval *value;
    ZEND_HASH_FOREACH_KEY_VAL(properties, index, key, value)
        zend_string *name = key ? zend_string_copy(key) : zend_long_to_str((zend_long)index);
        bool done = initialize_by_name(object, name, value);
        zend_string_release(name);
        if (!done) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

zend_function *vt_wake_method_of(const zend_class_entry *class)
{
    zend_function *method = class->__unserialize ? class->__unserialize : find_method(class, ZEND_STR_WAKEUP);
    /* Exception's own only drops a code that is not an int, such as PDOException's SQLSTATE. */
    return method && method->common.scope != zend_ce_exception && method->common.scope != zend_ce_error ? method : NULL;
}
