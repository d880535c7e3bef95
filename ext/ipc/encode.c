/* The walk over a value. It keeps its own stack of containers, so nothing recurses. */
#include "ext/ipc/encode.h"

/* From this length, noting a string costs less than copying it twice. */
#define LONG_STRING 2048

/* Returns the value to write in a PHP reference's place; NULL if nothing more is to be written, or on a refusal. */
static const zval *put_reference(vt_encode_walk *walk, const zval *reference)
{
    vt_encoder *encoder = walk->encoder;
    const zval *value = Z_REFVAL_P(reference);
    bool recurs = Z_TYPE_P(value) == IS_ARRAY && vt_walk_is_inside(walk, Z_COUNTED_P(value));
    if (recurs && encoder->mode < VT_ENCODE_COPIES) {
        vt_refusal_append(encoder, "a recursive array");
        vt_refuse_here(walk, VT_REFUSED_RECURSION);
        return NULL;
    }
    if (encoder->mode == VT_ENCODE_STORED || !walk->depth || (Z_REFCOUNT_P(reference) == 1 && !recurs)) {
        return value;
    }
    bool is_new = !vt_put_if_seen(encoder, reference);
    return is_new && vt_put_first_sight(encoder, VT_TAG_NEW_REFERENCE, reference) ? value : NULL;
}

static ZEND_COLD bool put_resource(vt_encode_walk *walk)
{
    if (walk->encoder->mode == VT_ENCODE_PARTLY) {
        return vt_put_tag(walk->encoder, VT_TAG_NULL, "", 0);
    }
    vt_refusal_append(walk->encoder, "a resource");
    return vt_refuse_here(walk, VT_REFUSED_RESOURCE);
}

/* Writes a scalar, or begins a container. */
static zend_always_inline bool put_value(vt_encode_walk *walk, const zval *value)
{
    vt_encoder *encoder = walk->encoder;
    if (UNEXPECTED(Z_TYPE_P(value) >= IS_REFERENCE)) {
        ZVAL_DEINDIRECT(value);
        if (Z_ISREF_P(value) && !(value = put_reference(walk, value))) {
            return !encoder->refusal;
        }
    }
    switch (Z_TYPE_P(value)) {
    case IS_UNDEF:
    case IS_NULL:
        return vt_put_tag(encoder, VT_TAG_NULL, "", 0);
    case IS_FALSE:
        return vt_put_tag(encoder, VT_TAG_FALSE, "", 0);
    case IS_TRUE:
        return vt_put_tag(encoder, VT_TAG_TRUE, "", 0);
    case IS_LONG:
        return vt_put_int(encoder, Z_LVAL_P(value));
    case IS_DOUBLE:
        return vt_put_tag(encoder, VT_TAG_DOUBLE, &Z_DVAL_P(value), 8);
    case IS_STRING:
        return UNEXPECTED(Z_STRLEN_P(value) >= LONG_STRING) && encoder->mode != VT_ENCODE_PARTLY
                   ? vt_put_long_string(encoder, Z_STR_P(value))
                   : vt_put_bytes(encoder, Z_STRVAL_P(value), Z_STRLEN_P(value));
    case IS_ARRAY:
        return vt_put_array(walk, Z_ARR_P(value), VT_KEYS_OF_ARRAY);
    case IS_OBJECT:
        return vt_put_object(walk, value);
    default:
        return put_resource(walk);
    }
}

static zend_always_inline void leave(vt_encode_walk *walk)
{
    const vt_encode_level *level = &walk->levels[--walk->depth];
    if (walk->encoder->mode >= VT_ENCODE_COPIES && level->layout != VT_PROPERTY_SLOTS) {
        zend_array_release((zend_array *)level->container);
    }
}

/* A slot without a property is one that a subclass has declared again. */
static bool put_empty_slot(vt_encoder *encoder, const zend_object *object, const zval *slot)
{
    return !object->ce->properties_info_table[slot - object->properties_table] ||
           vt_put_tag(encoder, Z_PROP_FLAG_P(slot) & IS_PROP_UNINIT ? VT_TAG_UNINITIALIZED : VT_TAG_UNSET, "", 0);
}

