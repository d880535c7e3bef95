/*
 * The blob has a class name, a message and a count of exceptions, the oldest cause first. Each is its class name, the
 * properties that every Throwable has, a count, and that many of its own properties, each of which may fail by itself.
 */
#include "ext/offload/failure.h"

#include "ext/engine/exception.h"
#include "ext/engine/object.h"
#include "ext/engine/serialization.h"
#include "ext/offload/exceptions.h"

#define LONGEST_CHAIN 256

static const struct {
    zend_known_string_id name;
    uint32_t types;
} common_properties[] = {
    {ZEND_STR_MESSAGE, MAY_BE_STRING}, {ZEND_STR_CODE, MAY_BE_LONG | MAY_BE_STRING},
    {ZEND_STR_FILE, MAY_BE_STRING},    {ZEND_STR_LINE, MAY_BE_LONG},
    {ZEND_STR_TRACE, MAY_BE_ARRAY},
};

#define COMMON_COUNT (sizeof(common_properties) / sizeof(common_properties[0]))

static void begin(vt_encoder *encoder, const char *class_name, const char *message, size_t length, uint32_t count)
{
    vt_encoder_init(encoder, VT_VALUE_MAX_SIZE);
    vt_encode_bytes(encoder, class_name, strlen(class_name));
    vt_encode_bytes(encoder, message, length);
    vt_encode_number(encoder, count);
}

vt_blob *vt_failure_create(const char *class_name, const char *message)
{
    vt_encoder encoder;
    begin(&encoder, class_name, message, strlen(message), 0);
    return vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
}

/* A subclass may keep a number or a Stringable there, which getMessage() converts. Empty if that throws. */
static zend_string *message_of(zend_object *exception)
{
    zval value;
    ZVAL_COPY(&value, vt_exception_slot(exception, ZEND_STR_MESSAGE));
    zend_string *message = Z_TYPE(value) == IS_ARRAY ? ZSTR_EMPTY_ALLOC() : zval_get_string(&value);
    vt_clear_value(&value);
    vt_catch_and_ignore();
    return message;
}

static void encode_common_properties(vt_encoder *encoder, zend_object *exception)
{
    for (size_t i = 0; i < COMMON_COUNT; i++) {
        zval *value = vt_exception_slot(exception, common_properties[i].name), copy;
        if (common_properties[i].name == ZEND_STR_MESSAGE) {
            ZVAL_STR(&copy, message_of(exception));
        } else if (!(common_properties[i].types & 1U << Z_TYPE_P(value))) {
            ZVAL_NULL(&copy);
        } else if (Z_TYPE_P(value) == IS_ARRAY) {
            ZVAL_ARR(&copy, vt_trace_without_arguments(Z_ARR_P(value)));
        } else {
            ZVAL_COPY(&copy, value);
        }
        vt_encode_partly(encoder, &copy);
        vt_clear_value(&copy);
    }
}

static void encode_own_properties(vt_encoder *encoder, zend_object *exception)
{
    zval properties, *value;
    ZVAL_ARR(&properties, vt_properties_read(exception));
    for (int slot = 0; slot < zend_get_exception_base(exception)->default_properties_count; slot++) {
        zend_hash_del(Z_ARR(properties), exception->ce->properties_info_table[slot]->name);
    }
    vt_encode_number(encoder, zend_hash_num_elements(Z_ARR(properties)));
    zend_string *name;
    ZEND_HASH_FOREACH_STR_KEY_VAL(Z_ARR(properties), name, value)
        ZEND_ASSERT(name && "the names of a Throwable's properties are strings");
        vt_encode_string(encoder, name);
        vt_encode_partly(encoder, value);
    ZEND_HASH_FOREACH_END();
    vt_clear_value(&properties);
}

vt_blob *vt_failure_capture(zend_object *exception)
{
    /* Owned, since encoding a property can run PHP code. */
    zend_object *chain[LONGEST_CHAIN];
    uint32_t count = 0;
    for (zend_object *link = exception; link && count < LONGEST_CHAIN;) {
        chain[count++] = vt_retain(link);
        const zval *previous = vt_exception_slot(link, ZEND_STR_PREVIOUS);
        link = Z_TYPE_P(previous) == IS_OBJECT ? Z_OBJ_P(previous) : NULL;
    }
    zend_string *message = message_of(exception);
    const char *class_name = ZSTR_VAL(exception->ce->name);
    vt_encoder encoder;
    begin(&encoder, class_name, ZSTR_VAL(message), ZSTR_LEN(message), count);
    while (count-- > 0) {
        vt_encode_string(&encoder, chain[count]->ce->name);
        encode_common_properties(&encoder, chain[count]);
        encode_own_properties(&encoder, chain[count]);
        vt_release_object(chain[count]);
    }
    vt_blob *failure = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (!failure && vt_self) {
        failure = vt_failure_create(class_name, ZSTR_VAL(message));
    }
    zend_string_release(message);
    return failure;
}

/* Takes over VALUE. */
static void set_slot(zend_object *exception, zend_known_string_id name, const zval *value)
{
    zval *slot = vt_exception_slot(exception, name);
    vt_clear_value(slot);
    ZVAL_COPY_VALUE(slot, value);
}

/* Takes over MESSAGE, and PREVIOUS unless it is NULL. */
static zend_object *create(zend_class_entry *ce, zend_string *message, zend_object *previous)
{
    zval exception, value;
    if (object_init_ex(&exception, ce) == FAILURE) {
        zend_clear_exception();
        object_init_ex(&exception, vt_async_exception_ce);
    }
    ZVAL_STR(&value, message);
    set_slot(Z_OBJ(exception), ZEND_STR_MESSAGE, &value);
    if (previous) {
        ZVAL_OBJ(&value, previous);
        set_slot(Z_OBJ(exception), ZEND_STR_PREVIOUS, &value);
    }
    return Z_OBJ(exception);
}

