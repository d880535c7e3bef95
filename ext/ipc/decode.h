/*
 * What decode.c and decode_object.c share. Each container joins its parent before it is filled, so the result is a
 * valid value to destroy at every moment.
 */
#ifndef VOLTAIC_IPC_DECODE_H
#define VOLTAIC_IPC_DECODE_H

#include "ext/ipc/wire.h"

/* An array, or the slots of an object, that is being filled. */
typedef struct vt_decode_level {
    zend_array *array;   /* Borrowed, unless it is the state of the object. */
    zend_object *object; /* Borrowed, or NULL for an ordinary array. */
    uint32_t remaining;
    vt_tag tag;
} vt_decode_level;

typedef struct vt_decode_walk {
    vt_decoder input;
    vt_decode_level *levels;
    uint32_t depth, capacity;
    bool is_partial;      /* For vt_decode_partly(). */
    zend_array *sleeping; /* Owned, or NULL: each object that has a method to wake it, and then its state or null. */
    vt_key_cache cache;
    vt_decode_level first_levels[VT_FIRST_LEVELS];
} vt_decode_walk;

static zend_always_inline size_t vt_bytes_left(const vt_decoder *input)
{
    return (size_t)(input->end - input->cursor);
}

static zend_always_inline bool vt_get_raw(vt_decoder *input, void *payload, size_t size)
{
    if (UNEXPECTED(vt_bytes_left(input) < size)) {
        return false;
    }
    memcpy(payload, input->cursor, size);
    input->cursor += size;
    return true;
}

/* Past the end it gives a tag that nothing accepts. */
static zend_always_inline vt_tag vt_get_tag(vt_decoder *input)
{
    return EXPECTED(input->cursor < input->end) ? (uint8_t)*input->cursor++ : UINT8_MAX;
}

static zend_always_inline bool vt_get_int(vt_decoder *input, vt_tag tag, zend_long *number)
{
    int8_t small;
    int32_t medium;
    if (tag == VT_TAG_INT8 && vt_get_raw(input, &small, 1)) {
        *number = (zend_long)small;
        return true;
    }
    if (tag == VT_TAG_INT32 && vt_get_raw(input, &medium, 4)) {
        *number = medium;
        return true;
    }
    return tag == VT_TAG_INT64 && vt_get_raw(input, number, 8);
}

static zend_always_inline const char *vt_get_bytes(vt_decoder *input, vt_tag tag, size_t *length)
{
    uint8_t small;
    uint32_t large;
    if (tag == VT_TAG_STRING8 && vt_get_raw(input, &small, 1)) {
        large = small;
    } else if (tag != VT_TAG_STRING32 || !vt_get_raw(input, &large, 4)) {
        return NULL;
    }
    if (vt_bytes_left(input) < large) {
        return NULL;
    }
    *length = large;
    input->cursor += large;
    return input->cursor - large;
}

static zend_always_inline zend_string *vt_get_text(vt_decoder *input, vt_tag tag)
{
    size_t length;
    const char *bytes = vt_get_bytes(input, tag, &length);
    return bytes ? zend_string_init_fast(bytes, length) : NULL;
}

/* Borrowed until the next call. */
static zend_always_inline zend_string *vt_get_key(vt_decode_walk *walk, vt_tag tag)
{
    uint8_t slot;
    if ((tag != VT_TAG_KNOWN_KEY && tag != VT_TAG_NEW_KEY) || !vt_get_raw(&walk->input, &slot, 1)) {
        return NULL;
    }
    if (tag == VT_TAG_KNOWN_KEY) {
        return vt_key_cache_get(&walk->cache, slot);
    }
    zend_string *key = vt_get_text(&walk->input, vt_get_tag(&walk->input));
    if (key) {
        vt_key_cache_put(&walk->cache, slot, key);
    }
    return key;
}

static zend_always_inline void vt_decode_enter(vt_decode_walk *walk, vt_decode_level level)
{
    if (UNEXPECTED(walk->depth == walk->capacity)) {
        walk->levels = vt_levels_grow(walk->levels, walk->depth, sizeof(level));
        walk->capacity *= 2;
    }
    walk->levels[walk->depth++] = level;
}

/* Begins an array. RESULT borrows it if it is the state of OBJECT, which is otherwise NULL. */
static zend_always_inline bool vt_get_array(vt_decode_walk *walk, vt_tag tag, zend_object *object, zval *result)
{
    vt_decoder *input = &walk->input;
    vt_array_state state;
    bool has_state = tag == VT_TAG_ARRAY_STATE && vt_get_raw(input, &state, sizeof(state));
    tag = has_state ? vt_get_tag(input) : tag;
    uint32_t count;
    if ((tag != VT_TAG_LIST && tag != VT_TAG_ARRAY) || !vt_get_raw(input, &count, 4) || count > vt_bytes_left(input)) {
        return false;
    }
    if (!count && !has_state && !object) {
        ZVAL_EMPTY_ARRAY(result);
        return true;
    }
    zend_array *array = zend_new_array(count);
    if (tag == VT_TAG_LIST) {
        zend_hash_real_init_packed(array);
    } else {
        zend_hash_real_init_mixed(array);
    }
    array->nNextFreeElement = has_state ? state.next_index : vt_usual_next_index(tag == VT_TAG_LIST, count);
    array->nInternalPointer = has_state ? state.position : 0;
    ZVAL_ARR(result, array);
    vt_decode_enter(walk, (vt_decode_level){array, object, count, tag});
    return true;
}

/* Gives VALUE, which it borrows, the next number, and returns that. */
static inline uint32_t vt_decoder_remember(vt_decoder *input, zval *value)
{
    if (!input->seen) {
        input->seen = zend_new_array(0);
    }
    Z_TRY_ADDREF_P(value);
    zend_hash_next_index_insert_new(input->seen, value);
    return zend_hash_num_elements(input->seen) - 1;
}

/* What the number after a VT_TAG_SEEN stands for, borrowed; or NULL. */
static inline zval *vt_get_seen(vt_decoder *input)
{
    zend_long number;
    bool known = vt_get_int(input, vt_get_tag(input), &number) && input->seen &&
                 (zend_ulong)number < zend_hash_num_elements(input->seen);
    return known ? &input->seen->arPacked[number] : NULL;
}

/* What the index after a VT_TAG_SHARED stands for, borrowed; or NULL. */
static inline vt_object *vt_get_arena_object(vt_decoder *input)
{
    uint32_t index;
    return vt_get_raw(input, &index, 4) && index < input->object_count ? vt_at(input->objects[index]) : NULL;
}

/* Reads an object, or begins one. On failure RESULT is untouched. */
bool vt_get_object(vt_decode_walk *walk, vt_tag tag, zval *result);

/* After the last element of an object's level. Takes over the level's array. False with an exception. */
bool vt_complete_object(vt_decode_walk *walk, const vt_decode_level *level);

/* Once the value is whole: calls __unserialize() and __wakeup(), innermost objects first. False with an exception. */
bool vt_wake_objects(vt_decode_walk *walk);

#endif
