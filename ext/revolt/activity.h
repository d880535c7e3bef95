/* What this thread's loops have been doing, and the points at which they call an inspector. */
#ifndef VOLTAIC_REVOLT_ACTIVITY_H
#define VOLTAIC_REVOLT_ACTIVITY_H

#include "ext/revolt/driver.h"

#include <stdatomic.h>

/* Their upper bounds are 100 microseconds, 1 ms, ... 10 s, and infinity. */
#define VT_LAG_BUCKETS 7
#define VT_LEAST_LAG_BOUND (VT_SECOND / 10000)

/* Lag is the time for which a loop went without looking at its timers and streams. */
typedef struct vt_loop_activity {
    uint64_t ticks;
    uint64_t busy_since, busy, idle;
    uint64_t last_lag, max_lag, lags[VT_LAG_BUCKETS];
    atomic_bool probed; /* Set from any thread, to have turn_ended() called. */
} vt_loop_activity;

/* All are set at startup. None may run PHP code. */
typedef struct vt_inspector_hooks {
    void (*turn_ended)(void);
    void (*before_sleep)(vt_driver *driver);
    void (*after_sleep)(void);
    zend_string *(*explain_deadlock)(const vt_driver *driver);
} vt_inspector_hooks;

extern TSRM_TLS vt_loop_activity vt_activity;
extern vt_inspector_hooks vt_inspector;

/* A turn is a stretch of code during which nothing else can run. */
static zend_always_inline void vt_turn_end(void)
{
    if (UNEXPECTED(atomic_load_explicit(&vt_activity.probed, memory_order_relaxed))) {
        vt_inspector.turn_ended();
    }
}

/* Ends a stretch of busy time at NOW, which also dates the waits that began during it. */
void vt_activity_mark(vt_driver *driver, uint64_t now);

#endif
