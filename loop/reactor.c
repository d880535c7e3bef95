#include "loop/reactor.h"

#include "loop/memory.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <pthread.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

static unsigned forks;

static void count_fork(void)
{
    forks++;
}

/* Failures are reported through return values. libevent would print the expected ones too. */
static void discard_log(int severity, const char *message)
{
    (void)severity, (void)message;
}

static void prepare_process(void)
{
    pthread_atfork(NULL, NULL, count_fork);
    event_set_log_callback(discard_log);
}

static int open_alarm(void)
{
    return timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
}

static void on_wake(evutil_socket_t fd, short what, void *argument)
{
    (void)fd, (void)what, (void)argument;
}

static void on_alarm(evutil_socket_t fd, short what, void *argument)
{
    (void)fd, (void)what;
    ((vt_reactor *)argument)->alarm_deadline = VT_NEVER;
}

/* Edge-triggered, so that the descriptor never needs reading. */
static struct event *listen_to(vt_reactor *reactor, int fd, event_callback_fn callback)
{
    struct event *event = event_new(reactor->base, fd, EV_READ | EV_PERSIST | EV_ET, callback, reactor);
    if (event && event_add(event, NULL) != 0) {
        event_free(event);
        return NULL;
    }
    return event;
}

static void close_own(struct event **event)
{
    if (*event) {
        int fd = event_get_fd(*event);
        event_free(*event);
        close(fd);
        *event = NULL;
    }
}

static void open_own(vt_reactor *reactor, struct event **event, int fd, event_callback_fn callback)
{
    if (fd >= 0 && !(*event = listen_to(reactor, fd, callback))) {
        close(fd);
    }
}

/* libevent ends the process if it cannot open the three descriptors that a base needs. We need a fourth. */
static bool has_spare_descriptors(void)
{
    int spare[4];
    size_t opened = 0;
    while (opened < 4 && (spare[opened] = open_alarm()) >= 0) {
        opened++;
    }
    for (size_t i = 0; i < opened; i++) {
        close(spare[i]);
    }
    return opened == 4;
}

static bool open_base(vt_reactor *reactor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_process);

    struct event_config *config = has_spare_descriptors() ? event_config_new() : NULL;
    if (!config) {
        return false;
    }
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV | EVENT_BASE_FLAG_NO_CACHE_TIME);
    event_config_require_features(config, EV_FEATURE_ET);
    reactor->base = event_base_new_with_config(config);
    event_config_free(config);
    reactor->forks = forks;
    return reactor->base != NULL;
}

/* A forked child shares its parent's epoll set, timerfd and signalfd, and must touch none of them. */
static void leave_parent(vt_reactor *reactor)
{
    if (reactor->base && reactor->forks != forks) {
        reactor->forks = forks;
        event_reinit(reactor->base);
        close_own(&reactor->alarm);
        close_own(&reactor->interruption);
    }
}

static bool prepare(vt_reactor *reactor)
{
    leave_parent(reactor);
    if (!reactor->alarm && (reactor->base || open_base(reactor))) {
        reactor->alarm_deadline = VT_NEVER;
        open_own(reactor, &reactor->alarm, open_alarm(), on_alarm);
    }
    return reactor->alarm != NULL;
}

static void unregister(vt_io *io, unsigned mask)
{
    for (vt_direction direction = VT_READ; direction <= VT_WRITE; direction++) {
        if (io->registered & mask & VT_BIT(direction)) {
            event_del(&io->events[direction]);
        }
    }
    io->registered &= ~mask;
}

static int register_wanted(vt_io *io)
{
    for (vt_direction direction = VT_READ; direction <= VT_WRITE; direction++) {
        if (io->wanted & ~io->registered & VT_BIT(direction)) {
            if (event_add(&io->events[direction], NULL) != 0) {
                return errno ? errno : EIO;
            }
            io->registered |= VT_BIT(direction);
        }
    }
    return 0;
}

static void on_ready(evutil_socket_t fd, short what, void *argument)
{
    (void)fd;
    vt_io *io = argument;
    unsigned bit = VT_BIT(what & EV_READ ? VT_READ : VT_WRITE);
    if (!(io->wanted & bit)) {
        unregister(io, bit);
        return;
    }
    if (!io->ready) {
        *io->reactor->ready_end = io;
        io->reactor->ready_end = &io->next_ready;
    }
    io->ready |= bit;
}

