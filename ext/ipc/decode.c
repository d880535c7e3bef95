/* Each container joins its parent before it is filled, so the result is a valid value to destroy at every moment. */
#include "ext/ipc/handle.h"
#include "ext/ipc/wire.h"

/* An array or object that is being filled. */
typedef struct level {
    union {
        zend_array *array;
        zend_object *object;
    };
    uint32_t remaining;
    vt_tag tag;
} level;

typedef struct walk {
    vt_decoder input;
    uint32_t depth;
    vt_key_cache cache; /* Owns its keys. */
    level levels[VT_VALUE_MAX_DEPTH];
} walk;

void vt_decoder_init(vt_decoder *decoder, const vt_blob *blob)
{
    const char *bytes = vt_blob_bytes(blob);
    *decoder = (vt_decoder){bytes, bytes + blob->length, blob->objects, blob->object_count};
}

static zend_always_inline size_t bytes_left(const vt_decoder *input)
{
    return (size_t)(input->end - input->cursor);
}

static zend_always_inline bool get(vt_decoder *input, void *payload, size_t size)
{
    if (UNEXPECTED(bytes_left(input) < size)) {
        return false;
    }
    memcpy(payload, input->cursor, size);
    input->cursor += size;
    return true;
}

/* Past the end it gives a tag that nothing accepts. */
static zend_always_inline vt_tag get_tag(vt_decoder *input)
{
    return EXPECTED(input->cursor < input->end) ? (uint8_t)*input->cursor++ : UINT8_MAX;
}

static zend_always_inline bool get_int(vt_decoder *input, vt_tag tag, zend_long *number)
{
    int8_t small;
    int32_t medium;
    if (tag == VT_TAG_INT8 && get(input, &small, 1)) {
        *number = (zend_long)small;
        return true;
    }
    if (tag == VT_TAG_INT32 && get(input, &medium, 4)) {
        *number = medium;
        return true;
    }
    return tag == VT_TAG_INT64 && get(input, number, 8);
}

static zend_always_inline const char *get_bytes(vt_decoder *input, vt_tag tag, size_t *length)
{
    uint8_t small;
    uint32_t large;
    if (tag == VT_TAG_STRING8 && get(input, &small, 1)) {
        large = small;
    } else if (tag != VT_TAG_STRING32 || !get(input, &large, 4)) {
        return NULL;
    }
    if (bytes_left(input) < large) {
        return NULL;
    }
    *length = large;
    input->cursor += large;
    return input->cursor - large;
}

static zend_always_inline zend_string *get_string(vt_decoder *input, vt_tag tag)
{
    size_t length;
    const char *bytes = get_bytes(input, tag, &length);
    return bytes ? zend_string_init_fast(bytes, length) : NULL;
}

/* Borrowed until the next call. */
static zend_always_inline zend_string *get_key(walk *walk, vt_tag tag)
{
    uint8_t slot;
    if ((tag != VT_TAG_KNOWN_KEY && tag != VT_TAG_NEW_KEY) || !get(&walk->input, &slot, 1)) {
        return NULL;
    }
    zend_string *known = vt_key_cache_get(&walk->cache, slot);
    if (tag == VT_TAG_KNOWN_KEY) {
        return known;
    }
    zend_string *key = get_string(&walk->input, get_tag(&walk->input));
    if (key) {
        vt_key_cache_put(&walk->cache, slot, key);
        if (known) {
            zend_string_release(known);
        }
    }
    return key;
}

static zend_always_inline bool get_array(walk *walk, vt_tag tag, zval *result)
{
    uint32_t count;
    if (!get(&walk->input, &count, 4) || count > bytes_left(&walk->input) || walk->depth == VT_VALUE_MAX_DEPTH) {
        return false;
    }
    if (!count) {
        ZVAL_EMPTY_ARRAY(result);
        return true;
    }
    zend_array *array = zend_new_array(count);
    if (tag == VT_TAG_LIST) {
        zend_hash_real_init_packed(array);
    } else {
        zend_hash_real_init_mixed(array);
    }
    ZVAL_ARR(result, array);
    walk->levels[walk->depth++] = (level){.array = array, .remaining = count, .tag = tag};
    return true;
}

