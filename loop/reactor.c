#include "loop/reactor.h"

#include "loop/memory.h"

#include <errno.h>
#include <event2/event.h>
#include <fcntl.h>
#include <poll.h>
#include <pthread.h>
#include <string.h>
#include <sys/signalfd.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* Polling a descriptor costs about an eighth of what an event costs through epoll, and a twentieth of registering. */
#define QUIET_POLLS 16
#define PROMPT_ROUNDS 4
#define PROMPT_EVENTS 64

/* About what it costs to sleep and be woken. */
#define SPIN_TIME (VT_SECOND / 100000)
#define MAX_SPINS_SKIPPED 255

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
    (void)fd, (void)what;
    ((vt_reactor *)argument)->woken = true;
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
    vt_list_init(&reactor->polled);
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

/* The only place that changes these masks, so that the reactor's counts and list follow. */
static void set_masks(vt_io *io, unsigned wanted, unsigned registered)
{
    vt_reactor *reactor = io->reactor;
    reactor->watching += (size_t)(wanted != 0) - (size_t)(io->wanted != 0);
    reactor->registered += (size_t)((wanted & registered) != 0) - (size_t)((io->wanted & io->registered) != 0);
    if (!(wanted & ~registered)) {
        vt_list_remove(&io->polled_node);
    } else if (!vt_list_linked(&io->polled_node)) {
        vt_list_append(&reactor->polled, &io->polled_node);
    }
    if (registered != io->registered) {
        io->streak = 0;
    }
    io->wanted = (uint8_t)wanted;
    io->registered = (uint8_t)registered;
}

static void unregister(vt_io *io, unsigned mask)
{
    for (vt_direction direction = VT_READ; direction <= VT_WRITE; direction++) {
        if (io->registered & mask & VT_BIT(direction)) {
            event_del(&io->events[direction]);
            set_masks(io, io->wanted, io->registered & ~VT_BIT(direction));
        }
    }
}

/* An error is reported with no DIRECTIONS. */
static void report(vt_io *io, unsigned directions, int error)
{
    if (!io->ready && !io->error) {
        *io->reactor->ready_end = io;
        io->reactor->ready_end = &io->next_ready;
    }
    io->ready |= directions;
    if (error) {
        io->error = error;
        set_masks(io, 0, io->registered);
    }
}

static bool has_become_busy(vt_io *io)
{
    bool is_prompt = io->reactor->round - io->last_event <= PROMPT_ROUNDS;
    io->last_event = io->reactor->round;
    io->streak = is_prompt ? io->streak + 1 : 0;
    return io->streak >= PROMPT_EVENTS;
}

static void on_ready(evutil_socket_t fd, short what, void *argument)
{
    (void)fd;
    vt_io *io = argument;
    unsigned bit = VT_BIT(what & EV_READ ? VT_READ : VT_WRITE);
    if (io->wanted & bit) {
        report(io, bit, 0);
    }
    if (!(io->wanted & bit) || (bit == VT_BIT(VT_READ) && has_become_busy(io))) {
        unregister(io, bit);
    }
}

static void register_wanted(vt_io *io)
{
    for (vt_direction direction = VT_READ; direction <= VT_WRITE; direction++) {
        if (io->wanted & ~io->registered & VT_BIT(direction)) {
            short what = direction == VT_READ ? EV_READ : EV_WRITE;
            event_assign(&io->events[direction], io->reactor->base, io->fd, what | EV_PERSIST, on_ready, io);
            if (event_add(&io->events[direction], NULL) == 0) {
                set_masks(io, io->wanted, io->registered | VT_BIT(direction));
            } else {
                report(io, 0, errno ? errno : EIO);
            }
        }
    }
}

static vt_io *polled_io(vt_list *node)
{
    return VT_CONTAINER(node, vt_io, polled_node);
}

static nfds_t write_questions(vt_reactor *reactor)
{
    if (reactor->question_limit < reactor->watching) {
        reactor->question_limit = 2 * reactor->watching;
        reactor->questions = vt_reallocate(reactor->questions, reactor->question_limit, sizeof(struct pollfd));
    }
    nfds_t count = 0;
    VT_LIST_FOREACH (node, &reactor->polled) {
        const vt_io *io = polled_io(node);
        int events = (io->wanted & VT_BIT(VT_READ) ? POLLIN : 0) | (io->wanted & VT_BIT(VT_WRITE) ? POLLOUT : 0);
        reactor->questions[count++] = (struct pollfd){.fd = io->fd, .events = (short)events};
    }
    return count;
}

/* As libevent reads epoll's: an error or a hang-up concerns both directions. */
static unsigned directions_in(short answer)
{
    return (answer & (POLLIN | POLLERR | POLLHUP) ? VT_BIT(VT_READ) : 0) |
           (answer & (POLLOUT | POLLERR | POLLHUP) ? VT_BIT(VT_WRITE) : 0);
}

/* Registers those that have become quiet, and all of them if nothing is ready and the loop WOULD_SLEEP. */
static void ask_polled(vt_reactor *reactor, bool would_sleep)
{
    nfds_t count = write_questions(reactor);
    int answered = poll(reactor->questions, count, 0);
    bool registers_all = answered < 0 || (answered == 0 && would_sleep);
    vt_list *node = reactor->polled.next;
    for (const struct pollfd *answer = reactor->questions; answer < reactor->questions + count; answer++) {
        vt_io *io = polled_io(node);
        node = node->next;
        if (answer->revents) {
            io->streak = 0;
            report(io, directions_in(answer->revents) & io->wanted, answer->revents & POLLNVAL ? EBADF : 0);
        } else if (registers_all || ++io->streak >= QUIET_POLLS) {
            register_wanted(io);
        }
    }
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

    io->fd = fd;
    io->reactor = reactor;
    io->next_with_fd = reactor->by_fd[fd];
    reactor->by_fd[fd] = io;
    vt_list_init(&io->polled_node);
}

int vt_io_watch(vt_reactor *reactor, vt_io *io, int fd, unsigned wanted)
{
    if (io->error) {
        int error = io->error;
        io->error = 0;
        return error;
    }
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
    set_masks(io, wanted, io->registered);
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
    set_masks(io, 0, 0);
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

static bool has_news(const vt_reactor *reactor)
{
    return reactor->ready_end != &reactor->ready || reactor->woken;
}

/* Returns whether there is news. If there is none and the loop WOULD_SLEEP, libevent is left for the sleep to ask. */
static bool look(vt_reactor *reactor, bool would_sleep)
{
    if (!vt_list_empty(&reactor->polled)) {
        ask_polled(reactor, would_sleep);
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
    if (reactor->spins_to_skip || !reactor->watching) {
        reactor->spins_to_skip -= reactor->spins_to_skip > 0;
        return false;
    }
    if (look(reactor, false)) {
        return true;
    }
    uint64_t end = vt_deadline(SPIN_TIME);
    while (!look(reactor, false) && vt_now() < (end < deadline ? end : deadline)) {
    }
    reactor->spin_penalty =
        has_news(reactor) ? reactor->spin_penalty / 2 : (2 * reactor->spin_penalty + 1) & MAX_SPINS_SKIPPED;
    reactor->spins_to_skip = has_news(reactor) ? 0 : reactor->spin_penalty;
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
    if (!prepare(reactor) || !deadline) {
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
    close_own(&reactor->alarm);
    close_own(&reactor->interruption);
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
