/* What the encoder and the decoder agree on. Numbers are in the machine's byte order, unaligned. */
#ifndef VOLTAIC_IPC_WIRE_H
#define VOLTAIC_IPC_WIRE_H

#include "ext/engine/arrays.h"
#include "ext/ipc/value.h"

typedef enum vt_tag {
    VT_TAG_NULL,
    VT_TAG_FALSE,
    VT_TAG_TRUE,
    VT_TAG_INT8,
    VT_TAG_INT32,
    VT_TAG_INT64,
    VT_TAG_DOUBLE,
    VT_TAG_STRING8,     /* The length, then the bytes. */
    VT_TAG_STRING32,    /* Likewise. */
    VT_TAG_LIST,        /* A 32-bit count, then the values. */
    VT_TAG_ARRAY,       /* A 32-bit count, then each key and value. A key is an int or one of the next two. */
    VT_TAG_NEW_KEY,     /* A slot of the key cache, then the string to put there. */
    VT_TAG_KNOWN_KEY,   /* A slot. */
    VT_TAG_ARRAY_STATE, /* A vt_array_state, before an array that needs one. */
    VT_TAG_SHARED,      /* A 32-bit index into the blob's objects. */

    /* These go on with a class: VT_TAG_NEW_CLASS or VT_TAG_SEEN. */
    VT_TAG_ENUM,            /* Then the case's name, as a key. */
    VT_TAG_SHAREABLE,       /* Then the value of each declared property. */
    VT_TAG_OBJECT_OF_SLOTS, /* The same, and __wakeup() runs. */
    VT_TAG_OBJECT_OF_ARRAY, /* Then an array, for __unserialize() or of properties by name. */
    VT_TAG_OBJECT_OF_BYTES, /* Then a string, for Serializable::unserialize(). */
    VT_TAG_BLANK_OBJECT,    /* Nothing more. */

    VT_TAG_CLOSURE,       /* Its code as a string, then the array of its variables. */
    VT_TAG_UNINITIALIZED, /* In place of a property's value. */
    VT_TAG_UNSET,         /* The same after unset(), which lets __get() run. */

    /* What may occur again is numbered, in the order of these three tags. */
    VT_TAG_NEW_CLASS,     /* Its name, its vt_class_summary(), and the name of each declared property. */
    VT_TAG_NEW_OBJECT,    /* Then the object. */
    VT_TAG_NEW_REFERENCE, /* Then its value. */
    VT_TAG_SEEN,          /* Then such a number. */

    /* Once anything is numbered, one of these follows each whole value, and says whether another value follows. */
    VT_TAG_KEEP_SEEN,
    VT_TAG_FORGET_SEEN,
} vt_tag;

/* What an array has beside its elements. */
typedef struct __attribute__((packed)) vt_array_state {
    zend_long next_index;
    uint32_t position; /* How many elements come before its internal pointer. */
} vt_array_state;

/* The next index of an array that has no vt_array_state. */
static inline zend_long vt_usual_next_index(bool is_list, uint32_t count)
{
    if (!count) {
        return zend_empty_array.nNextFreeElement;
    }
    return is_list ? (zend_long)count : ZEND_LONG_MIN;
}

/* A walk keeps this many levels on the stack. */
#define VT_FIRST_LEVELS 32

/* Doubles the room for the levels of a walk, which has DEPTH of them at LEVELS. */
static inline void *vt_levels_grow(void *levels, uint32_t depth, size_t level_size)
{
    size_t size = depth * level_size;
    return depth == VT_FIRST_LEVELS ? memcpy(emalloc(2 * size), levels, size) : erealloc(levels, 2 * size);
}

#define VT_KEY_SLOTS 256

/* The keys seen lately in one value. Rows repeat theirs, which are then written, allocated and hashed only once. */
typedef struct vt_key_cache {
    uint64_t used[VT_KEY_SLOTS / 64];
    zend_string *keys[VT_KEY_SLOTS];
} vt_key_cache;

static inline zend_string *vt_key_cache_get(const vt_key_cache *cache, uint8_t slot)
{
    return cache->used[slot / 64] >> slot % 64 & 1 ? cache->keys[slot] : NULL;
}

/* Takes over KEY. */
static inline void vt_key_cache_put(vt_key_cache *cache, uint8_t slot, zend_string *key)
{
    zend_string *old = vt_key_cache_get(cache, slot);
    if (old) {
        zend_string_release(old);
    }
    cache->used[slot / 64] |= (uint64_t)1 << slot % 64;
    cache->keys[slot] = key;
}

static inline void vt_key_cache_free(vt_key_cache *cache)
{
    for (size_t word = 0; word < VT_KEY_SLOTS / 64; word++) {
        for (uint64_t used = cache->used[word]; used; used &= used - 1) {
            zend_string_release(cache->keys[word * 64 + (size_t)__builtin_ctzl(used)]);
        }
    }
}

/* With the names of its properties, this tells whether the receiver's class is the sender's. */
static inline zend_long vt_class_summary(const zend_class_entry *class)
{
    return (zend_long) class->default_properties_count * 2 + !!(class->ce_flags & ZEND_ACC_ENUM);
}

/* NULL if the objects of CLASS cross as Shareables; otherwise a clause that says why not, which may be empty. */
const char *vt_shareable_obstacle(const zend_class_entry *class);

#endif
