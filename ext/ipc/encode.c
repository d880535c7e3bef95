#include "ext/ipc/handle.h"
#include "ext/ipc/wire.h"

#define PATH_ENDS 3 /* A longer path shows this many steps at each end. */
#define LONGEST_STEP 32

/* An array or object that is being written. */
typedef struct level {
    const zend_refcounted *container;
    const zval *next, *end;
    enum {
        PACKED_LIST,
        PACKED_ARRAY,
        HASHED_LIST,
        HASHED_ARRAY,
        PROPERTIES
    } layout;
} level;

typedef struct walk {
    vt_encoder *encoder;
    uint32_t depth;
    vt_key_cache cache; /* Borrows its keys. */
    level levels[VT_VALUE_MAX_DEPTH];
} walk;

void vt_encoder_init(vt_encoder *encoder, size_t limit)
{
    encoder->refusal = VT_REFUSED_NOTHING;
    encoder->refusal_depth = 0;
    encoder->reason[0] = '\0';
    encoder->start = encoder->cursor = encoder->first_buffer;
    encoder->end = encoder->start + sizeof(encoder->first_buffer);
    encoder->limit = MIN(limit, VT_VALUE_MAX_SIZE);
    encoder->objects = NULL;
    encoder->object_count = 0;
}

static ZEND_COLD void explain(vt_encoder *encoder, const char *format, ...)
{
    size_t length = strlen(encoder->reason);
    va_list arguments;
    va_start(arguments, format);
    ap_php_vsnprintf(encoder->reason + length, sizeof(encoder->reason) - length, format, arguments);
    va_end(arguments);
}

static ZEND_COLD bool refuse_size(vt_encoder *encoder)
{
    encoder->refusal = VT_REFUSED_SIZE;
    explain(encoder, "a value of more than %zu bytes", encoder->limit);
    return false;
}

static ZEND_COLD bool refuse_memory(vt_encoder *encoder)
{
    encoder->refusal = VT_REFUSED_MEMORY;
    explain(encoder, "a value for which there is no memory left");
    return false;
}

static ZEND_COLD void explain_key(vt_encoder *encoder, const zend_string *key)
{
    explain(encoder, "['");
    for (size_t i = 0; i < MIN(ZSTR_LEN(key), LONGEST_STEP); i++) {
        unsigned char byte = (unsigned char)ZSTR_VAL(key)[i];
        explain(encoder, byte < ' ' || byte > '~' ? "\\x%02x" : "%c", byte);
    }
    explain(encoder, ZSTR_LEN(key) > LONGEST_STEP ? "...']" : "']");
}

static const zend_property_info *property_at(const level *level, const zval *slot)
{
    const zend_object *object = (const zend_object *)level->container;
    return object->ce->properties_info_table[slot - object->properties_table];
}

static ZEND_COLD void explain_step(vt_encoder *encoder, const level *level)
{
    if (level->layout == PROPERTIES) {
        explain(encoder, "->%s", zend_get_unmangled_property_name(property_at(level, level->next - 1)->name));
    } else if (level->layout <= PACKED_ARRAY) {
        explain(encoder, "[%td]", level->next - 1 - ((const zend_array *)level->container)->arPacked);
    } else {
        const Bucket *bucket = (const Bucket *)level->next - 1;
        if (bucket->key) {
            explain_key(encoder, bucket->key);
        } else {
            explain(encoder, "[" ZEND_LONG_FMT "]", (zend_long)bucket->h);
        }
    }
}

/* Ends the reason with where the walk stands. */
static ZEND_COLD bool refuse_here(walk *walk, vt_refusal refusal)
{
    vt_encoder *encoder = walk->encoder;
    encoder->refusal = refusal;
    encoder->refusal_depth = walk->depth;
    explain(encoder, walk->depth ? " at " : "");
    for (uint32_t step = 0; step < walk->depth; step++) {
        if (step == PATH_ENDS && walk->depth > 2 * PATH_ENDS) {
            explain(encoder, "...");
            step = walk->depth - PATH_ENDS;
        }
        explain_step(encoder, &walk->levels[step]);
    }
    return false;
}

