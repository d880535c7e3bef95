/* Signal watchers, and living beside pcntl_signal()'s handlers. */
#include "ext/revolt/watchers.h"

#include "ext/engine/hooks.h"
#include "ext/engine/signal_table.h"
#include "ext/revolt/errors.h"
#include "ext/revolt/revolt.h"

#include <pthread.h>
#include <stdatomic.h>

static zif_handler next_pcntl_signal;
static zend_function *pcntl_dispatch;
static atomic_bool pcntl_in_use;

static ZEND_NAMED_FUNCTION(pcntl_signal_hook)
{
    pcntl_in_use = true;
    next_pcntl_signal(execute_data, return_value);
}

static void find_pcntl(void)
{
    pcntl_dispatch = zend_hash_str_find_ptr(CG(function_table), ZEND_STRL("pcntl_signal_dispatch"));
    next_pcntl_signal = vt_function_hook(CG(function_table), "pcntl_signal", pcntl_signal_hook);
    vt_signal_table_startup();
}

/* By the first request, every extension has been loaded. */
void vt_signals_activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, find_pcntl);
}

bool vt_signals_interrupt(void)
{
#ifdef ZEND_MAX_EXECUTION_TIMERS
    if (EG(timeout_seconds)) {
        return true; /* Here max_execution_time counts time asleep too. */
    }
#endif
    return pcntl_in_use;
}

static bool refuse(zend_long signal, const char *reason)
{
    zend_throw_exception_ex(vt_unsupported_feature_class, 0,
                            "Failed to register signal handler for signal " ZEND_LONG_FMT ": %s", signal, reason);
    return false;
}

static vt_mailbox *mailbox_of(vt_driver *driver)
{
    if (!driver->mailbox) {
        driver->mailbox = vt_mailbox_open(vt_signal_install);
    }
    return driver->mailbox;
}

bool vt_signal_prepare(vt_driver *driver, zend_long signal)
{
    if (signal < 1 || signal >= NSIG) {
        zend_value_error("Invalid signal " ZEND_LONG_FMT ": it must be between 1 and %d", signal, NSIG - 1);
        return false;
    }
    bool belongs_to_libc = signal > SIGSYS && signal < SIGRTMIN;
    if (signal == SIGKILL || signal == SIGSTOP || belongs_to_libc) {
        return refuse(signal, "it cannot be caught");
    }
    mailbox_of(driver);
    return true;
}

int vt_signals_wake_fd(vt_driver *driver)
{
    int fd = vt_mailbox_fd(mailbox_of(driver));
    int error = fd < 0 || driver->reactor.waker ? 0 : vt_reactor_wake_on(&driver->reactor, fd);
    if (error) {
        errno = error;
        return -1;
    }
    return fd;
}

bool vt_signals_allow_sleep(vt_driver *driver)
{
    if (driver->reactor.waker || vt_list_empty(&driver->signal_watchers)) {
        return true;
    }
    if (vt_signals_wake_fd(driver) < 0) {
        refuse(VT_CONTAINER(driver->signal_watchers.next, vt_watcher, node)->signal, strerror(errno));
    }
    return false;
}

static bool is_watched(const vt_driver *driver, int signal)
{
    VT_LIST_FOREACH (node, &driver->signal_watchers) {
        if (VT_CONTAINER(node, vt_watcher, node)->signal == signal) {
            return true;
        }
    }
    return false;
}

void vt_signal_activate(vt_driver *driver, vt_watcher *watcher)
{
    if (!is_watched(driver, watcher->signal)) {
        vt_mailbox_want(driver->mailbox, watcher->signal, true);
    }
    vt_list_append(&driver->signal_watchers, &watcher->node);
}

void vt_signal_deactivate(vt_driver *driver, vt_watcher *watcher)
{
    vt_list_remove(&watcher->node);
    if (!is_watched(driver, watcher->signal)) {
        vt_mailbox_want(driver->mailbox, watcher->signal, false);
    }
}

void vt_signals_collect(vt_driver *driver)
{
    if (pcntl_in_use && pcntl_dispatch) {
        zend_call_known_function(pcntl_dispatch, NULL, NULL, NULL, 0, NULL, NULL);
    }
    for (int signal; driver->mailbox && (signal = vt_mailbox_take(driver->mailbox));) {
        VT_LIST_FOREACH (node, &driver->signal_watchers) {
            vt_watcher *watcher = VT_CONTAINER(node, vt_watcher, node);
            if (watcher->signal == signal && watcher->times_due < UINT16_MAX) {
                vt_watcher_mark_due(driver, watcher);
            }
        }
    }
}

void vt_signals_free(vt_driver *driver)
{
    if (driver->mailbox) {
        vt_mailbox_close(driver->mailbox);
        driver->mailbox = NULL;
    }
}
