/*
 * Reference-counted objects in the arena: encoded values, and the state behind each OxPHP\Shared class.
 *
 * A reference is either stored in the arena (in a task, a Map, another value) or held by a participant. Keep one as
 * a hold while running anything that can take long, call PHP or bail out: holds are dropped when their participant
 * dies or its request ends, whereas a bare reference in a C variable would leak.
 */
#ifndef VOLTAIC_IPC_OBJECT_H
#define VOLTAIC_IPC_OBJECT_H

#include "ext/ipc/arena.h"

typedef enum vt_kind {
    VT_KIND_MESSAGE,   /* A vt_blob in transit. */
    VT_KIND_VALUE,     /* A vt_blob stored in a Shared object. */
    VT_KIND_TASK,      /* For offload/ to define. */
    VT_KIND_LOCK_WAIT, /* From here on, ext/shared's. */
    VT_KIND_LINK,
    VT_KIND_TABLE, /* Has no objects: it only tallies the bytes of hash tables. */
    VT_KIND_POOL_COUNTS,
    VT_KIND_COUNTER,
    VT_KIND_ATOMIC,
    VT_KIND_FLAG,
    VT_KIND_MUTEX, /* From here on, those that can hold others. */
    VT_KIND_ONCE,
    VT_KIND_MAP,
    VT_KIND_CHANNEL,
    VT_KIND_POOL,
    VT_KIND_COUNT
} vt_kind;

/* Whether it counts towards SHARED_MAX_BYTES. */
static inline bool vt_kind_is_stored(vt_kind kind)
{
    return kind == VT_KIND_VALUE || kind >= VT_KIND_LINK;
}

/* The first member of every object. */
typedef struct vt_object {
    _Atomic uint32_t references;
    uint32_t kind;
    union {
        uint64_t size;          /* While it lives. */
        struct vt_object *next; /* While it waits to be destroyed. */
    };
} vt_object;

/* Both hooks are optional, run in whichever participant gets there, and must not call PHP. */
typedef struct vt_kind_hooks {
    void (*destroy)(vt_object *object);              /* Releases what it owns; the object is then freed. */
    void (*abandon)(vt_object *object, uint32_t id); /* That participant went while it had a hold on the object. */
} vt_kind_hooks;

/* Filled in at startup. */
extern vt_kind_hooks vt_kinds[VT_KIND_COUNT];

/* Returns one reference, or NULL when the arena is full. What follows the header is uninitialised. */
void *vt_object_create(vt_kind kind, size_t size);

static inline void vt_object_retain(vt_object *object)
{
    atomic_fetch_add_explicit(&object->references, 1, memory_order_relaxed);
}

/* Never under a vt_lock. Destroying a chain of any length takes constant stack. */
void vt_object_release(vt_object *object);

typedef struct vt_hold {
    vt_offset object;
} vt_hold;

/* Turns one of the caller's references into a hold. NULL when the arena is full: the caller then keeps it. */
vt_hold *vt_hold_adopt(vt_object *object);

/* A hold with a new reference, or NULL. */
vt_hold *vt_hold_take(vt_object *object);

/* Ends the hold, and gives its reference back to the caller. */
vt_object *vt_hold_end(vt_hold *hold);

/* Ends the hold and releases its reference. Harmless on NULL, and on a hold from before a fork. */
void vt_hold_drop(vt_hold *hold);

#define VT_MOST_EVENTS 24

/* One participant's holds, and its share of each tally. */
typedef struct vt_holdings {
    _Alignas(VT_CACHE_LINE) vt_offset pages;
    vt_offset vacant;
    _Atomic int64_t bytes[VT_KIND_COUNT];
    /* For ext/shared to count. Events are indexed by whether the object has metrics of its own. */
    _Atomic int64_t operations[VT_KIND_COUNT];
    _Atomic int64_t events[2][VT_MOST_EVENTS];
} vt_holdings;

extern VT_THREAD_LOCAL vt_holdings *vt_own_holdings;

void vt_holdings_create(void);
vt_holdings *vt_holdings_at(uint32_t slot);

/* Abandons and drops every hold of the participant ID, which is the caller or has gone. */
void vt_holdings_clear(vt_holdings *holdings, uint32_t id);

/* Adds to a tally that only the caller writes. */
static inline void vt_tally(_Atomic int64_t *tally, int64_t amount)
{
    atomic_store_explicit(tally, atomic_load_explicit(tally, memory_order_relaxed) + amount, memory_order_relaxed);
}

/* The bytes that the live objects of a kind take. */
int64_t vt_kind_bytes(vt_kind kind);

#endif