static ZEND_COLD bool refuse_object(walk *walk, const zend_object *object, const char *obstacle)
{
    const char *noun = object->ce->ce_flags & ZEND_ACC_ENUM ? "a case of enum" : "an object of class";
    explain(walk->encoder, *obstacle ? "%s %s (%s)" : "%s %s", noun, ZSTR_VAL(object->ce->name), obstacle);
    return refuse_here(walk, VT_REFUSED_OBJECT);
}

static zend_never_inline bool grow(vt_encoder *encoder, size_t more)
{
    size_t length = (size_t)(encoder->cursor - encoder->start);
    if (length + more > encoder->limit) {
        return refuse_size(encoder);
    }
    bool first = encoder->start == encoder->first_buffer;
    size_t capacity = MIN(MAX(length * 2, length + more + 4096), encoder->limit);
    char *start = realloc(first ? NULL : encoder->start, capacity);
    if (!start) {
        return refuse_memory(encoder);
    }
    encoder->start = first ? memcpy(start, encoder->first_buffer, length) : start;
    encoder->cursor = start + length;
    encoder->end = start + capacity;
    return true;
}

static zend_always_inline bool reserve(vt_encoder *encoder, size_t size)
{
    return EXPECTED((size_t)(encoder->end - encoder->cursor) >= size) || grow(encoder, size);
}

static zend_always_inline bool put(vt_encoder *encoder, vt_tag tag, const void *payload, size_t size)
{
    if (!reserve(encoder, 1 + size)) {
        return false;
    }
    char *cursor = encoder->cursor;
    encoder->cursor = cursor + 1 + size;
    *cursor = (char)tag;
    memcpy(cursor + 1, payload, size);
    return true;
}

static zend_always_inline bool put_int(vt_encoder *encoder, int64_t number)
{
    if (number == (int8_t)number) {
        return put(encoder, VT_TAG_INT8, &(int8_t){(int8_t)number}, 1);
    }
    return number == (int32_t)number ? put(encoder, VT_TAG_INT32, &(int32_t){(int32_t)number}, 4)
                                     : put(encoder, VT_TAG_INT64, &number, 8);
}

static zend_always_inline bool put_string(vt_encoder *encoder, const char *bytes, size_t length)
{
    bool begun = length <= UINT8_MAX ? put(encoder, VT_TAG_STRING8, &(uint8_t){(uint8_t)length}, 1)
                                     : put(encoder, VT_TAG_STRING32, &(uint32_t){(uint32_t)length}, 4);
    if (!begun || !reserve(encoder, length)) {
        return false;
    }
    encoder->cursor = mempcpy(encoder->cursor, bytes, length);
    return true;
}

/* The slot depends on the key's content alone, so that equal values give equal bytes. */
static zend_always_inline bool put_key(walk *walk, zend_string *key)
{
    uint8_t slot = (uint8_t)zend_string_hash_val(key);
    zend_string *known = vt_key_cache_get(&walk->cache, slot);
    if (known && zend_string_equals(known, key)) {
        return put(walk->encoder, VT_TAG_KNOWN_KEY, &slot, 1);
    }
    vt_key_cache_put(&walk->cache, slot, key);
    return put(walk->encoder, VT_TAG_NEW_KEY, &slot, 1) && put_string(walk->encoder, ZSTR_VAL(key), ZSTR_LEN(key));
}

/* Only a reference or an object can lead back to a container, so only they pay for the search. */
static bool refuse_cycle(walk *walk, const zend_refcounted *container)
{
    for (uint32_t step = 0; step < walk->depth; step++) {
        if (walk->levels[step].container == container) {
            explain(walk->encoder, GC_TYPE(container) == IS_ARRAY ? "a recursive array" : "a recursive object");
            return !refuse_here(walk, VT_REFUSED_RECURSION);
        }
    }
    return false;
}

static zend_always_inline bool enter(walk *walk, level level)
{
    if (walk->depth == VT_VALUE_MAX_DEPTH) {
        explain(walk->encoder, "a value nested more than %d levels deep", VT_VALUE_MAX_DEPTH);
        return refuse_here(walk, VT_REFUSED_DEPTH);
    }
    walk->levels[walk->depth++] = level;
    return true;
}

