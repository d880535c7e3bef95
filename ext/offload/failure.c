#include "ext/offload/failure.h"

#include "ext/engine/exception.h"
#include "ext/offload/exceptions.h"

#define LONGEST_CHAIN 32

/* What is copied of each exception, under the property's name, beside its "class". */
static const struct {
    zend_known_string_id name;
    uint32_t types;
} properties[] = {
    {ZEND_STR_MESSAGE, MAY_BE_STRING}, {ZEND_STR_CODE, MAY_BE_LONG | MAY_BE_STRING},
    {ZEND_STR_FILE, MAY_BE_STRING},    {ZEND_STR_LINE, MAY_BE_LONG},
    {ZEND_STR_TRACE, MAY_BE_ARRAY},
};

#define PROPERTY_COUNT (sizeof(properties) / sizeof(properties[0]))

static vt_blob *encode(const char *class_name, const char *message, size_t length, const zval *chain)
{
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    vt_encode_bytes(&encoder, class_name, strlen(class_name));
    vt_encode_bytes(&encoder, message, length);
    vt_encode_number(&encoder, chain != NULL);
    if (chain) {
        vt_encode(&encoder, chain);
    }
    return vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
}

vt_blob *vt_failure_create(const char *class_name, const char *message)
{
    return encode(class_name, message, strlen(message), NULL);
}

/* Arguments may be large, secret, or unable to cross. */
static void copy_trace(zval *copy, HashTable *trace)
{
    array_init(copy);
    zval *frame;
    ZEND_HASH_FOREACH_VAL(trace, frame)
        if (Z_TYPE_P(frame) == IS_ARRAY) {
            zval bare;
            ZVAL_ARR(&bare, zend_array_dup(Z_ARR_P(frame)));
            zend_hash_del(Z_ARR(bare), ZSTR_KNOWN(ZEND_STR_ARGS));
            zend_hash_next_index_insert(Z_ARR_P(copy), &bare);
        }
    ZEND_HASH_FOREACH_END();
}

static void describe(zval *details, zend_object *exception)
{
    array_init(details);
    add_assoc_str(details, "class", zend_string_copy(exception->ce->name));
    for (size_t i = 0; i < PROPERTY_COUNT; i++) {
        zval *value = vt_exception_slot(exception, properties[i].name), copy;
        if (!(properties[i].types & 1U << Z_TYPE_P(value))) {
            continue;
        }
        if (Z_TYPE_P(value) == IS_ARRAY) {
            copy_trace(&copy, Z_ARR_P(value));
        } else {
            ZVAL_COPY(&copy, value);
        }
        zend_hash_add_new(Z_ARR_P(details), ZSTR_KNOWN(properties[i].name), &copy);
    }
}

vt_blob *vt_failure_capture(zend_object *exception)
{
    zval chain;
    array_init(&chain);
    for (zend_object *link = exception; link && zend_hash_num_elements(Z_ARR(chain)) < LONGEST_CHAIN;) {
        zval details;
        describe(&details, link);
        add_next_index_zval(&chain, &details);
        const zval *previous = vt_exception_slot(link, ZEND_STR_PREVIOUS);
        link = Z_TYPE_P(previous) == IS_OBJECT ? Z_OBJ_P(previous) : NULL;
    }
    const zval *slot = vt_exception_slot(exception, ZEND_STR_MESSAGE);
    const zend_string *message = Z_TYPE_P(slot) == IS_STRING ? Z_STR_P(slot) : ZSTR_EMPTY_ALLOC();
    const char *class_name = ZSTR_VAL(exception->ce->name);
    vt_blob *failure = encode(class_name, ZSTR_VAL(message), ZSTR_LEN(message), &chain);
    zval_ptr_dtor(&chain);
    return failure ? failure : vt_failure_create(class_name, ZSTR_VAL(message));
}

/* Takes over VALUE. */
static void set_slot(zend_object *exception, zend_known_string_id name, const zval *value)
{
    zval *slot = vt_exception_slot(exception, name);
    zval_ptr_dtor(slot);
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

static zend_object *restore_chain(HashTable *chain)
{
    zend_object *exception = NULL;
    for (uint32_t index = zend_hash_num_elements(chain); index-- > 0;) {
        HashTable *details = Z_ARR_P(zend_hash_index_find(chain, index));
        zend_string *class_name = Z_STR_P(zend_hash_str_find(details, ZEND_STRL("class")));
        exception = create(find_class(class_name), ZSTR_EMPTY_ALLOC(), exception);
        for (size_t i = 0; i < PROPERTY_COUNT; i++) {
            zval *value = zend_hash_find(details, ZSTR_KNOWN(properties[i].name));
            if (value) {
                Z_TRY_ADDREF_P(value);
                set_slot(exception, properties[i].name, value);
            }
        }
    }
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
    zval chain;
    if (!vt_decode_number(&decoder)) {
        exception = create(find_class(class_name), zend_string_copy(message), NULL);
    } else if (vt_decode(&decoder, &chain)) {
        exception = restore_chain(Z_ARR(chain));
        zval_ptr_dtor(&chain);
    }
    if (wrapped && exception) {
        smart_str text = {0};
        smart_str_append_printf(&text, "Async task failed: [%s] ", ZSTR_VAL(class_name));
        smart_str_append(&text, message);
        exception = create(vt_async_exception_ce, smart_str_extract(&text), exception);
    }
    zend_string_release(class_name);
    zend_string_release(message);
    if (exception && EG(exception)) {
        OBJ_RELEASE(exception);
        return NULL;
    }
    return exception;
}