static void adopt(vt_reactor *reactor, vt_io *io, int fd)
{
    if ((size_t)fd >= reactor->fd_limit) {
        size_t limit = 2 * (size_t)fd + 16;
        reactor->by_fd = vt_reallocate(reactor->by_fd, limit, sizeof(vt_io *));
        memset(reactor->by_fd + reactor->fd_limit, 0, (limit - reactor->fd_limit) * sizeof(vt_io *));
        reactor->fd_limit = limit;
    }

    /* A library may have closed this number behind another watcher's back. libevent would believe it still registered,
     * so register it afresh. */
    for (vt_io *other = reactor->by_fd[fd]; other; other = other->next_with_fd) {
        unregister(other, ~0U);
    }
    for (vt_io *other = reactor->by_fd[fd]; other; other = other->next_with_fd) {
        register_wanted(other);
    }

    io->fd = fd;
    io->reactor = reactor;
    io->next_with_fd = reactor->by_fd[fd];
    reactor->by_fd[fd] = io;
    event_assign(&io->events[VT_READ], reactor->base, fd, EV_READ | EV_PERSIST, on_ready, io);
    event_assign(&io->events[VT_WRITE], reactor->base, fd, EV_WRITE | EV_PERSIST, on_ready, io);
}

static void set_wanted(vt_io *io, unsigned wanted)
{
    io->reactor->watching += (size_t)(wanted != 0) - (size_t)(io->wanted != 0);
    io->wanted = (uint8_t)wanted;
}

int vt_io_watch(vt_reactor *reactor, vt_io *io, int fd, unsigned wanted)
{
    if (io->reactor && io->fd == fd && io->wanted == wanted) {
        return 0;
    }
    if (!prepare(reactor)) {
        return errno ? errno : ENOMEM;
    }
    if (!io->reactor || io->fd != fd) {
        vt_io_forget(io);
        adopt(reactor, io, fd);
    }
    set_wanted(io, wanted);
    int error = register_wanted(io);
    if (error) {
        vt_io_forget(io);
        return error;
    }
    /* A descriptor is writable nearly always, so leaving that registered would only cost a wake-up. */
    unregister(io, ~wanted & VT_BIT(VT_WRITE));
    return 0;
}

void vt_io_forget(vt_io *io)
{
    if (!io->reactor) {
        return;
    }
    leave_parent(io->reactor);
    unregister(io, ~0U);
    set_wanted(io, 0);
    vt_io **link = &io->reactor->by_fd[io->fd];
    while (*link != io) {
        link = &(*link)->next_with_fd;
    }
    *link = io->next_with_fd;
    io->reactor = NULL;
}

int vt_reactor_wake_on(vt_reactor *reactor, int fd)
{
    leave_parent(reactor);
    if (reactor->waker) {
        event_free(reactor->waker);
        reactor->waker = NULL;
    }
    if (fd >= 0 && !(prepare(reactor) && (reactor->waker = listen_to(reactor, fd, on_wake)))) {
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
        close_own(&reactor->interruption);
        open_own(reactor, &reactor->interruption, signalfd(-1, &deliverable, SFD_CLOEXEC | SFD_NONBLOCK), on_wake);
    }

    if (reactor->interruption) {
        event_base_loop(reactor->base, EVLOOP_ONCE);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, NULL);
    if (!reactor->interruption) {
        event_base_loop(reactor->base, EVLOOP_ONCE);
    }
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

    reactor->ready_end = &reactor->ready;
    if (!prepare(reactor) || !deadline) {
        event_base_loop(reactor->base, EVLOOP_ONCE | EVLOOP_NONBLOCK);
    } else {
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
    close_own(&reactor->alarm);
    close_own(&reactor->interruption);
    if (reactor->base) {
        event_base_free(reactor->base);
    }
    free(reactor->by_fd);
    *reactor = (vt_reactor){0};
}

const char *vt_reactor_backend(void)
{
    return event_get_supported_methods()[0];
}