static zend_always_inline bool put_array(walk *walk, zend_array *array)
{
    bool list = zend_array_is_list(array);
    level level = {.container = (zend_refcounted *)array, .next = array->arPacked};
    if (HT_IS_PACKED(array)) {
        level.layout = list ? PACKED_LIST : PACKED_ARRAY;
        level.end = array->arPacked + array->nNumUsed;
    } else {
        level.layout = list ? HASHED_LIST : HASHED_ARRAY;
        level.end = (zval *)(array->arData + array->nNumUsed);
    }
    return put(walk->encoder, list ? VT_TAG_LIST : VT_TAG_ARRAY, &array->nNumOfElements, 4) && enter(walk, level);
}

static bool put_shared(vt_encoder *encoder, const vt_object *object)
{
    uint32_t index = encoder->object_count;
    if ((index & (index - 1)) == 0) {
        vt_offset *objects = realloc(encoder->objects, MAX(index * 2UL, 1) * sizeof(vt_offset));
        if (!objects) {
            return refuse_memory(encoder);
        }
        encoder->objects = objects;
    }
    encoder->objects[encoder->object_count++] = vt_offset_of(object);
    return put(encoder, VT_TAG_SHARED, &index, 4);
}

const char *vt_class_obstacle(const zend_class_entry *class)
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

static bool has_dynamic_property(const zend_object *object)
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

static bool put_object(walk *walk, zend_object *object)
{
    if (vt_is_handle(object)) {
        const vt_handle *handle = vt_handle_from(object);
        return vt_handle_usable(handle) ? put_shared(walk->encoder, handle->object)
                                        : refuse_object(walk, object, "it belongs to another process");
    }
    const char *obstacle = vt_class_obstacle(object->ce);
    if (obstacle) {
        return refuse_object(walk, object, obstacle);
    }
    if (object->ce->ce_flags & ZEND_ACC_ENUM) {
        return put(walk->encoder, VT_TAG_ENUM, "", 0) && put_key(walk, object->ce->name) &&
               put_key(walk, Z_STR_P(zend_enum_fetch_case_name(object)));
    }
    if (zend_object_is_lazy(object)) {
        return refuse_object(walk, object, "it is lazy");
    }
    if (has_dynamic_property(object)) {
        return refuse_object(walk, object, "it has a dynamic property");
    }
    const zval *properties = object->properties_table;
    return !refuse_cycle(walk, (zend_refcounted *)object) &&
           put(walk->encoder, VT_TAG_OBJECT, &object->ce->default_properties_count, 4) &&
           put_key(walk, object->ce->name) &&
           enter(walk, (level){(zend_refcounted *)object, properties, properties + object->ce->default_properties_count,
                               PROPERTIES});
}

/* Writes a scalar, or begins a container. */
static zend_always_inline bool put_value(walk *walk, const zval *value)
{
    vt_encoder *encoder = walk->encoder;
    if (UNEXPECTED(Z_ISREF_P(value))) {
        value = Z_REFVAL_P(value);
        if (Z_TYPE_P(value) == IS_ARRAY && refuse_cycle(walk, Z_COUNTED_P(value))) {
            return false;
        }
    }
    switch (Z_TYPE_P(value)) {
    case IS_UNDEF:
    case IS_NULL:
        return put(encoder, VT_TAG_NULL, "", 0);
    case IS_FALSE:
        return put(encoder, VT_TAG_FALSE, "", 0);
    case IS_TRUE:
        return put(encoder, VT_TAG_TRUE, "", 0);
    case IS_LONG:
        return put_int(encoder, Z_LVAL_P(value));
    case IS_DOUBLE:
        return put(encoder, VT_TAG_DOUBLE, &Z_DVAL_P(value), 8);
    case IS_STRING:
        return put_string(encoder, Z_STRVAL_P(value), Z_STRLEN_P(value));
    case IS_ARRAY:
        return put_array(walk, Z_ARR_P(value));
    case IS_OBJECT:
        return put_object(walk, Z_OBJ_P(value));
    default:
        explain(encoder, "a resource");
        return refuse_here(walk, VT_REFUSED_RESOURCE);
    }
}

