/*
 * PHP values as bytes in the arena. A blob holds a sequence of values, numbers and byte strings, to be read back in
 * the order written, any number of times. It keeps the Shared objects in it alive.
 *
 * What crosses: null, bool, int, float, string, arrays of these (references are flattened), Shared objects, and
 * copies of users' Shareable objects whose properties are all readonly. Equal values give equal bytes.
 */
#ifndef VOLTAIC_IPC_VALUE_H
#define VOLTAIC_IPC_VALUE_H

#include "ext/ipc/ipc.h"

#define VT_VALUE_MAX_DEPTH 1024
#define VT_VALUE_MAX_SIZE ((size_t)512 << 20)

/* Immutable. Let go of it with vt_object_release(&blob->object). */
typedef struct vt_blob {
    vt_object object;
    uint32_t length;       /* Of the bytes, which follow the offsets. */
    uint32_t object_count; /* It owns a reference to each. */
    vt_offset objects[];
} vt_blob;

static inline const char *vt_blob_bytes(const vt_blob *blob)
{
    return (const char *)(blob->objects + blob->object_count);
}

typedef enum vt_refusal {
    VT_REFUSED_NOTHING,
    VT_REFUSED_RESOURCE,
    VT_REFUSED_OBJECT,
    VT_REFUSED_RECURSION,
    VT_REFUSED_DEPTH,
    VT_REFUSED_SIZE,
    VT_REFUSED_MEMORY,
} vt_refusal;

/* Lives on the stack. Encoding runs no PHP code and throws nothing, and its buffer is outside memory_limit. */
typedef struct vt_encoder {
    /* After a failure. Later writes fail too, so it is enough to check vt_encoder_finish(). */
    vt_refusal refusal;
    uint32_t refusal_depth; /* 0 when the value itself was refused, rather than something inside it. */
    char reason[384];       /* What and where, as a noun phrase: "an object of class PDO at ['db'][0]". */

    char *start, *cursor, *end;
    size_t limit;
    vt_offset *objects;
    uint32_t object_count;
    char first_buffer[512];
} vt_encoder;

/* LIMIT is in bytes, up to VT_VALUE_MAX_SIZE. End with either vt_encoder_finish() or vt_encoder_discard(). */
void vt_encoder_init(vt_encoder *encoder, size_t limit);

/* VALUE is borrowed, and must stay alive until the encoder ends. IS_UNDEF is written as null. */
bool vt_encode(vt_encoder *encoder, const zval *value);
bool vt_encode_number(vt_encoder *encoder, uint64_t number);
bool vt_encode_bytes(vt_encoder *encoder, const void *bytes, size_t length);

/* Returns one reference to a new blob of KIND (VT_KIND_MESSAGE for tasks), or NULL. The refusal stays readable. */
vt_blob *vt_encoder_finish(vt_encoder *encoder, vt_kind kind);
void vt_encoder_discard(vt_encoder *encoder);

/* The blob of one string of up to VT_VALUE_MAX_SIZE, without an encoder. NULL when the arena is full. */
vt_blob *vt_blob_of_string(const zend_string *string, vt_kind kind);

/* Lives on the stack, borrows the blob, and needs no clean-up. */
typedef struct vt_decoder {
    const char *cursor, *end;
    const vt_offset *objects;
    uint32_t object_count;
} vt_decoder;

void vt_decoder_init(vt_decoder *decoder, const vt_blob *blob);

/*
 * Reads the next value. A user's Shareable class may need autoloading, so this can run PHP; it can also reach
 * memory_limit. On failure it throws (an Error, or what the autoloader threw) and leaves RESULT undefined.
 */
bool vt_decode(vt_decoder *decoder, zval *result);

/* Past the end these give 0 and NULL, and throw nothing. The bytes are the blob's own, and are not aligned. */
uint64_t vt_decode_number(vt_decoder *decoder);
const char *vt_decode_bytes(vt_decoder *decoder, size_t *length);

static inline zend_string *vt_decode_string(vt_decoder *decoder)
{
    size_t length;
    const char *bytes = vt_decode_bytes(decoder, &length);
    return zend_string_init(bytes ? bytes : "", bytes ? length : 0, false);
}

#endif
