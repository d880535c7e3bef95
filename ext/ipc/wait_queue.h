/*
 * A fair queue of waiters, from any participant, for units of something: a mutex, a channel's items, a pool's slots.
 *
 * Nothing is handed over. A waiter is granted the right to one unit, which stays where it is until the waiter comes
 * for it; so one that gives up or dies loses nothing, and its grant passes to the next in line. SUPPLY is always the
 * number of units that there are, granted or not. Every call needs the queue's lock, and commits it.
 */
#ifndef VOLTAIC_IPC_WAIT_QUEUE_H
#define VOLTAIC_IPC_WAIT_QUEUE_H

#include "ext/ipc/lock.h"

/* The supply of something that has ended, so that everyone should come and see. */
#define VT_SUPPLY_ENDED UINT64_MAX

typedef struct vt_ticket {
    vt_offset next, previous;
    uint64_t granted;
    uint32_t participant; /* Its identity. */
    uint32_t token;       /* Posted to its notifier with the grant. */
} vt_ticket;

/* All zeroes is an empty queue. */
typedef struct vt_wait_queue {
    _Alignas(VT_CACHE_LINE) vt_lock lock;
    /* Apart from the lock, because these are read from afar and seldom change. */
    _Alignas(VT_CACHE_LINE) vt_offset first, last; /* Those with a grant come first. */
    vt_offset next_in_line;
    uint64_t granted, waiting;
} vt_wait_queue;

/* Whether a newcomer may take a unit without overtaking anyone. */
static inline bool vt_wait_queue_admits(const vt_wait_queue *queue, uint64_t supply)
{
    return supply > queue->granted + queue->waiting;
}

/* Joins the end of the line. NULL when the arena is full. */
vt_ticket *vt_wait_queue_enter(vt_wait_queue *queue, uint32_t token);

/* Frees the ticket. Unless the caller then takes its unit, it must grant again. */
void vt_wait_queue_exit(vt_wait_queue *queue, vt_ticket *ticket);

/* Grants as far as the supply goes, unlocks, and notifies. Returns whether a ticket of the caller's own was granted. */
bool vt_wait_queue_grant_and_unlock(vt_wait_queue *queue, uint64_t supply);

/* The first ticket of a participant that has a grant, or NULL. */
vt_ticket *vt_wait_queue_find_grant(const vt_wait_queue *queue, uint32_t participant);

/* Frees the tickets of a participant that has gone. */
void vt_wait_queue_purge(vt_wait_queue *queue, uint32_t participant);

#endif
