/* Finds this thread's coroutines and what each is doing. It runs no PHP code and changes nothing. */
#ifndef VOLTAIC_INSPECT_COROUTINE_SCAN_H
#define VOLTAIC_INSPECT_COROUTINE_SCAN_H

#include "ext/engine/trace.h"
#include "ext/revolt/watchers.h"
#include "ext/shared/owner.h"

typedef enum {
    VT_STATE_RUNNING, /* Also one that has resumed the running fiber by hand. */
    VT_STATE_READY,   /* Woken, and yet to continue. */
    VT_STATE_QUEUED,  /* A task that is yet to start. */
    VT_STATE_WAITING,
    VT_STATE_SUSPENDED, /* By Fiber::suspend(). */
    VT_STATE_COUNT,
} vt_coroutine_state;

/* Everything in it is borrowed for the length of a visit. What does not apply is NULL, 0 or, for times, VT_NEVER. */
typedef struct vt_coroutine_view {
    uint32_t id;
    vt_coroutine_state state;
    vt_site origin;
    zval *trace;
    zend_string *trace_text;

    const char *reason; /* What it waits for. */
    uint64_t waited, remaining;
    zend_string *call; /* The blocking call that it waits in. */
    bool is_queued;    /* That call waits for a connection, which the coroutine `holder` is using. */
    uint32_t holder;
    const zend_class_entry *target_class;
    bool has_lock_holder; /* It waits for a Mutex or a Once that somebody has. */
    vt_lock_holder lock_holder;
    vt_site future_site;
    uint32_t pending_futures;
    HashTable *behind;         /* The ids of the coroutines that are to settle those futures. */
    HashTable *signals;        /* Their numbers. */
    const vt_watcher *stream;  /* The one that it waits for. */
    const vt_watcher *nearest; /* The one that is likeliest to wake it, however indirectly. */
} vt_coroutine_view;

/* {main} comes first. */
void vt_coroutine_scan(void (*visit)(const vt_coroutine_view *view, void *context), void *context);

/* The line that made FIBER's future, or else the one on which its function is defined. A NULL fiber means {main}. The
 * site borrows its file name. */
vt_site vt_coroutine_origin(zend_fiber *fiber);

const char *vt_state_name(vt_coroutine_state state);

#endif