static zend_class_entry *find_class(zend_string *name)
{
    zend_class_entry *ce = EG(exception) ? NULL : zend_lookup_class(name);
    return ce && !EG(exception) && instanceof_function(ce, zend_ce_throwable) ? ce : vt_async_exception_ce;
}

/* A property whose value did not arrive is false here, and any other a reference to its value. */
static void decode_own_properties(vt_decoder *decoder, zval *properties)
{
    array_init(properties);
    for (uint64_t count = vt_decode_number(decoder); count > 0; count--) {
        zend_string *name = vt_decode_string(decoder);
        zval value;
        if (vt_decode_partly(decoder, &value)) {
            ZVAL_NEW_REF(&value, &value);
        } else {
            ZVAL_FALSE(&value);
        }
        zend_hash_update(Z_ARR_P(properties), name, &value);
        zend_string_release(name);
    }
}

/* Gives it the value, or else null, or else leaves it its default. False if that leaves it uninitialised. */
static bool set_declared_property(zend_object *exception, zend_property_info *property, zval *received)
{
    zval value;
    if (Z_ISREF_P(received)) {
        ZVAL_COPY(&value, Z_REFVAL_P(received));
        if (vt_property_initialize(exception, property, &value)) {
            return true;
        }
        vt_catch_and_ignore();
    }
    if (!ZEND_TYPE_IS_SET(property->type) || ZEND_TYPE_ALLOW_NULL(property->type)) {
        ZVAL_NULL(&value);
        vt_property_initialize(exception, property, &value);
    }
    return !Z_ISUNDEF_P(OBJ_PROP(exception, property->offset));
}

/* False if one stays uninitialised. Properties that the class does not declare need IS_OWN_CLASS. */
static bool set_own_properties(zend_object *exception, HashTable *properties, bool is_own_class)
{
    zend_string *name;
    zval *received;
    ZEND_HASH_FOREACH_STR_KEY_VAL(properties, name, received)
        zend_property_info *property = vt_property_find(exception->ce, name);
        if (property && !set_declared_property(exception, property, received)) {
            return false;
        }
        if (!property && is_own_class && Z_ISREF_P(received)) {
            vt_dynamic_property_initialize(exception, name, Z_REFVAL_P(received));
            vt_catch_and_ignore();
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

/* Of the class itself or else of its nearest ancestor whose properties can all be given a value. */
static zend_object *create_whole(zend_string *class_name, HashTable *properties)
{
    for (zend_class_entry *class = find_class(class_name);; class = class->parent) {
        ZEND_ASSERT(class && "Exception and Error need no property of a subclass");
        if (class->ce_flags & ZEND_ACC_EXPLICIT_ABSTRACT_CLASS) {
            continue;
        }
        zend_object *exception = create(class, ZSTR_EMPTY_ALLOC(), NULL);
        if (EG(exception) ||
            set_own_properties(exception, properties, zend_string_equals(exception->ce->name, class_name))) {
            return exception;
        }
        GC_ADD_FLAGS(exception, IS_OBJ_DESTRUCTOR_CALLED);
        vt_release_object(exception);
    }
}

/* Takes over PREVIOUS, unless it is NULL. */
static zend_object *decode_exception(vt_decoder *decoder, zend_object *previous)
{
    zend_string *class_name = vt_decode_string(decoder);
    zval common[COMMON_COUNT], own, cause;
    for (size_t i = 0; i < COMMON_COUNT; i++) {
        vt_decode_partly(decoder, &common[i]);
    }
    decode_own_properties(decoder, &own);
    zend_object *exception = create_whole(class_name, Z_ARR(own));
    for (size_t i = 0; i < COMMON_COUNT; i++) {
        if (Z_TYPE(common[i]) > IS_NULL) {
            set_slot(exception, common_properties[i].name, &common[i]);
        }
    }
    if (previous) {
        ZVAL_OBJ(&cause, previous);
        set_slot(exception, ZEND_STR_PREVIOUS, &cause);
    }
    vt_clear_value(&own);
    zend_string_release(class_name);
    return exception;
}

zend_object *vt_failure_restore(const vt_blob *failure, bool wrapped)
{
    if (!failure) {
        return create(
            vt_async_exception_ce,
            ZSTR_INIT_LITERAL(
                "Async task failed: it belongs to the parent of this process, or shared memory is exhausted", false),
            NULL);
    }
    vt_decoder decoder;
    vt_decoder_init(&decoder, failure);
    zend_string *class_name = vt_decode_string(&decoder);
    zend_string *message = vt_decode_string(&decoder);
    zend_object *exception = NULL;
    for (uint64_t count = vt_decode_number(&decoder); count > 0; count--) {
        exception = decode_exception(&decoder, exception);
    }
    if (!exception) {
        exception = create(find_class(class_name), zend_string_copy(message), NULL);
    }
    if (wrapped) {
        smart_str text = {0};
        smart_str_append_printf(&text, "Async task failed: [%s] ", ZSTR_VAL(class_name));
        smart_str_append(&text, message);
        exception = create(vt_async_exception_ce, smart_str_extract(&text), exception);
    }
    zend_string_release(class_name);
    zend_string_release(message);
    if (EG(exception)) {
        vt_release_object(exception);
        return NULL;
    }
    return exception;
}
