/* Waiting for raw descriptors and deadlines. On our driver it spends no Revolt id. */
#ifndef VOLTAIC_WAIT_DESCRIPTORS_H
#define VOLTAIC_WAIT_DESCRIPTORS_H

#include "ext/wait/wait.h"

#include <poll.h>

/* A step between vt_wait_begin() and vt_wait_park(), taken at most once. It keeps the loop alive.
 *
 * Ends the wait with VT_WAIT_WOKEN when one of FDS is ready for its POLLIN or POLLOUT, or has an error; with DEADLINE,
 * a time by vt_now() or VT_NEVER, it ends with VT_WAIT_TIMED_OUT. Negative descriptors are ignored. The others must
 * stay open until vt_wait_end(). To learn which is ready, try the operation or call poll(). COUNT may be 0. */
void vt_wait_on_descriptors(vt_waiter *waiter, const struct pollfd *fds, nfds_t count, uint64_t deadline);

/* A whole such wait. Where the caller cannot park it blocks the thread instead, and CANCELLATION, which may be NULL,
 * is then looked at only beforehand. */
vt_wait_outcome vt_wait_for_descriptors(const char *reason, struct pollfd *fds, nfds_t count, uint64_t deadline,
                                        zend_object *cancellation);

/* For wait.c. */
void vt_wait_stop_watches(vt_waiter *waiter, void (*stop)(vt_raw_watch *watch));

#endif
