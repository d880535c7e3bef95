/* OxPHP\Shared: what its classes have in common. */
#ifndef VOLTAIC_SHARED_H
#define VOLTAIC_SHARED_H

#include "ext/engine/object.h"
#include "ext/ipc/arena_list.h"
#include "ext/ipc/handle.h"
#include "ext/ipc/shared_wait.h"

extern const vt_component vt_shared_component;

/* The first member of each class's state in the arena. */
typedef struct vt_shared {
    vt_object object;
    uint64_t id;
} vt_shared;

typedef struct vt_shared_limits {
    zend_long entries, bytes, value_size, channel_bytes, cycle_depth, cycle_edges;
} vt_shared_limits;

/* Where each part keeps its own state, which starts as zeroes. */
typedef enum vt_shared_part {
    VT_PART_GRAPH,
    VT_PART_REGISTRY,
    VT_PART_COUNT
} vt_shared_part;

#define VT_LOCK_WAIT_BUCKETS 1024

typedef struct vt_shared_root {
    vt_shared_limits limits; /* Read once, by the first participant that needs them. */
    uint64_t hash_secret[4];
    _Atomic bool closing; /* The command-line script has ended. */
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t last_id;
    _Atomic int64_t live, live_by_kind[VT_KIND_COUNT];
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t pool_changes; /* Changes when some worker's Pool objects must go. */
    struct {
        _Alignas(VT_CACHE_LINE) char bytes[4 * VT_CACHE_LINE];
    } parts[VT_PART_COUNT];
    /* owner.c's table of those who wait for one lock and may hold another. */
    vt_lock lock_waits_lock;
    uint64_t lock_wait_count;
    vt_arena_list lock_waits[VT_LOCK_WAIT_BUCKETS];
} vt_shared_root;

/* There is one as soon as there is a Shared object, or vt_shared_open() has succeeded. */
static inline vt_shared_root *vt_shared_state(void)
{
    return vt_at(atomic_load_explicit(vt_arena_root(VT_ROOT_SHARED), memory_order_acquire));
}

static inline bool vt_shared_exists(void)
{
    return vt_self && *vt_arena_root(VT_ROOT_SHARED);
}

/* False with an exception. */
bool vt_shared_open(void);

/* What SHARED_MAX_BYTES limits. */
int64_t vt_shared_bytes(void);

/* Whether SHARED_MAX_BYTES allows GROWTH more bytes, or fewer if negative. If not, sets EDQUOT. Fine under a lock. */
bool vt_shared_fits(int64_t growth);

/* The bounds of the histogram of waits for a Pool go from a millisecond to ten seconds, tenfold. */
#define VT_WAIT_BOUNDS 5

typedef enum vt_shared_event {
    VT_EVENT_POOL_ACQUIRE,
    VT_EVENT_POOL_TIMEOUT,
    VT_EVENT_POOL_SATURATED,
    VT_EVENT_EVICTED_AS_EXPIRED,
    VT_EVENT_EVICTED_ON_REQUEST,
    VT_EVENT_EVICTED_AT_SHUTDOWN,
    VT_EVENT_EVICTED_AS_SURPLUS,
    VT_EVENT_EVICTED_AS_CANCELLED,
    VT_EVENT_POOL_WAIT_NANOSECOND,
    VT_EVENT_POOL_WAIT_PAST_BOUND, /* One for each bound. */
    VT_POOL_EVENT_COUNT = VT_EVENT_POOL_WAIT_PAST_BOUND + VT_WAIT_BOUNDS,
    VT_EVENT_ITEM_SENT = VT_POOL_EVENT_COUNT,
    VT_EVENT_ITEM_DROPPED,
    VT_EVENT_DEADLOCK,
    VT_EVENT_COUNT
} vt_shared_event;

static_assert(VT_EVENT_COUNT <= VT_MOST_EVENTS, "a participant's holdings must have room for each event");

/* The Registry has no kind of its own, so its calls are counted under one that has no methods. */
#define VT_REGISTRY_OPERATIONS VT_KIND_TABLE

/* The events of objects that have metrics of their own are kept apart from the rest. */
static inline void vt_shared_count(bool has_series, vt_shared_event event, int64_t times)
{
    vt_tally(&vt_own_holdings->events[has_series][event], times);
}

/* Makes CLASS the class of the handles on a kind. The destroy hook must call vt_shared_destroy(). */
void vt_shared_class(zend_class_entry *class, vt_kind kind, vt_kind_hooks hooks);
void vt_shared_destroy(vt_object *object);

/*
 * For a constructor: checks the limits, and returns state that is zero for its first SIZE bytes, with EXTRA more that
 * are not. The handle owns it, and nobody else sees it until the constructor returns. NULL with an exception.
 */
void *vt_shared_construct(zval *this, vt_kind kind, size_t size, size_t extra);

ZEND_COLD void vt_shared_throw_stale(const vt_handle *handle);

/* Throws and returns false if the handle was never constructed, or is from before a fork. */
static zend_always_inline bool vt_shared_check(const vt_handle *handle)
{
    if (UNEXPECTED(!vt_handle_usable(handle))) {
        vt_shared_throw_stale(handle);
        return false;
    }
    return true;
}

/* For a method: counts the call, and returns its object's state. NULL with an exception. */
static zend_always_inline void *vt_shared_this(zval *this)
{
    const vt_handle *handle = vt_handle_from(Z_OBJ_P(this));
    if (!vt_shared_check(handle)) {
        return NULL;
    }
    vt_tally(handle->operations, 1);
    return handle->object;
}

/*
 * A hold to keep while the caller owns a Mutex or a Once. A fatal error frees the handles but leaves this, so the
 * object's abandon hook runs and unlocks it. NULL with an exception.
 */
vt_hold *vt_shared_hold(vt_object *object);

/* Each registers its classes. */
void vt_atomics_startup(void);
void vt_channel_startup(void);
void vt_map_startup(void);
void vt_mutex_startup(void);
void vt_once_startup(void);
void vt_pool_startup(void);
void vt_registry_startup(void);

/* Every class's id(). */
ZEND_METHOD(OxPHP_Shared_Counter, id);

#endif
