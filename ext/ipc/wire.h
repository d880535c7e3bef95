/* What the encoder and the decoder agree on. Numbers are in the machine's byte order, unaligned. */
#ifndef VOLTAIC_IPC_WIRE_H
#define VOLTAIC_IPC_WIRE_H

#include "ext/ipc/value.h"

typedef enum vt_tag {
    VT_TAG_NULL,
    VT_TAG_FALSE,
    VT_TAG_TRUE,
    VT_TAG_INT8,
    VT_TAG_INT32,
    VT_TAG_INT64,
    VT_TAG_DOUBLE,
    VT_TAG_STRING8,       /* The length, then the bytes. */
    VT_TAG_STRING32,      /* Likewise. */
    VT_TAG_LIST,          /* A 32-bit count, then the values. */
    VT_TAG_ARRAY,         /* A 32-bit count, then each key and value. A key is an int or one of the next two. */
    VT_TAG_NEW_KEY,       /* A slot of the key cache, then the string to put there. */
    VT_TAG_KNOWN_KEY,     /* A slot. */
    VT_TAG_SHARED,        /* A 32-bit index into the blob's objects. */
    VT_TAG_OBJECT,        /* A 32-bit count and the class name as a key, then each property's name and value. */
    VT_TAG_UNINITIALIZED, /* In place of a property's value. */
    VT_TAG_ENUM,          /* The class name and the case name, as keys. */
} vt_tag;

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

static inline void vt_key_cache_put(vt_key_cache *cache, uint8_t slot, zend_string *key)
{
    cache->used[slot / 64] |= (uint64_t)1 << slot % 64;
    cache->keys[slot] = key;
}

/* NULL if the objects of CLASS may be copied; otherwise a clause that says why not, which may be empty. */
const char *vt_class_obstacle(const zend_class_entry *class);

#endif
