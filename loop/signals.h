/* The process's one signal dispatcher. Each loop, on any thread, has a mailbox for the signals that it asked for. */
#ifndef VOLTAIC_LOOP_SIGNALS_H
#define VOLTAIC_LOOP_SIGNALS_H

#include <signal.h>
#include <stdbool.h>

typedef struct vt_mailbox vt_mailbox;

/* Installs a handler, or SIG_DFL. PHP keeps its own table of them, so sigaction() is not ours to call. */
typedef void (*vt_signal_installer)(int signal, void (*handler)(int));

vt_mailbox *vt_mailbox_open(vt_signal_installer install);
void vt_mailbox_close(vt_mailbox *mailbox);

/* An eventfd that is written to after each later delivery, or -1 with errno set. The first call opens it. */
int vt_mailbox_fd(vt_mailbox *mailbox);

/* Until the mailbox is closed, the signal handler, on whichever thread it runs, calls NOTIFY after each delivery. */
void vt_mailbox_notify(vt_mailbox *mailbox, void (*notify)(void *), void *argument);

/* A signal that no mailbox wants any more gets its default action back. */
void vt_mailbox_want(vt_mailbox *mailbox, int signal, bool wanted);

/* The oldest signal not yet taken, or 0. */
int vt_mailbox_take(vt_mailbox *mailbox);

#endif
