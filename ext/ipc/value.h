/*
 * PHP values as bytes in the arena. A blob holds a sequence of values, numbers and byte strings, to be read back in
 * the order written, any number of times. It keeps the Shared objects in it alive.
 *
 * Scalars, arrays (with their next index and internal pointer) and Shared objects always cross. What else does depends
 * on the encoder's mode.
 */
#ifndef VOLTAIC_IPC_VALUE_H
#define VOLTAIC_IPC_VALUE_H

#include "ext/ipc/ipc.h"

#define VT_VALUE_MAX_DEPTH 1024
#define VT_COPY_MAX_DEPTH 4096 /* In the modes that copy objects; unserialize() allows as much. */
#define VT_VALUE_MAX_SIZE ((size_t)512 << 20)

/* What encoding adds to a string, at most: a tag and a 32-bit length. */
#define VT_STRING_OVERHEAD 5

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

/* Returns one reference to a blob whose objects and bytes are yet to be written. NULL when the arena is full. */
vt_blob *vt_blob_create(vt_kind kind, uint32_t object_count, size_t length);

/* The destroy hook of both kinds of blob. */
void vt_blob_destroy(vt_object *object);

/* For blobs of VT_ENCODE_STORED: whether the values have the same types, order and content. */
bool vt_blob_equals(const vt_blob *left, const vt_blob *right);

typedef enum vt_encoding_mode {
    /* Also users' Shareable objects. References are flattened, and an object that occurs twice is copied twice. */
    VT_ENCODE_STORED,
    /* The default. The same, but what is one object or one PHP reference stays one, across all of a blob's values. */
    VT_ENCODE_SHAREABLE,
    /* Also cycles, closures and whatever serialize() accepts. Encoding may run PHP code, and so suspend. */
    VT_ENCODE_COPIES,
    /* For vt_encode_partly(). */
    VT_ENCODE_PARTLY,
} vt_encoding_mode;

typedef enum vt_refusal {
    VT_REFUSED_NOTHING,
    VT_REFUSED_RESOURCE,
    VT_REFUSED_OBJECT,
    VT_REFUSED_RECURSION,
    VT_REFUSED_DEPTH,
    VT_REFUSED_SIZE,
    VT_REFUSED_MEMORY,
} vt_refusal;

/*
 * Lives on the stack, with its buffer outside memory_limit. Encoding throws nothing: what an object's __serialize()
 * throws becomes a refusal. Only exit and a cancellation stay pending beside the refusal.
 */
typedef struct vt_encoder {
    /* Both may be set before the first value. ON_CLASS is told of each user's class that an object or a case has. */
    vt_encoding_mode mode;
    void (*on_class)(struct vt_encoder *encoder, zend_class_entry *class);

    /* After a failure. Later writes fail too, so it is enough to check vt_encoder_finish(). */
    vt_refusal refusal;
    uint32_t refusal_depth; /* 0 when the value itself was refused, rather than something inside it. */
    char reason[384];       /* What and where, as a noun phrase: "an object of class PDO at ['db'][0]". */

    char *start, *cursor, *end;
    struct vt_encoder_buffer *buffer; /* Owned; NULL while the first buffer is enough. */
    size_t limit;
    vt_offset *objects;
    uint32_t object_count;
    zend_array *seen;     /* Owned, or NULL: the objects, references and classes so far. Their order numbers them. */
    zend_array *finished; /* Owned, or NULL: the `seen` of each vt_encode_partly(), which keep Shared objects alive. */
    /* Owned, or NULL: long strings, by their places in the buffer. They are copied only once, into the blob. */
    zend_array *long_strings;
    size_t long_bytes;
    size_t last_seen_tag; /* Where the last VT_TAG_KEEP_SEEN is, or 0. */
    char first_buffer[512];
} vt_encoder;

/* How closures cross in VT_ENCODE_COPIES. ext/transfer fills it in at startup. Each fails with an exception. */
typedef struct vt_closure_codec_hooks {
    /* Gives the caller opaque CODE, and an array of VARIABLES by name, which is encoded like any other. */
    bool (*describe)(zend_object *closure, zend_string **code, zval *variables);
    /* The closure exists before its variables, since they may refer to it. */
    bool (*create)(const char *code, size_t length, zval *closure);
    bool (*bind)(zend_object *closure, HashTable *variables); /* Borrows them. */
} vt_closure_codec_hooks;

