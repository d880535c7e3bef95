/* The walk that rebuilds a value. It keeps its own stack of containers, so nothing recurses. */
#include "ext/ipc/decode.h"

#include "ext/engine/exception.h"
#include "ext/engine/serialization.h"

void vt_decoder_init(vt_decoder *decoder, const vt_blob *blob)
{
    const char *bytes = vt_blob_bytes(blob);
    *decoder = (vt_decoder){bytes, bytes + blob->length, blob->objects, blob->object_count, NULL};
}

void vt_decoder_end(vt_decoder *decoder)
{
    decoder->cursor = decoder->end;
    vt_array_assign(&decoder->seen, NULL);
}

static bool get_seen_value(vt_decoder *input, zval *result)
{
    const zval *seen = vt_get_seen(input);
    if (!seen || !Z_REFCOUNTED_P(seen)) {
        return false;
    }
    ZVAL_COPY(result, seen);
    return true;
}

/* Makes PLACE a reference to null, and returns where its value goes. */
static zval *begin_reference(vt_decoder *input, zval *place)
{
    ZVAL_NEW_REF(place, &EG(uninitialized_zval));
    vt_decoder_remember(input, place);
    return Z_REFVAL_P(place);
}

/* Reads a scalar, or begins a container. RESULT owns nothing before, and is a valid value also after a failure. */
static zend_always_inline bool get_value(vt_decode_walk *walk, zval *result)
{
    vt_decoder *input = &walk->input;
    vt_tag tag = vt_get_tag(input);
    if (UNEXPECTED(tag == VT_TAG_NEW_REFERENCE)) {
        result = begin_reference(input, result);
        tag = vt_get_tag(input);
    }
    zend_long number;
    double real;
    zend_string *string;
    switch (tag) {
    case VT_TAG_NULL:
        ZVAL_NULL(result);
        return true;
    case VT_TAG_FALSE:
    case VT_TAG_TRUE:
        ZVAL_BOOL(result, tag == VT_TAG_TRUE);
        return true;
    case VT_TAG_INT8:
    case VT_TAG_INT32:
    case VT_TAG_INT64:
        if (!vt_get_int(input, tag, &number)) {
            return false;
        }
        ZVAL_LONG(result, number);
        return true;
    case VT_TAG_DOUBLE:
        if (!vt_get_raw(input, &real, 8)) {
            return false;
        }
        ZVAL_DOUBLE(result, real);
        return true;
    case VT_TAG_STRING8:
    case VT_TAG_STRING32:
        if (!(string = vt_get_text(input, tag))) {
            return false;
        }
        ZVAL_STR(result, string);
        return true;
    case VT_TAG_LIST:
    case VT_TAG_ARRAY:
    case VT_TAG_ARRAY_STATE:
        return vt_get_array(walk, tag, NULL, result);
    case VT_TAG_SEEN:
        return get_seen_value(input, result);
    default:
        return vt_get_object(walk, tag, result);
    }
}

/* For callers other than the loop over arrays, so that get_value() is inlined only twice. */
static zend_never_inline bool get_single_value(vt_decode_walk *walk, zval *result)
{
    ZVAL_UNDEF(result);
    return get_value(walk, result);
}

static bool get_property(vt_decode_walk *walk, zend_object *object, uint32_t number)
{
    zend_property_info *property = object->ce->properties_info_table[number];
    if (!property) {
        return true;
    }
    vt_tag tag = vt_bytes_left(&walk->input) ? (uint8_t)*walk->input.cursor : VT_TAG_NULL;
    if (UNEXPECTED(tag == VT_TAG_UNINITIALIZED || tag == VT_TAG_UNSET)) {
        walk->input.cursor++;
        vt_clear_value(&object->properties_table[number]);
        Z_PROP_FLAG_P(&object->properties_table[number]) = tag == VT_TAG_UNINITIALIZED ? IS_PROP_UNINIT : 0;
        return true;
    }
    zval value;
    if (!get_single_value(walk, &value)) {
        vt_clear_value(&value);
        return false;
    }
    return vt_property_initialize(object, property, &value);
}

