/* The process's one signal dispatcher. Each loop, on any thread, has an inbox for the signals that it asked for. */
#ifndef VOLTAIC_LOOP_SIGNALS_H
#define VOLTAIC_LOOP_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

typedef struct vt_inbox vt_inbox;

/* Installs a handler, or SIG_DFL. PHP keeps its own table of them, so sigaction() is not ours to call. */
typedef void (*vt_signal_installer)(int signal, void (*handler)(int));

vt_inbox *vt_inbox_open(vt_signal_installer install);
void vt_inbox_close(vt_inbox *inbox);

/* An eventfd that is written to after each later delivery, or -1 with errno set. The first call opens it. */
int vt_inbox_fd(vt_inbox *inbox);

/* Until the inbox is closed, the signal handler, on whichever thread it runs, calls NOTIFY after each delivery. */
void vt_inbox_notify(vt_inbox *inbox, void (*notify)(void *), void *argument);

/* A signal that no inbox wants any more gets its default action back. */
void vt_inbox_want(vt_inbox *inbox, int signal, bool wanted);

/* The oldest signal not yet taken, or 0. */
int vt_inbox_take(vt_inbox *inbox);

#endif
