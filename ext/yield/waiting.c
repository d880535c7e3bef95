#include "ext/yield/waiting.h"

#include "ext/yield/error_handlers.h"
#include "ext/yield/guard.h"
#include "ext/yield/interrupt.h"
#include "ext/yield/safety.h"
#include "ext/yield/scope.h"
#include "ext/yield/transactions.h"
#include "ext/yield/turns.h"
#include "loop/fork.h"

#include <sys/eventfd.h>
#include <sys/socket.h>

/* Old versions of libcurl take no notice when poll() fails. After this many tries, their sockets are shut down. */
#define MAX_REFUSED_WAITS 16

#define FIRST_PAUSE (VT_MILLISECOND / 2)
#define LONGEST_PAUSE (16 * VT_MILLISECOND)

_Thread_local bool vt_guards_are_active;
TSRM_TLS unsigned vt_must_block;

ZEND_TLS struct {
    zend_object *(*ask)(void); /* NULL while calls cannot be interrupted. */
    int fd;
    unsigned fork_count;
} interrupter;

int vt_blocking_interrupt_enable(zend_object *(*ask)(void))
{
    ZEND_ASSERT(!interrupter.ask && "a request has one interrupter");
    interrupter.fd = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (interrupter.fd >= 0) {
        vt_guards_activate();
        interrupter.ask = ask;
        interrupter.fork_count = vt_fork_count;
    }
    return interrupter.fd;
}

void vt_waiting_deactivate(void)
{
    if (interrupter.ask) {
        close(interrupter.fd);
        interrupter.ask = NULL;
    }
    vt_must_block = 0;
}

/* With nothing else to run, {main} blocks: that needs no loop, and a signal ends its sleep as in plain PHP. */
static bool is_main_alone(const vt_blocking_call *call)
{
    const vt_driver *driver = vt_peek_native_driver();
    return !EG(active_fiber) && !call->cancellation &&
           (!driver || !(driver->keeping_alive || driver->watchers.count || vt_microtasks_count(&driver->microtasks)));
}

static bool may_park(const vt_blocking_call *call)
{
    bool is_exclusive = call->flags & VT_CALL_EXCLUSIVE;
    return (is_exclusive || vt_scope_current(call->caller).yields) && !(call->flags & VT_CALL_NEVER_YIELDS) &&
           !is_main_alone(call) && !vt_why_not_park(call) && (is_exclusive || !vt_layer_must_block());
}

vt_blocking_call *vt_waiting_call(void)
{
    if (!vt_guards_are_active) {
        return NULL;
    }
    const vt_caller *caller = vt_caller_find(EG(active_fiber));
    vt_blocking_call *call = caller ? caller->call : NULL;
    if (!call || call->frame != EG(current_execute_data) || caller->waiter || vt_must_block || PG(in_error_log)) {
        return NULL;
    }
    if (call->manner == VT_MANNER_UNDECIDED) {
        bool is_interruptible =
            interrupter.ask && interrupter.fork_count == vt_fork_count && !(call->flags & VT_CALL_COMMAND);
        call->manner = may_park(call) ? VT_MANNER_PARKS : is_interruptible ? VT_MANNER_INTERRUPTIBLE : VT_MANNER_BLOCKS;
    }
    /* Since that was decided, the stock code may have thrown, or have started a collection. */
    bool is_stuck = call->manner == VT_MANNER_PARKS && !call->abort.exception && (EG(exception) || !vt_wait_can_park());
    return call->manner == VT_MANNER_BLOCKS || is_stuck ? NULL : call;
}

static void set_parked(vt_caller *caller, bool is_parked)
{
    for (vt_blocking_call *call = caller->call; call; call = call->outer) {
        if (call->kind->set_parked) {
            call->kind->set_parked(call, is_parked);
        }
    }
}

vt_wait_outcome vt_blocking_call_park(vt_blocking_call *call, vt_waiter *waiter)
{
    vt_caller *caller = call->caller;
    vt_builtin_state state;
    vt_local_handlers handlers;
    call->fork_count = vt_fork_count;
    caller->waiter = waiter;
    vt_turns_before_wait(caller);
    set_parked(caller, true);
    vt_builtin_state_leave(&state);
    vt_local_handlers_leave(&handlers, call->frame);
    vt_wait_outcome outcome = vt_wait_park(waiter, NULL);
    caller->waiter = NULL;
    vt_local_handlers_resume(&handlers);
    vt_builtin_state_resume(&state);
    vt_wait_end(waiter);
    vt_turns_after_wait(caller);
    set_parked(caller, false);
    return EG(exception) ? VT_WAIT_FAILED : outcome;
}

bool vt_socket_has_option(int fd, int name, int value)
{
    int actual;
    socklen_t size = sizeof(actual);
    return getsockopt(fd, SOL_SOCKET, name, &actual, &size) == 0 && actual == value;
}

