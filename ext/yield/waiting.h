/* How the stock code's waits are served: by parking the coroutine, or by blocking until an interrupt. */
#ifndef VOLTAIC_YIELD_WAITING_H
#define VOLTAIC_YIELD_WAITING_H

#include "ext/wait/descriptors.h"
#include "ext/yield/blocking_call.h"

/* Whether this thread's guards are at work. Libraries' own threads reach the redirected functions too, so this is
 * thread-local even where PHP is not. */
extern _Thread_local bool vt_guards_are_active;

/* Nonzero during work that the running call merely sets off, such as the SAPI's output or freeing a statement. */
extern TSRM_TLS unsigned vt_must_block;

/* For a redirected function that is about to wait: the call that it serves, or NULL if it must do as libc's does. */
vt_blocking_call *vt_waiting_call(void);

/* Waits until one of FDS may be ready, or until DEADLINE. Returns 1 or 0 for those. Otherwise returns -1 and sets
 * errno: to ECANCELED if the call has been cut short and the stock code must fail, or to EINTR after a signal. */
int vt_blocking_call_wait(vt_blocking_call *call, struct pollfd *fds, nfds_t count, uint64_t deadline);

/* The same for one descriptor, or none if FD is negative. It goes on after a signal. */
int vt_blocking_call_wait_for(vt_blocking_call *call, int fd, short events, uint64_t deadline);

/* For what the kernel cannot announce: waits a little longer each time. *PAUSE starts at 0. Returns false, with errno
 * set, if the call has been cut short. */
bool vt_blocking_call_back_off(vt_blocking_call *call, uint64_t *pause);

/* Parks on WAITER, which it then ends, while the call's state is put aside. It may leave an exception. */
vt_wait_outcome vt_blocking_call_park(vt_blocking_call *call, vt_waiter *waiter);

/* Shuts down the socket that the call is parked on, so that nobody reads the reply that it was waiting for. */
void vt_blocking_call_sever(vt_blocking_call *call);

/* Whether FD is a socket whose SOL_SOCKET option NAME has VALUE. */
bool vt_socket_has_option(int fd, int name, int value);

void vt_waiting_deactivate(void);

#endif
