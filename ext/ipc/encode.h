/* What the encoder's files share: encoder.c has the buffer, encode.c and encode_object.c the walk over a value. */
#ifndef VOLTAIC_IPC_ENCODE_H
#define VOLTAIC_IPC_ENCODE_H

#include "ext/ipc/wire.h"

/* An array or object that is being written. */
typedef struct vt_encode_level {
    zend_refcounted *container; /* An array is owned in the modes that run PHP code, which could change it. */
    const zval *next, *end;
    enum {
        VT_PACKED_LIST,
        VT_PACKED_ARRAY,
        VT_HASHED_LIST,
        VT_HASHED_ARRAY,
        VT_PROPERTY_SLOTS
    } layout;
    /* What an array's keys are, for the path in a refusal. */
    enum {
        VT_KEYS_OF_ARRAY,
        VT_KEYS_OF_OBJECT,
        VT_KEYS_OF_CLOSURE
    } keys;
} vt_encode_level;

typedef struct vt_encode_walk {
    vt_encoder *encoder;
    vt_encode_level *levels;
    uint32_t depth, capacity;
    vt_key_cache cache;
    vt_encode_level first_levels[VT_FIRST_LEVELS];
} vt_encode_walk;

/* refusal.c. The last three return false. */
ZEND_COLD void vt_refusal_append(vt_encoder *encoder, const char *format, ...);
ZEND_COLD bool vt_refuse_here(vt_encode_walk *walk, vt_refusal refusal); /* Ends the reason with the path. */
ZEND_COLD bool vt_refuse_size(vt_encoder *encoder);
ZEND_COLD bool vt_refuse_memory(vt_encoder *encoder);

bool vt_encoder_grow(vt_encoder *encoder, size_t more);

static zend_always_inline bool vt_encoder_reserve(vt_encoder *encoder, size_t size)
{
    return EXPECTED((size_t)(encoder->end - encoder->cursor) >= size) || vt_encoder_grow(encoder, size);
}

static zend_always_inline bool vt_put_tag(vt_encoder *encoder, vt_tag tag, const void *payload, size_t size)
{
    if (!vt_encoder_reserve(encoder, 1 + size)) {
        return false;
    }
    char *cursor = encoder->cursor;
    encoder->cursor = cursor + 1 + size;
    *cursor = (char)tag;
    memcpy(cursor + 1, payload, size);
    return true;
}

static zend_always_inline bool vt_put_int(vt_encoder *encoder, int64_t number)
{
    if (number == (int8_t)number) {
        return vt_put_tag(encoder, VT_TAG_INT8, &(int8_t){(int8_t)number}, 1);
    }
    return number == (int32_t)number ? vt_put_tag(encoder, VT_TAG_INT32, &(int32_t){(int32_t)number}, 4)
                                     : vt_put_tag(encoder, VT_TAG_INT64, &number, 8);
}

/* Begins a string. */
static zend_always_inline bool vt_put_length(vt_encoder *encoder, size_t length)
{
    return length <= UINT8_MAX ? vt_put_tag(encoder, VT_TAG_STRING8, &(uint8_t){(uint8_t)length}, 1)
                               : vt_put_tag(encoder, VT_TAG_STRING32, &(uint32_t){(uint32_t)length}, 4);
}

static zend_always_inline bool vt_put_bytes(vt_encoder *encoder, const char *bytes, size_t length)
{
    if (!vt_put_length(encoder, length) || !vt_encoder_reserve(encoder, length)) {
        return false;
    }
    encoder->cursor = mempcpy(encoder->cursor, bytes, length);
    return true;
}

