/* voltaic.dump_signal. The handler only asks for an interrupt, and wakes the loop so that it serves one. */
#include "ext/engine/fibers.h"
#include "ext/engine/signal_table.h"
#include "ext/inspect/inspect.h"
#include "ext/revolt/watchers.h"

#include <poll.h>
#include <stdatomic.h>
#include <sys/eventfd.h>

#define WRITE_PATIENCE_MS 1000

typedef struct {
    vt_mailbox *mailbox; /* NULL when off. */
    zend_atomic_bool *interrupt;
    atomic_int wake_fd; /* The signal eventfd of the last driver to sleep, or -1. It is never closed. */
} listener;

ZEND_TLS listener own;

static void on_signal(void *argument)
{
    listener *self = argument;
    zend_atomic_bool_store(self->interrupt, true);
    if (self->wake_fd >= 0) {
        eventfd_write(self->wake_fd, 1);
    }
}

static void ignore(ZEND_ATTRIBUTE_UNUSED int signal)
{
}

/* Asking for a dump must not kill a process that is shutting down, or is between requests. */
static void install(int signal, void (*handler)(int))
{
    vt_signal_install(signal, handler == SIG_DFL && vt_script_has_ended() ? ignore : handler);
}

void vt_dump_signal_configure(int signal)
{
    if (own.mailbox) {
        vt_mailbox_close(own.mailbox);
    }
    own = (listener){.interrupt = &EG(vm_interrupt), .wake_fd = -1};
    if (signal) {
        own.mailbox = vt_mailbox_open(install);
        vt_mailbox_notify(own.mailbox, on_signal, &own);
        vt_mailbox_want(own.mailbox, signal, true);
    }
}

void vt_dump_signal_before_sleep(vt_driver *driver)
{
    if (!own.mailbox) {
        return;
    }
    own.wake_fd = vt_signals_wake_fd(driver);
    if (own.wake_fd < 0) {
        return; /* Out of descriptors: a dump waits until something else wakes the loop. */
    }
    if (zend_atomic_bool_load(own.interrupt)) {
        eventfd_write(own.wake_fd, 1);
    }
}

/* Programs on an event loop often make standard error non-blocking. */
static void write_to_stderr(const char *text, size_t length)
{
    struct pollfd output = {.fd = STDERR_FILENO, .events = POLLOUT};
    while (length) {
        ssize_t written = write(output.fd, text, length);
        if (written > 0) {
            text += written;
            length -= (size_t)written;
        } else if (errno != EINTR && (errno != EAGAIN || poll(&output, 1, WRITE_PATIENCE_MS) == 0)) {
            return;
        }
    }
}

void vt_dump_signal_interrupt(void)
{
    bool is_wanted = false;
    while (own.mailbox && vt_mailbox_take(own.mailbox)) {
        is_wanted = true;
    }
    if (is_wanted) {
        zend_string *dump = vt_dump_at_interrupt();
        write_to_stderr(ZSTR_VAL(dump), ZSTR_LEN(dump));
        zend_string_release(dump);
    }
}
