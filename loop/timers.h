/* Timers in order of deadline, and of insertion among equals.
 *
 * Programs use few distinct intervals, and timers of one interval arrive already sorted. So each joins the end of a
 * chain of its kind if it can, and only the first of each chain is in the heap: most operations cost O(1). */
#ifndef VOLTAIC_LOOP_TIMERS_H
#define VOLTAIC_LOOP_TIMERS_H

#include "loop/clock.h"

#include <stdbool.h>

#define VT_TIMER_LANES 256

typedef struct vt_timer {
    uint64_t deadline;
    uint64_t sequence;
    struct vt_timer *earlier, *later;
    uint32_t heap_index; /* While it is the first of its chain. */
    uint8_t lane;
    bool is_raw; /* For its owner: what kind of struct it is part of. */
} vt_timer;

/* The deadline and sequence may be those of an earlier timer of the chain, since removed. They are put right only if
 * the slot reaches the top, which a timeout that is always reset never does. */
typedef struct vt_timer_slot {
    uint64_t deadline, sequence;
    vt_timer *timer;
} vt_timer_slot;

/* All zeros is an empty queue. */
typedef struct vt_timers {
    vt_timer_slot *heap;
    uint32_t size, capacity;
    uint64_t sequence;
    vt_timer *newest; /* The latest chain, which stays out of the heap: a short timer is often gone before the next. */
    struct {
        uint64_t interval;
        vt_timer *end; /* Of the chain that the next such timer joins. */
    } lanes[VT_TIMER_LANES];
} vt_timers;

/* The timer's deadline must be set. INTERVAL is only a hint. */
void vt_timers_add(vt_timers *timers, vt_timer *timer, uint64_t interval);
void vt_timers_remove(vt_timers *timers, vt_timer *timer);
void vt_timers_free(vt_timers *timers);
vt_timer *vt_timers_first(vt_timers *timers);

#endif
