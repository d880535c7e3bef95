/* An encoder's life: its buffer, what it has seen, and the blob that it ends in. */
#include "ext/ipc/encode.h"
#include "loop/list.h"

typedef struct vt_encoder_buffer {
    vt_list node;
    char *bytes;
} vt_encoder_buffer;

/* The buffers in use, so that they can be freed after a fatal error. */
ZEND_TLS vt_list buffers;

void vt_encoder_init(vt_encoder *encoder, size_t limit)
{
    encoder->mode = VT_ENCODE_SHAREABLE;
    encoder->on_class = NULL;
    encoder->refusal = VT_REFUSED_NOTHING;
    encoder->refusal_depth = 0;
    encoder->reason[0] = '\0';
    encoder->start = encoder->cursor = encoder->first_buffer;
    encoder->end = encoder->start + sizeof(encoder->first_buffer);
    encoder->limit = MIN(limit, VT_VALUE_MAX_SIZE);
    encoder->buffer = NULL;
    encoder->objects = NULL;
    encoder->object_count = 0;
    encoder->seen = encoder->finished = encoder->long_strings = NULL;
    encoder->last_seen_tag = encoder->long_bytes = 0;
}

static vt_encoder_buffer *new_buffer(void)
{
    vt_encoder_buffer *buffer = calloc(1, sizeof(vt_encoder_buffer));
    if (!buffers.next) {
        vt_list_init(&buffers);
    }
    if (buffer) {
        vt_list_append(&buffers, &buffer->node);
    }
    return buffer;
}

static void free_buffer(vt_encoder_buffer *buffer)
{
    vt_list_remove(&buffer->node);
    free(buffer->bytes);
    free(buffer);
}

bool vt_encoder_grow(vt_encoder *encoder, size_t more)
{
    size_t length = (size_t)(encoder->cursor - encoder->start);
    if (length + encoder->long_bytes + more > encoder->limit) {
        return vt_refuse_size(encoder);
    }
    size_t capacity = MIN(MAX(length * 2, length + more + 4096), encoder->limit);
    encoder->buffer = encoder->buffer ? encoder->buffer : new_buffer();
    char *bytes = encoder->buffer ? realloc(encoder->buffer->bytes, capacity) : NULL;
    if (!bytes) {
        return vt_refuse_memory(encoder);
    }
    if (encoder->start == encoder->first_buffer) {
        memcpy(bytes, encoder->first_buffer, length);
    }
    encoder->start = encoder->buffer->bytes = bytes;
    encoder->cursor = encoder->start + length;
    encoder->end = encoder->start + capacity;
    return true;
}

void vt_encoders_forget(void)
{
    for (vt_list *node = buffers.next, *next; node && node != &buffers; node = next) {
        next = node->next;
        free_buffer(VT_CONTAINER(node, vt_encoder_buffer, node));
    }
}

/* A key for `seen`: an object's handle, or else an address with the top bit set, which no handle has. */
static zend_ulong identity_of(const zval *value)
{
    return Z_TYPE_P(value) == IS_OBJECT ? Z_OBJ_HANDLE_P(value) : (uintptr_t)Z_PTR_P(value) >> 4 | (zend_ulong)1 << 63;
}

bool vt_put_if_seen(vt_encoder *encoder, const zval *value)
{
    const zval *entry = encoder->seen ? zend_hash_index_find(encoder->seen, identity_of(value)) : NULL;
    if (entry && vt_put_tag(encoder, VT_TAG_SEEN, "", 0)) {
        vt_put_int(encoder, (const Bucket *)entry - encoder->seen->arData);
    }
    return entry;
}

bool vt_put_first_sight(vt_encoder *encoder, vt_tag tag, const zval *value)
{
    if (!encoder->seen) {
        encoder->seen = zend_new_array(0);
        zend_hash_real_init_mixed(encoder->seen);
    }
    /* The reference keeps the identity from passing to another value. */
    zval *entry = zend_hash_index_add_new(encoder->seen, identity_of(value), (zval *)value);
    Z_TRY_ADDREF_P(entry);
    return vt_put_tag(encoder, tag, "", 0);
}

bool vt_put_long_string(vt_encoder *encoder, zend_string *string)
{
    if (!vt_put_length(encoder, ZSTR_LEN(string))) {
        return false;
    }
    size_t place = (size_t)(encoder->cursor - encoder->start);
    encoder->long_bytes += ZSTR_LEN(string);
    if (place + encoder->long_bytes > encoder->limit) {
        return vt_refuse_size(encoder);
    }
    if (!encoder->long_strings) {
        encoder->long_strings = zend_new_array(0);
        zend_hash_real_init_mixed(encoder->long_strings);
    }
    ZVAL_STR_COPY(zend_hash_index_lookup(encoder->long_strings, place), string);
    return true;
}

