/* The caller's doorbell, on its event loop. All but vt_inbox_listen() are for participants. */
#ifndef VOLTAIC_IPC_INBOX_H
#define VOLTAIC_IPC_INBOX_H

#include "ext/ipc/ipc.h"

/*
 * At startup. LISTENER then runs in whichever participant was rung, from its loop or from vt_inbox_poll(), and looks
 * in the arena for news. There may be none. It may wake and start coroutines, and must not suspend.
 */
void vt_inbox_listen(void (*listener)(void));

/*
 * Counted. While the count is above 0 the doorbell is watched on the current driver, and keeps its loop running if
 * there is anyone to ring it; the loop spins briefly for a ring before it sleeps, between its other events. A pair
 * makes no system call. Retain around a park, or for as long as a worker takes tasks. False with an exception. The
 * count restarts from 0 with each request and in the child of a fork.
 */
bool vt_inbox_retain(void);
void vt_inbox_release(void);

/* Has the loop answer rings for as long as something else keeps it running. False with an exception. */
bool vt_inbox_watch(void);

/* Runs the listeners now if the doorbell has rung, and returns whether it had. */
bool vt_inbox_poll(void);

void vt_inbox_startup(void);
void vt_inbox_forget(void);

#endif
