/* Readiness of descriptors. One is asked with poll() while it is new or busy, and registered with libevent once it is
 * quiet or the loop must sleep. Registering makes each event dearer, and a tick without one free. */
#include "loop/reactor_parts.h"

#include "loop/memory.h"

#include <errno.h>
#include <poll.h>
#include <string.h>

/* Polling a descriptor costs about an eighth of what an event costs through epoll, and a fortieth of registering. */
#define QUIET_POLLS 16
#define PROMPT_ROUNDS 4
#define PROMPT_EVENTS 64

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

void vt_io_ask_polled(vt_reactor *reactor, bool would_sleep)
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
    if (!vt_base_prepare(reactor)) {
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
    vt_base_leave_parent(io->reactor);
    unregister(io, ~0U);
    set_masks(io, 0, 0);
    vt_io **link = &io->reactor->by_fd[io->fd];
    while (*link != io) {
        link = &(*link)->next_with_fd;
    }
    *link = io->next_with_fd;
    io->reactor = NULL;
}
