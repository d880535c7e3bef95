#include "loop/timers.h"

#include "loop/memory.h"

#include <stdbool.h>

#define LANE_PROBES 4

static bool precedes(vt_timer_slot left, vt_timer_slot right)
{
    return left.deadline != right.deadline ? left.deadline < right.deadline : left.sequence < right.sequence;
}

static void place(vt_timers *timers, uint32_t index, vt_timer_slot slot)
{
    timers->heap[index] = slot;
    slot.timer->heap_index = index;
}

static vt_timer_slot slot_of(vt_timer *timer)
{
    return (vt_timer_slot){timer->deadline, timer->sequence, timer};
}

/* Fills the hole at INDEX with SLOT, moving it up or down to where it belongs. */
static void sift(vt_timers *timers, uint32_t index, vt_timer_slot slot)
{
    vt_timer_slot *heap = timers->heap;
    for (; index > 0 && precedes(slot, heap[(index - 1) / 2]); index = (index - 1) / 2) {
        place(timers, index, heap[(index - 1) / 2]);
    }
    for (uint32_t child; (child = 2 * index + 1) < timers->size; index = child) {
        child += child + 1 < timers->size && precedes(heap[child + 1], heap[child]);
        if (!precedes(heap[child], slot)) {
            break;
        }
        place(timers, index, heap[child]);
    }
    place(timers, index, slot);
}

/* One that is free or has this interval, if that is near; any other only costs speed. */
static uint8_t find_lane(vt_timers *timers, uint64_t interval)
{
    uint8_t lane = (uint8_t)((interval * UINT64_C(0x9e3779b97f4a7c15)) >> 56);
    for (int probes = 1; probes < LANE_PROBES && timers->lanes[lane].interval != interval && timers->lanes[lane].end;
         probes++) {
        lane++;
    }
    timers->lanes[lane].interval = interval;
    return lane;
}

void vt_timers_add(vt_timers *timers, vt_timer *timer, uint64_t interval)
{
    timer->lane = find_lane(timers, interval);
    timer->sequence = timers->sequence++;
    timer->later = NULL;

    vt_timer *end = timers->lanes[timer->lane].end;
    timers->lanes[timer->lane].end = timer;
    if (end && end->deadline <= timer->deadline) {
        timer->earlier = end;
        end->later = timer;
        return;
    }

    timer->earlier = NULL;
    vt_timer *displaced = timers->newest;
    timers->newest = timer;
    if (!displaced) {
        return;
    }
    if (timers->size == timers->capacity) {
        timers->capacity = timers->capacity ? 2 * timers->capacity : 16;
        timers->heap = vt_reallocate(timers->heap, timers->capacity, sizeof(vt_timer_slot));
    }
    sift(timers, timers->size++, slot_of(displaced));
}

void vt_timers_remove(vt_timers *timers, vt_timer *timer)
{
    if (timers->lanes[timer->lane].end == timer) {
        timers->lanes[timer->lane].end = timer->earlier;
    }
    if (timer->later) {
        timer->later->earlier = timer->earlier;
    }
    if (timer->earlier) {
        timer->earlier->later = timer->later;
    } else if (timer == timers->newest) {
        timers->newest = timer->later;
    } else if (timer->later) {
        timer->later->heap_index = timer->heap_index;
        timers->heap[timer->heap_index].timer = timer->later;
    } else if (timer->heap_index != --timers->size) {
        sift(timers, timer->heap_index, timers->heap[timers->size]);
    }
}

vt_timer *vt_timers_first(vt_timers *timers)
{
    if (!timers->size) {
        return timers->newest;
    }
    const vt_timer_slot *top = timers->heap;
    while (top->sequence != top->timer->sequence) {
        sift(timers, 0, slot_of(top->timer));
    }
    return timers->newest && precedes(slot_of(timers->newest), *top) ? timers->newest : top->timer;
}

void vt_timers_free(vt_timers *timers)
{
    free(timers->heap);
    *timers = (vt_timers){0};
}
