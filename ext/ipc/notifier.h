/*
 * How one participant gets another's attention. A ring carries nothing and rings merge: publish the news in the arena
 * first, then ring. It costs a system call only when the other side sleeps. To be told of rings, see inbox.h.
 */
#ifndef VOLTAIC_IPC_NOTIFIER_H
#define VOLTAIC_IPC_NOTIFIER_H

#include "ext/ipc/lock.h"
#include "ext/ipc/spin.h"

#define VT_NOTIFIER_NOTES 1024

typedef struct vt_notifier {
    _Alignas(VT_CACHE_LINE) _Atomic uint32_t state;
    _Atomic uint32_t notes_written, notes_read;
    _Atomic bool notes_lost;
    _Alignas(VT_CACHE_LINE) vt_lock notes_lock;
    uint32_t notes[VT_NOTIFIER_NOTES];
} vt_notifier;

/* Never blocks. The slot may be the caller's own, or empty. */
void vt_notify(uint32_t slot);

/* A hint for choosing whom to ring: false while the slot's occupant spins, or has a ring still to answer. */
bool vt_notifier_asleep(uint32_t slot);

/*
 * Blocks the thread, without the loop, until the caller's notifier rings or the time is up (negative for never), and
 * returns whether it rang. Signals can end it early. For shutdown, and for a worker that has no loop to run.
 * It leaves the ring for vt_notifier_watch_poll() or vt_notifier_answer().
 */
bool vt_notifier_sleep(int milliseconds);

/* Whether a ring is waiting for its answer. */
bool vt_notifier_pending(void);

/* Busy-waits for a ring, which it leaves too. From here on, rings make no system call. */
bool vt_notifier_spin(uint64_t nanoseconds);

/* Whether the caller's notifier has rung since the last answer. From here on, rings make no system call. */
bool vt_notifier_answer(void);

/* Makes the next ring write to the descriptor. False if a ring is waiting for its answer. */
bool vt_notifier_arm(void);

/* Empties the descriptor once it is readable. */
void vt_notifier_drain(void);

/*
 * For use under a vt_lock: the ring waits for vt_notifier_flush(), after unlocking. A sleeper that is woken can take
 * the ringer's core at once, and would find the lock held.
 */
void vt_notify_later(uint32_t slot);
void vt_notifier_flush(void);

/* Leaves a number that says which wait a ring is for, and rings later. */
void vt_notifier_post(uint32_t slot, uint32_t note);

/* Hands the caller's notes to READ, oldest first. False if some were lost, so that every wait must be checked. */
bool vt_notifier_read_notes(void (*read)(uint32_t note));

/* Rings as if notes had been lost, and writes to the descriptor whatever the state. */
void vt_notifier_alarm(uint32_t slot);

#endif