/* Writes the key of the next value, and returns that value; NULL at the end or on a refusal. */
static zend_always_inline const zval *advance(walk *walk)
{
    while (walk->depth) {
        level *level = &walk->levels[walk->depth - 1];
        const zval *value = level->next;
        if (value == level->end) {
            walk->depth--;
            continue;
        }
        bool hashed = level->layout == HASHED_LIST || level->layout == HASHED_ARRAY;
        level->next = hashed ? (const zval *)((const Bucket *)value + 1) : value + 1;

        if (UNEXPECTED(level->layout == PROPERTIES)) {
            const zend_property_info *property = property_at(level, value);
            if (property && !(put_key(walk, property->name) &&
                              (!Z_ISUNDEF_P(value) || put(walk->encoder, VT_TAG_UNINITIALIZED, "", 0)))) {
                return NULL;
            }
        }
        if (UNEXPECTED(Z_ISUNDEF_P(value))) {
            continue;
        }
        bool written = true;
        if (level->layout == HASHED_ARRAY) {
            const Bucket *bucket = (const Bucket *)value;
            written = bucket->key ? put_key(walk, bucket->key) : put_int(walk->encoder, (zend_long)bucket->h);
        } else if (level->layout == PACKED_ARRAY) {
            written = put_int(walk->encoder, value - ((const zend_array *)level->container)->arPacked);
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
    walk walk;
    walk.encoder = encoder;
    walk.depth = 0;
    memset(walk.cache.used, 0, sizeof(walk.cache.used));
    while (put_value(&walk, value) && (value = advance(&walk))) {
    }
    return !encoder->refusal;
}

bool vt_encode_number(vt_encoder *encoder, uint64_t number)
{
    return !encoder->refusal && put_int(encoder, (int64_t)number);
}

bool vt_encode_bytes(vt_encoder *encoder, const void *bytes, size_t length)
{
    return !encoder->refusal && put_string(encoder, length ? bytes : "", length);
}

static vt_blob *create_blob(vt_kind kind, uint32_t object_count, size_t length)
{
    vt_blob *blob = vt_object_create(kind, sizeof(vt_blob) + object_count * sizeof(vt_offset) + length);
    if (blob) {
        blob->length = (uint32_t)length;
        blob->object_count = object_count;
    }
    return blob;
}

vt_blob *vt_blob_of_string(const zend_string *string, vt_kind kind)
{
    size_t length = ZSTR_LEN(string) + (ZSTR_LEN(string) <= UINT8_MAX ? 2 : 5);
    vt_blob *blob = create_blob(kind, 0, length);
    if (blob) {
        vt_encoder in_place;
        in_place.cursor = (char *)blob->objects;
        in_place.end = in_place.cursor + length;
        put_string(&in_place, ZSTR_VAL(string), ZSTR_LEN(string));
    }
    return blob;
}

static vt_blob *make_blob(vt_encoder *encoder, vt_kind kind)
{
    size_t length = (size_t)(encoder->cursor - encoder->start);
    if (length > encoder->limit) {
        refuse_size(encoder);
        return NULL;
    }
    vt_blob *blob = create_blob(kind, encoder->object_count, length);
    if (!blob) {
        refuse_memory(encoder);
        return NULL;
    }
    memcpy(blob->objects + blob->object_count, encoder->start, length);
    for (uint32_t i = 0; i < blob->object_count; i++) {
        blob->objects[i] = encoder->objects[i];
        vt_object_retain(vt_at(blob->objects[i]));
    }
    return blob;
}

vt_blob *vt_encoder_finish(vt_encoder *encoder, vt_kind kind)
{
    vt_blob *blob = encoder->refusal ? NULL : make_blob(encoder, kind);
    vt_encoder_discard(encoder);
    return blob;
}

void vt_encoder_discard(vt_encoder *encoder)
{
    if (encoder->start != encoder->first_buffer) {
        free(encoder->start);
    }
    if (encoder->objects) {
        free(encoder->objects);
    }
    encoder->start = encoder->cursor = encoder->end = encoder->first_buffer;
    encoder->objects = NULL;
    encoder->object_count = 0;
}
