/* Readiness of descriptors, and sleeping until a deadline. It opens descriptors only once it has some to watch, and
 * gives a forked child its own. */
#ifndef VOLTAIC_LOOP_REACTOR_H
#define VOLTAIC_LOOP_REACTOR_H

#include "loop/backoff.h"
#include "loop/clock.h"
#include "loop/list.h"

#include <event2/event_struct.h>
#include <signal.h>
#include <stdbool.h>

typedef enum {
    VT_READ,
    VT_WRITE,
} vt_direction;

#define VT_BIT(direction) (1U << (direction))

/* All zeros watches nothing. The masks are of VT_BIT()s. */
typedef struct vt_io {
    int fd;
    uint8_t wanted;
    uint8_t registered;  /* May still include reading after it is no longer wanted. */
    uint8_t ready;       /* Whoever reads it resets it. */
    uint8_t streak;      /* Of polls that found nothing or, once reading is registered, of prompt events. */
    unsigned last_event; /* The round in which libevent last found it readable. */
    bool is_raw;         /* For its owner: what kind of struct it is part of. */
    int error;           /* For the next vt_io_watch() to return. */
    vt_list polled_node;
    struct vt_io *next_ready, *next_with_fd;
    struct vt_reactor *reactor; /* NULL unless it has a descriptor. */
    struct event events[2];
} vt_io;

/* All zeros is a new reactor. */
typedef struct vt_reactor {
    struct event_base *base;
    unsigned forks;    /* The process that `base` belongs to. */
    unsigned round;    /* Counts the calls of vt_reactor_poll(). */
    size_t watching;   /* How many of its vt_io want something. */
    size_t registered; /* How many want something that is registered. */
    vt_list polled;    /* Those that want something that is not. */
    struct pollfd *questions;
    size_t question_limit;
    vt_io *ready, **ready_end;
    vt_io **by_fd;
    size_t fd_limit;
    struct event *alarm; /* On a timerfd: libevent's precise timers cost a system call in every tick. */
    uint64_t alarm_deadline;
    vt_backoff backoff;
    bool woken; /* By the waker or a signal, in this round. */
    struct event *waker;
    struct event *interruption; /* On a signalfd. */
    sigset_t interrupting;
} vt_reactor;

/* Sets what IO wants to hear about FD. Returns 0 or an errno. Files are always ready. Ceasing to read and then
 * reading again costs no system call. */
int vt_io_watch(vt_reactor *reactor, vt_io *io, int fd, unsigned wanted);

/* Must come before the descriptor is closed: a duplicate elsewhere would keep it in the epoll set for good. */
void vt_io_forget(vt_io *io);

/* Makes each write to an eventfd end a sleep; -1 undoes it. Returns 0 or an errno. */
int vt_reactor_wake_on(vt_reactor *reactor, int fd);

/* Returns the list of those that are ready or have an error, after sleeping until there is one, or until DEADLINE (0:
 * no sleep). It may return early, and does if it is INTERRUPTIBLE and a signal is handled. */
vt_io *vt_reactor_poll(vt_reactor *reactor, uint64_t deadline, bool interruptible);

/* Every vt_io must have been forgotten. */
void vt_reactor_free(vt_reactor *reactor);

/* Such as "epoll". */
const char *vt_reactor_backend(void);

#endif
