/* OxPHP\Shared: what its classes have in common. */
#ifndef VOLTAIC_SHARED_H
#define VOLTAIC_SHARED_H

#include "ext/engine/object.h"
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

typedef struct vt_shared_root {
    vt_shared_limits limits; /* As the first participant to need them read them. */
    uint64_t hash_secret[4];
    _Atomic bool closing;
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t last_id;
    _Atomic int64_t live;
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t pool_changes; /* Changes when some worker's Pool objects must go. */
    struct {
        _Alignas(VT_CACHE_LINE) char bytes[4 * VT_CACHE_LINE];
    } parts[VT_PART_COUNT];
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

/* Whether that may change by GROWTH, which can be negative; false with errno at EDQUOT. Fine under a lock. */
bool vt_shared_fits(int64_t growth);

typedef enum vt_shared_event {
    VT_EVENT_OPERATION,
    VT_EVENT_DEADLOCK,
    VT_EVENT_ITEM_SENT,
    VT_EVENT_ITEM_DROPPED,
    VT_EVENT_POOL_ACQUIRE,
    VT_EVENT_POOL_EVICTION,
    VT_EVENT_POOL_WAIT_NANOSECOND,
} vt_shared_event;

static inline void vt_shared_count(vt_shared_event event, int64_t times)
{
    vt_tally(&vt_own_holdings->events[event], times);
}

/* Makes CLASS the PHP face of a kind. Its destroy hook must call vt_shared_destroy(). */
void vt_shared_class(zend_class_entry *class, vt_kind kind, vt_kind_hooks hooks);
void vt_shared_destroy(vt_object *object);

/*
 * For a constructor: checks the limits, and returns state that is zero for its first SIZE bytes, with EXTRA more that
 * are not. The handle owns it, and nobody else sees it until the constructor returns. NULL with an exception.
 */
void *vt_shared_construct(zval *this, vt_kind kind, size_t size, size_t extra);

ZEND_COLD void vt_shared_throw_stale(const vt_handle *handle);

/* For a method: its object's state, or NULL with an exception. */
static zend_always_inline void *vt_shared_this(zval *this)
{
    const vt_handle *handle = vt_handle_from(Z_OBJ_P(this));
    if (UNEXPECTED(!vt_handle_usable(handle))) {
        vt_shared_throw_stale(handle);
        return NULL;
    }
    vt_shared_count(VT_EVENT_OPERATION, 1);
    return handle->object;
}

/* A hold that outlasts every handle, so that what the caller goes on to own is abandoned. NULL with an exception. */
vt_hold *vt_shared_hold(vt_object *object);

/* Turns an $ms argument into a deadline. False with an exception. */
bool vt_shared_deadline(zend_long milliseconds, uint64_t *deadline);

/* The coroutine that holds a Mutex or runs a factory. Changed under its object's lock; 0 is nobody. */
typedef struct vt_owner {
    uint64_t participant, coroutine;
} vt_owner;

static inline void vt_owner_take(vt_lock *lock, vt_owner *owner)
{
    vt_lock_set(lock, &owner->coroutine, (uintptr_t)EG(current_fiber_context));
    vt_lock_set(lock, &owner->participant, vt_self_id);
}

/* Needs no lock: only the caller can make it true or untrue. */
static inline bool vt_owner_is_caller(const vt_owner *owner)
{
    return vt_lock_peek(&owner->participant) == vt_self_id &&
           vt_lock_peek(&owner->coroutine) == (uintptr_t)EG(current_fiber_context);
}

typedef struct vt_callback {
    zend_fcall_info call;
    zend_fcall_info_cache cache;
} vt_callback;

/* Parses a method's (callable), or its (callable, int $ms) if TIMED. False with an exception. */
static zend_always_inline bool vt_callback_parse(zend_execute_data *execute_data, bool timed, vt_callback *callback,
                                                 uint64_t *deadline)
{
    zend_long milliseconds = 0;
    ZEND_PARSE_PARAMETERS_START(1 + timed, 1 + timed)
        Z_PARAM_FUNC(callback->call, callback->cache);
        if (timed) {
            Z_PARAM_LONG(milliseconds)
        }
    ZEND_PARSE_PARAMETERS_END_EX(return false);
    return !timed || vt_shared_deadline(milliseconds, deadline);
}

/* Borrows the arguments. False with an exception, and RESULT undefined. */
bool vt_callback_call(vt_callback *callback, zval *arguments, uint32_t count, zval *result);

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