/* The slot depends on the key's content alone, so that equal values give equal bytes. */
static zend_always_inline bool vt_put_key(vt_encode_walk *walk, zend_string *key)
{
    uint8_t slot = (uint8_t)zend_string_hash_val(key);
    zend_string *known = vt_key_cache_get(&walk->cache, slot);
    if (known && zend_string_equals(known, key)) {
        return vt_put_tag(walk->encoder, VT_TAG_KNOWN_KEY, &slot, 1);
    }
    vt_key_cache_put(&walk->cache, slot, zend_string_copy(key));
    return vt_put_tag(walk->encoder, VT_TAG_NEW_KEY, &slot, 1) &&
           vt_put_bytes(walk->encoder, ZSTR_VAL(key), ZSTR_LEN(key));
}

/* Whether the walk is inside CONTAINER. Only a reference or an object can lead back, so only they need to ask. */
static inline bool vt_walk_is_inside(const vt_encode_walk *walk, const zend_refcounted *container)
{
    for (uint32_t step = 0; step < walk->depth; step++) {
        if (walk->levels[step].container == container) {
            return true;
        }
    }
    return false;
}

static zend_always_inline bool vt_walk_enter(vt_encode_walk *walk, vt_encode_level level)
{
    if (UNEXPECTED(walk->depth == walk->capacity)) {
        uint32_t limit = walk->encoder->mode >= VT_ENCODE_COPIES ? VT_COPY_MAX_DEPTH : VT_VALUE_MAX_DEPTH;
        if (walk->depth == limit) {
            vt_refusal_append(walk->encoder, "a value nested more than %u levels deep", limit);
            return vt_refuse_here(walk, VT_REFUSED_DEPTH);
        }
        walk->levels = vt_levels_grow(walk->levels, walk->depth, sizeof(level));
        walk->capacity *= 2;
    }
    walk->levels[walk->depth++] = level;
    return true;
}

/* Begins an array. */
static zend_always_inline bool vt_put_array(vt_encode_walk *walk, zend_array *array, unsigned keys)
{
    vt_encoder *encoder = walk->encoder;
    bool list = zend_array_is_list(array);
    if (array->nNextFreeElement != vt_usual_next_index(list, array->nNumOfElements) || array->nInternalPointer) {
        vt_array_state state = {.next_index = array->nNextFreeElement};
        for (uint32_t i = 0; i < MIN(array->nInternalPointer, array->nNumUsed); i++) {
            state.position += !Z_ISUNDEF_P(ZEND_HASH_ELEMENT(array, i));
        }
        if (!vt_put_tag(encoder, VT_TAG_ARRAY_STATE, &state, sizeof(state))) {
            return false;
        }
    }
    vt_encode_level level = {.container = (zend_refcounted *)array, .next = array->arPacked, .keys = keys};
    if (HT_IS_PACKED(array)) {
        level.layout = list ? VT_PACKED_LIST : VT_PACKED_ARRAY;
        level.end = array->arPacked + array->nNumUsed;
    } else {
        level.layout = list ? VT_HASHED_LIST : VT_HASHED_ARRAY;
        level.end = (zval *)(array->arData + array->nNumUsed);
    }
    if (!vt_put_tag(encoder, list ? VT_TAG_LIST : VT_TAG_ARRAY, &array->nNumOfElements, 4) ||
        !vt_walk_enter(walk, level)) {
        return false;
    }
    if (encoder->mode >= VT_ENCODE_COPIES) {
        GC_TRY_ADDREF(array);
    }
    return true;
}

/* VALUE is an object, a reference, or a class as IS_PTR. Returns whether it has a number, and if so writes that. */
bool vt_put_if_seen(vt_encoder *encoder, const zval *value);

/* Gives such a value the next number, and writes TAG. */
bool vt_put_first_sight(vt_encoder *encoder, vt_tag tag, const zval *value);

/* Not for VT_ENCODE_PARTLY, which measures and takes back what is in the buffer. */
bool vt_put_long_string(vt_encoder *encoder, zend_string *string);

bool vt_put_arena_object(vt_encoder *encoder, const vt_object *object);

/* Writes an object, or begins one. */
bool vt_put_object(vt_encode_walk *walk, const zval *value);

#endif
