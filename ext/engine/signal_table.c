#include "ext/engine/signal_table.h"

#include "ext/engine/hooks.h"

#include <stdatomic.h>

static zif_handler next_sigprocmask;
static atomic_bool mask_in_use;

static ZEND_NAMED_FUNCTION(sigprocmask_hook)
{
    mask_in_use = true;
    next_sigprocmask(execute_data, return_value);
}

void vt_signal_table_startup(void)
{
    next_sigprocmask = vt_function_hook(CG(function_table), "pcntl_sigprocmask", sigprocmask_hook);
}

void vt_signal_install(int signal, void (*handler)(int))
{
#ifdef ZEND_SIGNALS
    /* The kernel calls the engine's handler either way, which looks here. The calls below would also unblock it. */
    zend_signal_entry_t *entry = &SIGG(handlers)[signal - 1];
    if (handler == SIG_DFL && !mask_in_use && entry->handler != (void *)SIG_IGN && entry->handler != (void *)SIG_DFL) {
        *entry = (zend_signal_entry_t){.handler = (void *)SIG_DFL};
        return;
    }
#endif
    struct sigaction action = {.sa_handler = handler, .sa_flags = SA_RESTART};
    sigfillset(&action.sa_mask);
    zend_sigaction(signal, &action, NULL);
}

void vt_signal_table_leave_alone(void)
{
#ifdef ZEND_SIGNALS
    SIGG(reset) = SIGG(check) = false;
#endif
}
