#include "loop/signals.h"

#include "loop/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define CAPACITY 1024 /* Later signals are dropped while so many wait, as the kernel merges pending ones. */

/* Reused but never freed, nor its descriptor closed: a handler on another thread may be using both. */
struct vt_inbox {
    vt_inbox *next;
    bool in_use;
    atomic_int fd;
    vt_signal_installer install;
    void (*notify)(void *argument);
    void *argument;
    atomic_bool wanted[NSIG];
    atomic_uint written, taken;
    atomic_uchar signals[CAPACITY]; /* 0 until the handler that claimed the slot has filled it. */
};

static vt_inbox *_Atomic inboxes;
static unsigned listeners[NSIG];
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
    if (inbox->fd >= 0) {
        eventfd_write(inbox->fd, 1);
    }
    if (inbox->notify) {
        inbox->notify(inbox->argument);
    }
}

static void dispatch(int signal)
{
    int saved_errno = errno;
    for (vt_inbox *inbox = inboxes; inbox; inbox = inbox->next) {
        if (inbox->wanted[signal]) {
            deliver(inbox, signal);
        }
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
    for (vt_inbox *inbox = inboxes; inbox; inbox = inbox->next) {
        int own = inbox->fd >= 0 ? open_eventfd() : -1;
        if (own >= 0) {
            dup3(own, inbox->fd, O_CLOEXEC);
            close(own);
        }
    }
}

static vt_inbox *claim(void)
{
    vt_inbox *inbox = inboxes;
    while (inbox && inbox->in_use) {
        inbox = inbox->next;
    }
    if (!inbox) {
        if (!inboxes) {
            pthread_atfork(NULL, NULL, after_fork);
        }
        inbox = vt_reallocate(NULL, 1, sizeof(vt_inbox));
        *inbox = (vt_inbox){.next = inboxes, .fd = -1};
        inboxes = inbox;
    }
    inbox->in_use = true;
    return inbox;
}

vt_inbox *vt_inbox_open(vt_signal_installer install)
{
    pthread_mutex_lock(&lock);
    vt_inbox *inbox = claim();
    pthread_mutex_unlock(&lock);
    inbox->install = install;
    inbox->notify = NULL;
    while (vt_inbox_take(inbox)) {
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

int vt_inbox_fd(vt_inbox *inbox)
{
    if (inbox->fd < 0) {
        inbox->fd = open_eventfd();
    }
    return inbox->fd;
}

void vt_inbox_notify(vt_inbox *inbox, void (*notify)(void *), void *argument)
{
    inbox->argument = argument;
    inbox->notify = notify;
}

void vt_inbox_want(vt_inbox *inbox, int signal, bool wanted)
{
    if (atomic_exchange(&inbox->wanted[signal], wanted) == wanted) {
        return;
    }
    pthread_mutex_lock(&lock);
    if (wanted) {
        listeners[signal]++;
        inbox->install(signal, dispatch);
    } else if (--listeners[signal] == 0) {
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
