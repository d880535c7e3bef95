#include "loop/signals.h"

#include "loop/fork.h"
#include "loop/memory.h"

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdatomic.h>
#include <sys/eventfd.h>
#include <unistd.h>

#define CAPACITY 1024 /* Later signals are dropped while so many wait, as the kernel merges pending ones. */

/* Reused but never freed, nor its descriptor closed: a handler on another thread may be using both. */
struct vt_mailbox {
    vt_mailbox *next;
    bool in_use;
    atomic_int fd;
    vt_signal_installer install;
    void (*notify)(void *argument);
    void *argument;
    atomic_bool wanted[NSIG];
    atomic_uint written, taken;
    atomic_uchar signals[CAPACITY]; /* 0 until the handler that claimed the slot has filled it. */
};

static vt_mailbox *_Atomic mailboxes;
static unsigned listeners[NSIG];
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void deliver(vt_mailbox *mailbox, int signal)
{
    unsigned slot = atomic_load(&mailbox->written);
    do {
        if (slot - atomic_load(&mailbox->taken) >= CAPACITY) {
            return;
        }
    } while (!atomic_compare_exchange_weak(&mailbox->written, &slot, slot + 1));
    atomic_store(&mailbox->signals[slot % CAPACITY], (unsigned char)signal);
    if (mailbox->fd >= 0) {
        eventfd_write(mailbox->fd, 1);
    }
    if (mailbox->notify) {
        mailbox->notify(mailbox->argument);
    }
}

static void dispatch(int signal)
{
    int saved_errno = errno;
    for (vt_mailbox *mailbox = mailboxes; mailbox; mailbox = mailbox->next) {
        if (mailbox->wanted[signal]) {
            deliver(mailbox, signal);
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
    for (vt_mailbox *mailbox = mailboxes; mailbox; mailbox = mailbox->next) {
        int own = mailbox->fd >= 0 ? open_eventfd() : -1;
        if (own >= 0) {
            dup3(own, mailbox->fd, O_CLOEXEC);
            close(own);
        }
    }
}

static vt_mailbox *claim(void)
{
    vt_mailbox *mailbox = mailboxes;
    while (mailbox && mailbox->in_use) {
        mailbox = mailbox->next;
    }
    if (!mailbox) {
        vt_on_fork(after_fork);
        mailbox = vt_reallocate(NULL, 1, sizeof(vt_mailbox));
        *mailbox = (vt_mailbox){.next = mailboxes, .fd = -1};
        mailboxes = mailbox;
    }
    mailbox->in_use = true;
    return mailbox;
}

vt_mailbox *vt_mailbox_open(vt_signal_installer install)
{
    pthread_mutex_lock(&lock);
    vt_mailbox *mailbox = claim();
    pthread_mutex_unlock(&lock);
    mailbox->install = install;
    mailbox->notify = NULL;
    while (vt_mailbox_take(mailbox)) {
    }
    return mailbox;
}

void vt_mailbox_close(vt_mailbox *mailbox)
{
    for (int signal = 1; signal < NSIG; signal++) {
        vt_mailbox_want(mailbox, signal, false);
    }
    pthread_mutex_lock(&lock);
    mailbox->in_use = false;
    pthread_mutex_unlock(&lock);
}

int vt_mailbox_fd(vt_mailbox *mailbox)
{
    if (mailbox->fd < 0) {
        mailbox->fd = open_eventfd();
    }
    return mailbox->fd;
}

void vt_mailbox_notify(vt_mailbox *mailbox, void (*notify)(void *), void *argument)
{
    mailbox->argument = argument;
    mailbox->notify = notify;
}

void vt_mailbox_want(vt_mailbox *mailbox, int signal, bool wanted)
{
    if (atomic_exchange(&mailbox->wanted[signal], wanted) == wanted) {
        return;
    }
    pthread_mutex_lock(&lock);
    if (wanted) {
        listeners[signal]++;
        mailbox->install(signal, dispatch);
    } else if (--listeners[signal] == 0) {
        mailbox->install(signal, SIG_DFL);
    }
    pthread_mutex_unlock(&lock);
}

int vt_mailbox_take(vt_mailbox *mailbox)
{
    atomic_uchar *slot = &mailbox->signals[atomic_load(&mailbox->taken) % CAPACITY];
    int signal = atomic_load(slot);
    if (signal) {
        atomic_store(slot, 0);
        atomic_fetch_add(&mailbox->taken, 1);
    }
    return signal;
}
