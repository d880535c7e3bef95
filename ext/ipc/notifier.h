/*
 * How one participant gets another's attention. A notification carries nothing, and several merge into one: publish
 * the news in the arena first, then notify. It costs a system call only when the other side sleeps. To be told of
 * notifications, see notifier_watch.h.
 */
#ifndef VOLTAIC_IPC_NOTIFIER_H
#define VOLTAIC_IPC_NOTIFIER_H

#include "ext/ipc/lock.h"
#include "ext/ipc/spin.h"

#define VT_NOTIFIER_TOKENS 1024

/* Never blocks. The slot may be the caller's own, or empty. */
void vt_notify(uint32_t slot);

/* A hint for choosing whom to notify: false while the slot's occupant spins, or has a notification pending. */
bool vt_notifier_asleep(uint32_t slot);

/*
 * Blocks the thread, without the loop, until the caller is notified or the time is up (negative for never), and
 * returns whether it was notified. Signals can end it early. For where the loop cannot run. The notification stays
 * pending, for vt_notifier_watch_poll() or vt_notifier_answer().
 */
bool vt_notifier_sleep(int milliseconds);

bool vt_notifier_pending(void);

/* Busy-waits for a notification, which stays pending. From here on, notifying the caller makes no system call. */
bool vt_notifier_spin(uint64_t nanoseconds);

/* Takes the pending notification, if there is one. From here on, notifying the caller makes no system call. */
bool vt_notifier_answer(void);

/* Makes the next notification write to the descriptor. False if one is pending already. */
bool vt_notifier_arm(void);

/* Empties the descriptor once it is readable. */
void vt_notifier_drain(void);

/*
 * For use under a vt_lock: the notification waits for vt_notifier_flush(), after unlocking. A sleeper that is woken
 * can take the caller's core at once, and would find the lock held.
 */
void vt_notify_later(uint32_t slot);
void vt_notifier_flush(void);

/* Leaves a token, a number that says which wait the notification is for, and notifies later. */
void vt_notifier_post(uint32_t slot, uint32_t token);

/* Hands the caller's tokens to READ, oldest first. False if some were lost, so that every wait must be checked. */
bool vt_notifier_read_tokens(void (*read)(uint32_t token));

/* Notifies as if tokens had been lost, and writes to the descriptor whatever the state. */
void vt_notify_of_everything(uint32_t slot);

/* This process's descriptor for a slot's notifier. */
int vt_participant_descriptor(uint32_t slot);

/* The rest is for participant.c, which keeps one descriptor for each slot. */

void vt_notifiers_create(void);
bool vt_notifiers_open_next(void);
void vt_notifiers_adopt(const int *inherited, uint32_t count);
void vt_notifiers_close_from(uint32_t slot);

#endif