/* Writes the key of the next value, and returns that value; NULL at the end or on a refusal. */
static zend_always_inline const zval *advance(vt_encode_walk *walk)
{
    while (walk->depth) {
        vt_encode_level *level = &walk->levels[walk->depth - 1];
        const zval *value = level->next;
        if (value == level->end) {
            leave(walk);
            continue;
        }
        bool hashed = level->layout == VT_HASHED_LIST || level->layout == VT_HASHED_ARRAY;
        level->next = hashed ? (const zval *)((const Bucket *)value + 1) : value + 1;
        if (UNEXPECTED(Z_ISUNDEF_P(value))) {
            if (level->layout == VT_PROPERTY_SLOTS &&
                !put_empty_slot(walk->encoder, (const zend_object *)level->container, value)) {
                return NULL;
            }
            continue;
        }
        bool written = true;
        if (level->layout == VT_HASHED_ARRAY) {
            const Bucket *bucket = (const Bucket *)value;
            written = bucket->key ? vt_put_key(walk, bucket->key) : vt_put_int(walk->encoder, (zend_long)bucket->h);
        } else if (level->layout == VT_PACKED_ARRAY) {
            written = vt_put_int(walk->encoder, value - ((const zend_array *)level->container)->arPacked);
        }
        return written ? value : NULL;
    }
    return NULL;
}

bool vt_encode(vt_encoder *encoder, const zval *value)
{
    if (encoder->refusal) {
        return false;
    }
    vt_encode_walk walk;
    walk.encoder = encoder;
    walk.levels = walk.first_levels;
    walk.depth = 0;
    walk.capacity = VT_FIRST_LEVELS;
    memset(walk.cache.used, 0, sizeof(walk.cache.used));
    uint32_t generation = vt_arena.generation;
    while (put_value(&walk, value) && (value = advance(&walk))) {
    }
    while (walk.depth) {
        leave(&walk);
    }
    if (walk.levels != walk.first_levels) {
        efree(walk.levels);
    }
    vt_key_cache_free(&walk.cache);
    if (UNEXPECTED(generation != vt_arena.generation) && !encoder->refusal) {
        vt_refusal_append(encoder, "an object that forked the process while it was being copied");
        return vt_refuse_here(&walk, VT_REFUSED_OBJECT);
    }
    if (encoder->seen && !encoder->refusal) {
        encoder->last_seen_tag = (size_t)(encoder->cursor - encoder->start);
        vt_put_tag(encoder, VT_TAG_KEEP_SEEN, "", 0);
    }
    return !encoder->refusal;
}

/* The value goes into a string of its own, so that the reader can skip it. An empty one means that it was refused. */
void vt_encode_partly(vt_encoder *encoder, const zval *value)
{
    if (encoder->refusal || !vt_put_tag(encoder, VT_TAG_STRING32, &(uint32_t){0}, 4)) {
        return;
    }
    ZEND_ASSERT(!encoder->seen && "such values do not mix with others that hold objects");
    vt_encoding_mode mode = encoder->mode;
    uint32_t generation = vt_arena.generation, object_count = encoder->object_count;
    size_t start = (size_t)(encoder->cursor - encoder->start);
    encoder->mode = VT_ENCODE_PARTLY;
    if (vt_encode(encoder, value)) {
        uint32_t length = (uint32_t)((size_t)(encoder->cursor - encoder->start) - start);
        memcpy(encoder->start + start - sizeof(length), &length, sizeof(length));
    } else if (!EG(exception) && generation == vt_arena.generation) {
        encoder->cursor = encoder->start + start;
        encoder->object_count = object_count;
        encoder->refusal = VT_REFUSED_NOTHING;
        encoder->reason[0] = '\0';
    }
    if (encoder->seen) {
        zval seen;
        ZVAL_ARR(&seen, encoder->seen);
        encoder->finished = encoder->finished ? encoder->finished : zend_new_array(0);
        zend_hash_next_index_insert_new(encoder->finished, &seen);
    }
    encoder->mode = mode;
    encoder->seen = NULL;
    encoder->last_seen_tag = 0;
}