extern vt_closure_codec_hooks vt_closure_codec;

/* Finds the class that another worker calls NAME. It starts as zend_lookup_class(), and may throw as that does. */
extern zend_class_entry *(*vt_class_finder)(zend_string *name);

/* LIMIT is in bytes, up to VT_VALUE_MAX_SIZE. End with either vt_encoder_finish() or vt_encoder_discard(). */
void vt_encoder_init(vt_encoder *encoder, size_t limit);

/* VALUE is borrowed, and must stay alive until the encoder ends. IS_UNDEF is written as null. */
bool vt_encode(vt_encoder *encoder, const zval *value);
bool vt_encode_number(vt_encoder *encoder, uint64_t number);
bool vt_encode_bytes(vt_encoder *encoder, const void *bytes, size_t length);

static inline bool vt_encode_string(vt_encoder *encoder, const zend_string *string)
{
    return vt_encode_bytes(encoder, ZSTR_VAL(string), ZSTR_LEN(string));
}

/* A reference to another blob, or NULL. It must live until the encoder ends; the new blob then keeps it alive. */
bool vt_encode_blob(vt_encoder *encoder, const vt_blob *blob);

/*
 * For a blob that starts with a number as its id: writes that, and then the reference. A reader that knows the id can
 * leave the blob alone, whose reference count then stays in the writer's processor cache.
 */
void vt_encode_blob_with_id(vt_encoder *encoder, const vt_blob *blob);

/*
 * Writes as much of VALUE as can be copied, for vt_decode_partly(). In place of an object that cannot, it puts one
 * that was never constructed where PHP allows that, and otherwise null, as it does for a resource.
 */
void vt_encode_partly(vt_encoder *encoder, const zval *value);

/* Returns one reference to a new blob of KIND (VT_KIND_MESSAGE for tasks), or NULL. The refusal stays readable. */
vt_blob *vt_encoder_finish(vt_encoder *encoder, vt_kind kind);
void vt_encoder_discard(vt_encoder *encoder);

/* After a request: frees the buffers of the encoders that a fatal error cut short. */
void vt_encoders_forget(void);

/* The blob of one string of up to VT_VALUE_MAX_SIZE, without an encoder. NULL when the arena is full. */
vt_blob *vt_blob_of_string(const zend_string *string, vt_kind kind);

/* Lives on the stack, and borrows the blob. */
typedef struct vt_decoder {
    const char *cursor, *end;
    const vt_offset *objects;
    uint32_t object_count;
    zend_array *seen; /* Owned, or NULL: the objects, references and classes that later values may refer to. */
} vt_decoder;

void vt_decoder_init(vt_decoder *decoder, const vt_blob *blob);

/* Needed only by a reader that stops before the blob's last value, and harmless for any other. */
void vt_decoder_end(vt_decoder *decoder);

/*
 * Reads the next value. This can run PHP code (autoloaders, __wakeup(), __unserialize()) and reach memory_limit. On
 * failure it throws (an Error, or what that code threw), leaves RESULT undefined, and ends the decoder.
 */
bool vt_decode(vt_decoder *decoder, zval *result);

/*
 * False if the value could not be written or cannot be rebuilt; reading goes on after it. Only exit and a
 * cancellation stay pending. The objects may be incomplete, so their destructors never run.
 */
bool vt_decode_partly(vt_decoder *decoder, zval *result);

/* Past the end these give 0 and NULL, and throw nothing. The bytes are the blob's own, and are not aligned. */
uint64_t vt_decode_number(vt_decoder *decoder);
const char *vt_decode_bytes(vt_decoder *decoder, size_t *length);
vt_blob *vt_decode_blob(vt_decoder *decoder); /* Borrowed. */

static inline zend_string *vt_decode_string(vt_decoder *decoder)
{
    size_t length;
    const char *bytes = vt_decode_bytes(decoder, &length);
    return zend_string_init(bytes ? bytes : "", bytes ? length : 0, false);
}

#endif