/* Adds a null element to the array, and returns it. */
static zend_always_inline zval *add_element(vt_decode_walk *walk, const vt_decode_level *level)
{
    zend_array *array = level->array;
    if (level->tag == VT_TAG_LIST) {
        zval *element = &array->arPacked[array->nNumUsed];
        ZVAL_NULL(element);
        array->nNumOfElements = ++array->nNumUsed;
        return element;
    }
    vt_tag tag = vt_get_tag(&walk->input);
    zend_long index;
    if (vt_get_int(&walk->input, tag, &index)) {
        return zend_hash_index_add(array, (zend_ulong)index, &EG(uninitialized_zval));
    }
    zend_string *key = vt_get_key(walk, tag);
    return key ? zend_hash_add(array, key, &EG(uninitialized_zval)) : NULL;
}

static bool fill_containers(vt_decode_walk *walk)
{
    while (walk->depth) {
        vt_decode_level *level = &walk->levels[walk->depth - 1];
        bool filled;
        if (!level->remaining) {
            walk->depth--;
            filled = !level->object || vt_complete_object(walk, level);
        } else if (level->array) {
            level->remaining--;
            zval *element = add_element(walk, level);
            filled = element && get_value(walk, element);
        } else {
            uint32_t number = (uint32_t)level->object->ce->default_properties_count - level->remaining--;
            filled = get_property(walk, level->object, number);
        }
        if (UNEXPECTED(!filled)) {
            return false;
        }
    }
    return true;
}

static void end_walk(vt_decode_walk *walk)
{
    while (walk->depth) {
        vt_decode_level *level = &walk->levels[--walk->depth];
        if (level->object) {
            vt_array_assign(&level->array, NULL);
        }
    }
    if (walk->levels != walk->first_levels) {
        efree(walk->levels);
    }
    vt_key_cache_free(&walk->cache);
    vt_array_assign(&walk->sleeping, NULL);
}

static bool decode(vt_decoder *decoder, bool is_partial, zval *result)
{
    vt_decode_walk walk;
    walk.input = *decoder;
    walk.levels = walk.first_levels;
    walk.depth = 0;
    walk.capacity = VT_FIRST_LEVELS;
    walk.is_partial = is_partial;
    walk.sleeping = NULL;
    memset(walk.cache.used, 0, sizeof(walk.cache.used));
    uint32_t generation = vt_arena.generation;
    zval value;
    bool whole =
        get_single_value(&walk, &value) && fill_containers(&walk) && (!walk.sleeping || vt_wake_objects(&walk));
    if (UNEXPECTED(!whole || generation != vt_arena.generation) && !EG(exception)) {
        whole = false;
        zend_throw_error(NULL, "Cannot receive a value: %s",
                         generation != vt_arena.generation ? "the process forked meanwhile"
                                                           : "its encoding is damaged");
    }
    end_walk(&walk);
    *decoder = walk.input;
    if (!whole) {
        vt_decoder_end(decoder);
        vt_clear_value(&value);
    } else if (decoder->seen && vt_get_tag(decoder) != VT_TAG_KEEP_SEEN) {
        vt_array_assign(&decoder->seen, NULL);
    }
    ZVAL_COPY_VALUE(result, &value);
    return whole;
}

bool vt_decode(vt_decoder *decoder, zval *result)
{
    return decode(decoder, false, result);
}

bool vt_decode_partly(vt_decoder *decoder, zval *result)
{
    size_t length;
    const char *bytes = vt_decode_bytes(decoder, &length);
    ZVAL_UNDEF(result);
    if (!length || EG(exception)) {
        return false;
    }
    vt_decoder part = {bytes, bytes + length, decoder->objects, decoder->object_count, NULL};
    bool whole = decode(&part, true, result);
    vt_decoder_end(&part);
    if (!whole && !vt_is_interrupted()) {
        vt_catch_and_ignore();
    }
    return whole;
}

uint64_t vt_decode_number(vt_decoder *decoder)
{
    zend_long number;
    return vt_get_int(decoder, vt_get_tag(decoder), &number) ? (uint64_t)number : 0;
}

const char *vt_decode_bytes(vt_decoder *decoder, size_t *length)
{
    *length = 0;
    return vt_get_bytes(decoder, vt_get_tag(decoder), length);
}

vt_blob *vt_decode_blob(vt_decoder *decoder)
{
    return vt_get_tag(decoder) == VT_TAG_SHARED ? (vt_blob *)vt_get_arena_object(decoder) : NULL;
}