static bool get_shared(vt_decoder *input, zval *result)
{
    uint32_t index;
    zval handle;
    if (!get(input, &index, 4) || index >= input->object_count) {
        return false;
    }
    if (!vt_handle_wrap(&handle, vt_at(input->objects[index]))) {
        zend_throw_error(NULL, "Cannot receive a Shared object: shared memory is exhausted");
        return false;
    }
    ZVAL_COPY_VALUE(result, &handle);
    return true;
}

static ZEND_COLD bool differs(const zend_class_entry *class)
{
    zend_throw_error(NULL, "Cannot receive an object of class %s: the class is declared differently here",
                     ZSTR_VAL(class->name));
    return false;
}

static zend_class_entry *get_class(walk *walk, bool is_enum)
{
    zend_string *name = get_key(walk, get_tag(&walk->input));
    if (!name) {
        return NULL;
    }
    uint32_t generation = vt_arena.generation;
    zend_class_entry *class = zend_lookup_class(name);
    if (EG(exception) || generation != vt_arena.generation) {
        return NULL;
    }
    if (!class) {
        zend_throw_error(NULL, "Cannot receive an object of class %s: the class cannot be loaded here", ZSTR_VAL(name));
    } else if (vt_class_obstacle(class) || is_enum != !!(class->ce_flags & ZEND_ACC_ENUM)) {
        differs(class);
        return NULL;
    }
    return class;
}

static bool get_enum(walk *walk, zval *result)
{
    zend_class_entry *class = get_class(walk, true);
    zend_string *name = class ? get_key(walk, get_tag(&walk->input)) : NULL;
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

static bool get_object(walk *walk, zval *result)
{
    zval object;
    int count;
    zend_class_entry *class =
        walk->depth < VT_VALUE_MAX_DEPTH && get(&walk->input, &count, 4) ? get_class(walk, false) : NULL;
    if (class && class->default_properties_count != count) {
        return differs(class);
    }
    if (!class || object_init_ex(&object, class) != SUCCESS) {
        return false;
    }
    GC_ADD_FLAGS(Z_OBJ(object), IS_OBJ_DESTRUCTOR_CALLED); /* Until it is whole. */
    ZVAL_COPY_VALUE(result, &object);
    walk->levels[walk->depth++] = (level){.object = Z_OBJ(object), .remaining = (uint32_t)count, .tag = VT_TAG_OBJECT};
    return true;
}

/* Reads a scalar, or begins a container. On failure RESULT is untouched. */
static zend_always_inline bool get_value(walk *walk, zval *result)
{
    vt_decoder *input = &walk->input;
    vt_tag tag = get_tag(input);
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
        if (!get_int(input, tag, &number)) {
            return false;
        }
        ZVAL_LONG(result, number);
        return true;
    case VT_TAG_DOUBLE:
        if (!get(input, &real, 8)) {
            return false;
        }
        ZVAL_DOUBLE(result, real);
        return true;
    case VT_TAG_STRING8:
    case VT_TAG_STRING32:
        if (!(string = get_string(input, tag))) {
            return false;
        }
        ZVAL_STR(result, string);
        return true;
    case VT_TAG_LIST:
    case VT_TAG_ARRAY:
        return get_array(walk, tag, result);
    case VT_TAG_SHARED:
        return get_shared(input, result);
    case VT_TAG_OBJECT:
        return get_object(walk, result);
    case VT_TAG_ENUM:
        return get_enum(walk, result);
    default:
        return false;
    }
}

static zend_never_inline bool get_single_value(walk *walk, zval *result)
{
    return get_value(walk, result);
}

