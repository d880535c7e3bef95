/* What the reactor's files share. */
#ifndef VOLTAIC_LOOP_REACTOR_PARTS_H
#define VOLTAIC_LOOP_REACTOR_PARTS_H

#include "loop/reactor.h"

#include <event2/event.h>

/* base.c */

/* Opens the base and the alarm unless this process has them. Returns whether it does. */
bool vt_base_prepare(vt_reactor *reactor);

/* A forked child shares its parent's epoll set, timerfd and signalfd, and must call this before touching any event. */
void vt_base_leave_parent(vt_reactor *reactor);

/* Edge-triggered, so that FD never needs reading. CALLBACK gets the reactor. Returns NULL on failure. */
struct event *vt_base_listen(vt_reactor *reactor, int fd, event_callback_fn callback);

/* The same, taking over FD, which may be -1. */
void vt_base_open_own(vt_reactor *reactor, struct event **event, int fd, event_callback_fn callback);
void vt_base_close_own(struct event **event);

/* io.c */

/* Adds to the list of those that are ready. Registers the quiet ones, or all if none is ready and the loop WOULD_SLEEP.
 */
void vt_io_ask_polled(vt_reactor *reactor, bool would_sleep);

#endif