void vt_blocking_call_sever(vt_blocking_call *call)
{
    /* A forked child shares the socket with its parent, which still wants the reply. */
    if (call->socket >= 0 && call->fork_count == vt_fork_count &&
        vt_socket_has_option(call->socket, SO_TYPE, SOCK_STREAM) &&
        vt_socket_has_option(call->socket, SO_ACCEPTCONN, 0)) {
        shutdown(call->socket, SHUT_RDWR);
    }
    call->socket = -1;
}

/* Cuts the call short with the pending exception, which is put aside until the stock code has failed. */
static void abort_call(vt_blocking_call *call)
{
    ZEND_ASSERT(EG(exception) && !call->abort.exception && "a call is cut short once, and for a reason");
    call->abort = vt_exception_stash();
    call->warning_levels = vt_warnings_mute();
}

/* The stock code must fail now, and must not find the late reply on a second try or in a later call. */
static int refuse(vt_blocking_call *call, const struct pollfd *fds, nfds_t count)
{
    bool is_ignored = ++call->refused_waits > MAX_REFUSED_WAITS;
    for (nfds_t i = 0; i < count; i++) {
        if (!(call->flags & VT_CALL_KEEPS_SOCKETS) ||
            (is_ignored && !vt_socket_has_option(fds[i].fd, SO_DOMAIN, AF_UNIX))) {
            call->socket = fds[i].fd;
            vt_blocking_call_sever(call);
        }
    }
    errno = ECANCELED;
    return -1;
}

static int block(vt_blocking_call *call, struct pollfd *fds, nfds_t count, uint64_t deadline)
{
    bool is_interruptible = call->manner == VT_MANNER_INTERRUPTIBLE;
    struct pollfd *all = safe_emalloc(count, sizeof(struct pollfd), sizeof(struct pollfd));
    for (nfds_t i = 0; i < count; i++) {
        all[i] = fds[i];
    }
    all[count] = (struct pollfd){.fd = is_interruptible ? interrupter.fd : -1, .events = POLLIN};
    int ready;
    do {
        struct timespec left = vt_timespec(vt_time_left(deadline));
        ready = ppoll(all, count + 1, deadline == VT_NEVER ? NULL : &left, NULL);
        eventfd_t ignored;
        if (ready > 0 && all[count].revents && eventfd_read(interrupter.fd, &ignored) == 0) {
            zend_object *exception = interrupter.ask();
            if (exception) {
                vt_throw(exception);
                abort_call(call);
            }
        }
    } while (ready == 1 && all[count].revents && !call->abort.exception);
    int error = errno;
    efree(all);
    errno = error;
    return MIN(ready, 1);
}

static int park(vt_blocking_call *call, struct pollfd *fds, nfds_t count, uint64_t deadline)
{
    int error = errno;
    vt_wait_outcome outcome = VT_WAIT_FAILED;
    vt_waiter *waiter = vt_wait_begin("blocking call", NULL);
    if (waiter) {
        call->socket = count == 1 && !(call->flags & VT_CALL_KEEPS_SOCKETS) ? fds->fd : -1;
        vt_wait_on_descriptors(waiter, fds, count, deadline);
        vt_wait_cancel_on(waiter, call->cancellation);
        outcome = vt_blocking_call_park(call, waiter);
        call->socket = -1;
    }
    if (outcome == VT_WAIT_FAILED) {
        abort_call(call);
    }
    errno = error;
    return outcome == VT_WAIT_WOKEN;
}

int vt_blocking_call_wait(vt_blocking_call *call, struct pollfd *fds, nfds_t count, uint64_t deadline)
{
    int ready = 0;
    call->waits++;
    call->fork_count = vt_fork_count;
    if (!call->abort.exception && call->manner == VT_MANNER_PARKS) {
        ready = park(call, fds, count, deadline);
    }
    if (!call->abort.exception && call->manner != VT_MANNER_PARKS) { /* Also if it was overtaken while parked. */
        ready = block(call, fds, count, deadline);
    }
    return call->abort.exception ? refuse(call, fds, count) : ready;
}

int vt_blocking_call_wait_for(vt_blocking_call *call, int fd, short events, uint64_t deadline)
{
    struct pollfd question = {.fd = fd, .events = events};
    int ready;
    do {
        ready = vt_blocking_call_wait(call, &question, fd >= 0, deadline);
    } while (ready < 0 && errno == EINTR);
    return ready;
}

bool vt_blocking_call_back_off(vt_blocking_call *call, uint64_t *pause)
{
    *pause = *pause ? MIN(2 * *pause, LONGEST_PAUSE) : FIRST_PAUSE;
    return vt_blocking_call_wait_for(call, -1, 0, vt_deadline(*pause)) == 0;
}