bool vt_put_arena_object(vt_encoder *encoder, const vt_object *object)
{
    uint32_t index = encoder->object_count;
    /* The room doubles, from the two that a task needs for its context and its code. */
    if ((index & (index - 1)) == 0 && index != 1) {
        encoder->objects = safe_erealloc(encoder->objects, MAX(index * 2UL, 2), sizeof(vt_offset), 0);
    }
    encoder->objects[encoder->object_count++] = vt_offset_of(object);
    return vt_put_tag(encoder, VT_TAG_SHARED, &index, 4);
}

bool vt_encode_blob(vt_encoder *encoder, const vt_blob *blob)
{
    return !encoder->refusal &&
           (blob ? vt_put_arena_object(encoder, &blob->object) : vt_put_tag(encoder, VT_TAG_NULL, "", 0));
}

void vt_encode_blob_with_id(vt_encoder *encoder, const vt_blob *blob)
{
    vt_decoder decoder;
    vt_decoder_init(&decoder, blob);
    vt_encode_number(encoder, vt_decode_number(&decoder));
    vt_encode_blob(encoder, blob);
}

bool vt_encode_number(vt_encoder *encoder, uint64_t number)
{
    return !encoder->refusal && vt_put_int(encoder, (int64_t)number);
}

bool vt_encode_bytes(vt_encoder *encoder, const void *bytes, size_t length)
{
    return !encoder->refusal && vt_put_bytes(encoder, length ? bytes : "", length);
}

/*
 * On AMD's Zen 3, the instruction with which libc copies long runs is several times slower when the target lies a few
 * bytes further into its page than the source. That is just where a blob's first string lies. Pieces are copied in
 * another way, and memmove() keeps the compiler from using that instruction itself.
 */
static char *copy_string(char *target, const zend_string *string)
{
    const char *source = ZSTR_VAL(string);
    size_t length = ZSTR_LEN(string), piece = ((uintptr_t)target - (uintptr_t)source) % 4096 < 32 ? 2048 : length;
    for (size_t done = 0; done < length; done += piece) {
        memmove(target + done, source + done, MIN(piece, length - done));
    }
    return target + length;
}

vt_blob *vt_blob_of_string(const zend_string *string, vt_kind kind)
{
    size_t length = ZSTR_LEN(string) + (ZSTR_LEN(string) <= UINT8_MAX ? 2 : VT_STRING_OVERHEAD);
    vt_blob *blob = vt_blob_create(kind, 0, length);
    if (blob) {
        vt_encoder in_place;
        in_place.cursor = (char *)blob->objects;
        in_place.end = in_place.cursor + length;
        vt_put_length(&in_place, ZSTR_LEN(string));
        copy_string(in_place.cursor, string);
    }
    return blob;
}

static void copy_bytes(const vt_encoder *encoder, char *target)
{
    const char *source = encoder->start;
    if (UNEXPECTED(encoder->long_strings)) {
        zend_ulong place;
        const zval *string;
        ZEND_HASH_FOREACH_NUM_KEY_VAL(encoder->long_strings, place, string)
            target = mempcpy(target, source, (size_t)(encoder->start + place - source));
            target = copy_string(target, Z_STR_P(string));
            source = encoder->start + place;
        ZEND_HASH_FOREACH_END();
    }
    memcpy(target, source, (size_t)(encoder->cursor - source));
}

static vt_blob *make_blob(vt_encoder *encoder, vt_kind kind)
{
    size_t length = (size_t)(encoder->cursor - encoder->start) + encoder->long_bytes;
    if (length > encoder->limit) {
        vt_refuse_size(encoder);
        return NULL;
    }
    vt_blob *blob = vt_blob_create(kind, encoder->object_count, length);
    if (!blob) {
        vt_refuse_memory(encoder);
        return NULL;
    }
    if (encoder->last_seen_tag) {
        encoder->start[encoder->last_seen_tag] = VT_TAG_FORGET_SEEN;
    }
    copy_bytes(encoder, (char *)(blob->objects + blob->object_count));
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
    if (encoder->buffer) {
        free_buffer(encoder->buffer);
        encoder->buffer = NULL;
    }
    if (encoder->objects) {
        efree(encoder->objects);
    }
    encoder->start = encoder->cursor = encoder->end = encoder->first_buffer;
    encoder->objects = NULL;
    encoder->object_count = 0;
    encoder->long_bytes = 0;
    vt_array_assign(&encoder->long_strings, NULL);
    vt_array_assign(&encoder->seen, NULL);
    vt_array_assign(&encoder->finished, NULL);
}
