/* The caller's notifier, on its event loop. All but vt_notifier_watch_listen() are for participants. */
#ifndef VOLTAIC_IPC_NOTIFIER_WATCH_H
#define VOLTAIC_IPC_NOTIFIER_WATCH_H

#include "ext/ipc/ipc.h"

/*
 * At startup. LISTENER then runs in whichever participant was notified, from its loop or from vt_notifier_watch_poll(),
 * and looks in the arena for news. There may be none. It may wake and start coroutines, and must not suspend.
 */
void vt_notifier_watch_listen(void (*listener)(void));

/*
 * Counted. While the count is above 0 the notifier is watched on the current driver, and keeps its loop running if
 * there is anyone to notify it; the loop spins briefly for a notification before it sleeps, between its other events. A
 * pair makes no system call. Retain around a park, or for as long as a worker takes tasks. False with an exception. The
 * count restarts from 0 with each request and in the child of a fork.
 */
bool vt_notifier_watch_retain(void);
void vt_notifier_watch_release(void);

/* Whether it is among the things that keep the current driver running. */
bool vt_notifier_watch_is_referenced(void);

/* Has the loop answer notifications for as long as something else keeps it running. False with an exception. */
bool vt_notifier_watch_unreferenced(void);

/* Runs the listeners now if the notifier is pending, and returns whether it was. */
bool vt_notifier_watch_poll(void);

void vt_notifier_watch_startup(void);
void vt_notifier_watch_deactivate(void);
void vt_notifier_watch_after_request(void);

#endif
