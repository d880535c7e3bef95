/* Waiting for a descriptor, a deadline or a wake-up. */
#include "loop/reactor_parts.h"

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>

/* About what it costs to sleep and be woken. */
#define SPIN_TIME (VT_SECOND / 100000)

static void on_wake(evutil_socket_t fd, short what, void *argument)
{
    (void)fd, (void)what;
    ((vt_reactor *)argument)->woken = true;
}

int vt_reactor_wake_on(vt_reactor *reactor, int fd)
{
    vt_base_leave_parent(reactor);
    if (reactor->waker) {
        event_free(reactor->waker);
        reactor->waker = NULL;
    }
    if (fd >= 0 && !(vt_base_prepare(reactor) && (reactor->waker = vt_base_listen(reactor, fd, on_wake)))) {
        return errno ? errno : ENOMEM;
    }
    return 0;
}

/* An alarm that is set too early stays: one spare wake-up is cheaper than moving it whenever a timeout is reset. */
static void set_alarm(vt_reactor *reactor, uint64_t deadline)
{
    if (deadline < reactor->alarm_deadline) {
        reactor->alarm_deadline = deadline;
        struct itimerspec setting = {.it_value = vt_timespec(deadline)};
        timerfd_settime(event_get_fd(reactor->alarm), TFD_TIMER_ABSTIME, &setting, NULL);
    }
}

/* libevent goes back to sleep after EINTR. So signals are held back meanwhile, and a signalfd reports them. */
static void sleep_interruptibly(vt_reactor *reactor)
{
    sigset_t all, blocked, deliverable;
    sigfillset(&all);
    memset(&blocked, 0, sizeof(blocked));
    pthread_sigmask(SIG_BLOCK, &all, &blocked);

    if (!reactor->interruption || memcmp(&blocked, &reactor->interrupting, sizeof(blocked)) != 0) {
        reactor->interrupting = blocked;
        deliverable = all;
        for (int signal = 1; signal < NSIG; signal++) {
            if (sigismember(&blocked, signal) == 1) {
                sigdelset(&deliverable, signal);
            }
        }
        vt_base_close_own(&reactor->interruption);
        vt_base_open_own(reactor, &reactor->interruption, signalfd(-1, &deliverable, SFD_CLOEXEC | SFD_NONBLOCK),
                         on_wake);
    }

    if (reactor->interruption) {
        event_base_loop(reactor->base, EVLOOP_ONCE);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    if (!reactor->interruption) {
        event_base_loop(reactor->base, EVLOOP_ONCE);
    }
}

static bool has_news(const vt_reactor *reactor)
{
    return reactor->ready_end != &reactor->ready || reactor->woken;
}

/* Returns whether there is news. If there is none and the loop WOULD_SLEEP, libevent is left for the sleep to ask. */
static bool look(vt_reactor *reactor, bool would_sleep)
{
    if (!vt_list_empty(&reactor->polled)) {
        vt_io_ask_polled(reactor, would_sleep);
    }
    if (reactor->registered && (!would_sleep || has_news(reactor))) {
        event_base_loop(reactor->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
    }
    return has_news(reactor);
}

/* A process on another core may answer sooner than we could sleep and wake. This waits for it awake, and does so ever
 * more rarely while that fails. Returns whether there is news. */
static bool spin(vt_reactor *reactor, uint64_t deadline)
{
    if (!vt_backoff_allows(&reactor->backoff) || !reactor->watching) {
        return false;
    }
    if (look(reactor, false)) {
        return true;
    }
    uint64_t end = vt_deadline(SPIN_TIME);
    while (!look(reactor, false) && vt_now() < (end < deadline ? end : deadline)) {
    }
    has_news(reactor) ? vt_backoff_succeeded(&reactor->backoff) : vt_backoff_failed(&reactor->backoff);
    return has_news(reactor);
}

vt_io *vt_reactor_poll(vt_reactor *reactor, uint64_t deadline, bool interruptible)
{
    if (!reactor->watching && !(deadline && reactor->waker)) {
        if (deadline) {
            struct timespec until = vt_timespec(deadline);
            clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &until, NULL);
        }
        return NULL;
    }

    reactor->round++;
    reactor->ready_end = &reactor->ready;
    reactor->woken = false;
    if (!vt_base_prepare(reactor) || !deadline) {
        look(reactor, false);
    } else if ((interruptible || !spin(reactor, deadline)) && !look(reactor, true)) {
        set_alarm(reactor, deadline);
        if (interruptible) {
            sleep_interruptibly(reactor);
        } else {
            event_base_loop(reactor->base, EVLOOP_ONCE);
        }
    }
    *reactor->ready_end = NULL;
    return reactor->ready;
}

void vt_reactor_free(vt_reactor *reactor)
{
    vt_reactor_wake_on(reactor, -1);
    vt_base_close_own(&reactor->alarm);
    vt_base_close_own(&reactor->interruption);
    if (reactor->base) {
        event_base_free(reactor->base);
    }
    free(reactor->by_fd);
    free(reactor->questions);
    *reactor = (vt_reactor){0};
}

const char *vt_reactor_backend(void)
{
    return event_get_supported_methods()[0];
}
