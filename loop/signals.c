#include "loop/signals.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdint.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define MAX_INBOXES 64
#define CAPACITY 1024 /* Later signals are dropped while so many wait, as the kernel merges pending ones. */

/* Never freed, nor its descriptor closed: a handler on another thread may be using both. */
struct vt_inbox {
    bool in_use, has_fd;
    int fd;
    vt_signal_installer install;
    void (*notify)(void *argument);
    void *argument;
    atomic_uint written, taken;
    atomic_uchar signals[CAPACITY]; /* 0 until the handler that claimed the slot has filled it. */
};

static vt_inbox inboxes[MAX_INBOXES];
static _Atomic uint64_t listeners[NSIG]; /* One bit for each inbox. */
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void deliver(vt_inbox *inbox, int signal)
{
    unsigned slot = atomic_load(&inbox->written);
    do {
        if (slot - atomic_load(&inbox->taken) >= CAPACITY) {
            return;
        }
    } while (!atomic_compare_exchange_weak(&inbox->written, &slot, slot + 1));
    atomic_store(&inbox->signals[slot % CAPACITY], (unsigned char)signal);
    eventfd_write(inbox->fd, 1);
    if (inbox->notify) {
        inbox->notify(inbox->argument);
    }
}

static void dispatch(int signal)
{
    int saved_errno = errno;
    for (uint64_t rest = atomic_load(&listeners[signal]); rest; rest &= rest - 1) {
        deliver(&inboxes[__builtin_ctzll(rest)], signal);
    }
    errno = saved_errno;
}

static int open_eventfd(void)
{
    return eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
}

/* Keeps a child's signals from waking its parent. */
static void after_fork(void)
{
    pthread_mutex_init(&lock, NULL);
    for (vt_inbox *inbox = inboxes; inbox < inboxes + MAX_INBOXES && inbox->has_fd; inbox++) {
        int own = open_eventfd();
        if (own >= 0) {
            dup3(own, inbox->fd, O_CLOEXEC);
            close(own);
        }
    }
}

static vt_inbox *claim(void)
{
    vt_inbox *inbox = inboxes;
    while (inbox->in_use) {
        if (++inbox == inboxes + MAX_INBOXES) {
            errno = ENOSPC;
            return NULL;
        }
    }
    if (!inbox->has_fd) {
        inbox->fd = open_eventfd();
        if (inbox->fd < 0) {
            return NULL;
        }
        inbox->has_fd = true;
        if (inbox == inboxes) {
            pthread_atfork(NULL, NULL, after_fork);
        }
    }
    inbox->in_use = true;
    return inbox;
}

vt_inbox *vt_inbox_open(vt_signal_installer install)
{
    pthread_mutex_lock(&lock);
    vt_inbox *inbox = claim();
    pthread_mutex_unlock(&lock);
    if (inbox) {
        inbox->install = install;
        inbox->notify = NULL;
        while (vt_inbox_take(inbox)) {
        }
    }
    return inbox;
}

void vt_inbox_close(vt_inbox *inbox)
{
    for (int signal = 1; signal < NSIG; signal++) {
        vt_inbox_want(inbox, signal, false);
    }
    pthread_mutex_lock(&lock);
    inbox->in_use = false;
    pthread_mutex_unlock(&lock);
}

int vt_inbox_fd(const vt_inbox *inbox)
{
    return inbox->fd;
}

void vt_inbox_notify(vt_inbox *inbox, void (*notify)(void *), void *argument)
{
    inbox->argument = argument;
    inbox->notify = notify;
}

void vt_inbox_want(vt_inbox *inbox, int signal, bool wanted)
{
    uint64_t bit = UINT64_C(1) << (inbox - inboxes);
    pthread_mutex_lock(&lock);
    if (wanted) {
        atomic_fetch_or(&listeners[signal], bit);
        inbox->install(signal, dispatch);
    } else if (atomic_fetch_and(&listeners[signal], ~bit) == bit) {
        inbox->install(signal, SIG_DFL);
    }
    pthread_mutex_unlock(&lock);
}

int vt_inbox_take(vt_inbox *inbox)
{
    atomic_uchar *slot = &inbox->signals[atomic_load(&inbox->taken) % CAPACITY];
    int signal = atomic_load(slot);
    if (signal) {
        atomic_store(slot, 0);
        atomic_fetch_add(&inbox->taken, 1);
    }
    return signal;
}
