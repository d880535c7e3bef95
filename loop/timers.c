#include "loop/timers.h"

#include "loop/memory.h"

#include <stdbool.h>

static bool precedes(vt_timer_slot left, vt_timer_slot right)
{
    return left.deadline != right.deadline ? left.deadline < right.deadline
                                           : left.timer->sequence < right.timer->sequence;
}

static void place(vt_timers *timers, uint32_t index, vt_timer_slot slot)
{
    timers->heap[index] = slot;
    slot.timer->heap_index = index;
}

/* Fills the hole at INDEX with TIMER, moving it up or down to where it belongs. */
static void sift(vt_timers *timers, uint32_t index, vt_timer *timer)
{
    vt_timer_slot *heap = timers->heap;
    vt_timer_slot slot = {timer->deadline, timer};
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

void vt_timers_add(vt_timers *timers, vt_timer *timer, uint64_t interval)
{
    timer->lane = (uint8_t)((interval * UINT64_C(0x9e3779b97f4a7c15)) >> 56);
    timer->sequence = timers->sequence++;
    timer->later = NULL;

    vt_timer *end = timers->chain_ends[timer->lane];
    timers->chain_ends[timer->lane] = timer;
    if (end && end->deadline <= timer->deadline) {
        timer->earlier = end;
        end->later = timer;
        return;
    }

    timer->earlier = NULL;
    if (timers->size == timers->capacity) {
        timers->capacity = timers->capacity ? 2 * timers->capacity : 16;
        timers->heap = vt_reallocate(timers->heap, timers->capacity, sizeof(vt_timer_slot));
    }
    sift(timers, timers->size++, timer);
}

void vt_timers_remove(vt_timers *timers, vt_timer *timer)
{
    if (timers->chain_ends[timer->lane] == timer) {
        timers->chain_ends[timer->lane] = timer->earlier;
    }
    if (timer->later) {
        timer->later->earlier = timer->earlier;
    }
    if (timer->earlier) {
        timer->earlier->later = timer->later;
        return;
    }
    vt_timer *successor = timer->later ? timer->later : timers->heap[--timers->size].timer;
    if (successor != timer) {
        sift(timers, timer->heap_index, successor);
    }
}

void vt_timers_free(vt_timers *timers)
{
    free(timers->heap);
    *timers = (vt_timers){0};
}