/* The class may have been loaded from other source than the sender's, so names and types are checked. */
static bool get_property(walk *walk, zend_object *object, uint32_t slot)
{
    zend_property_info *property = object->ce->properties_info_table[slot];
    if (!property) {
        return true;
    }
    zend_string *name = get_key(walk, get_tag(&walk->input));
    if (!name || !zend_string_equals(name, property->name)) {
        return differs(object->ce);
    }
    if (bytes_left(&walk->input) && *walk->input.cursor == VT_TAG_UNINITIALIZED) {
        walk->input.cursor++;
        return true;
    }
    zval value;
    if (!get_single_value(walk, &value)) {
        return false;
    }
    if (!zend_verify_property_type(property, &value, true)) {
        zval_ptr_dtor(&value);
        return false;
    }
    ZVAL_COPY_VALUE(&object->properties_table[slot], &value);
    Z_PROP_FLAG_P(&object->properties_table[slot]) = 0;
    return true;
}

/* Adds a null element to the array, and returns it. */
static zend_always_inline zval *add_element(walk *walk, const level *level)
{
    zend_array *array = level->array;
    if (level->tag == VT_TAG_LIST) {
        zval *element = &array->arPacked[array->nNumUsed];
        ZVAL_NULL(element);
        array->nNextFreeElement = array->nNumOfElements = ++array->nNumUsed;
        return element;
    }
    vt_tag tag = get_tag(&walk->input);
    zend_long index;
    if (get_int(&walk->input, tag, &index)) {
        return zend_hash_index_add(array, (zend_ulong)index, &EG(uninitialized_zval));
    }
    zend_string *key = get_key(walk, tag);
    return key ? zend_hash_add(array, key, &EG(uninitialized_zval)) : NULL;
}

static bool fill_containers(walk *walk)
{
    while (walk->depth) {
        level *level = &walk->levels[walk->depth - 1];
        if (!level->remaining) {
            if (level->tag == VT_TAG_OBJECT) {
                GC_DEL_FLAGS(level->object, IS_OBJ_DESTRUCTOR_CALLED);
            }
            walk->depth--;
        } else if (UNEXPECTED(level->tag == VT_TAG_OBJECT)) {
            uint32_t slot = (uint32_t)level->object->ce->default_properties_count - level->remaining--;
            if (!get_property(walk, level->object, slot)) {
                return false;
            }
        } else {
            level->remaining--;
            zval *element = add_element(walk, level);
            if (!element || !get_value(walk, element)) {
                return false;
            }
        }
    }
    return true;
}

static void release_keys(vt_key_cache *cache)
{
    for (size_t word = 0; word < VT_KEY_SLOTS / 64; word++) {
        for (uint64_t used = cache->used[word]; used; used &= used - 1) {
            zend_string_release(cache->keys[word * 64 + (size_t)__builtin_ctzl(used)]);
        }
    }
}

bool vt_decode(vt_decoder *decoder, zval *result)
{
    walk walk;
    walk.input = *decoder;
    walk.depth = 0;
    memset(walk.cache.used, 0, sizeof(walk.cache.used));
    zval value;
    ZVAL_UNDEF(&value);
    bool whole = get_single_value(&walk, &value) && fill_containers(&walk);
    release_keys(&walk.cache);
    decoder->cursor = whole ? walk.input.cursor : decoder->end;
    if (!whole) {
        if (!EG(exception)) {
            zend_throw_error(NULL, "Cannot receive a value: its encoding is damaged");
        }
        zval_ptr_dtor(&value);
        ZVAL_UNDEF(&value);
    }
    ZVAL_COPY_VALUE(result, &value);
    return whole;
}

uint64_t vt_decode_number(vt_decoder *decoder)
{
    zend_long number;
    return get_int(decoder, get_tag(decoder), &number) ? (uint64_t)number : 0;
}

const char *vt_decode_bytes(vt_decoder *decoder, size_t *length)
{
    *length = 0;
    return get_bytes(decoder, get_tag(decoder), length);
}
