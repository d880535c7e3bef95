/* For the length of a transfer libcurl ignores SIGPIPE: it asks for the setting, replaces it, and later puts it back.
 * A transfer that starts during another finds it ignored, and must not put that back over the program's handler. */
#include "ext/yield/libc.h"

ZEND_TLS bool has_just_found_handler;

int vt_libc_sigaction(int signal, const struct sigaction *action, struct sigaction *previous)
{
    if (signal != SIGPIPE || !vt_guards_are_active) {
        return vt_libc.sigaction(signal, action, previous);
    }
    /* PHP itself ignores SIGPIPE, so this also spares most programs two system calls in three. */
    bool is_needless = action && !previous && action->sa_handler == SIG_IGN && !has_just_found_handler;
    int outcome = is_needless ? 0 : vt_libc.sigaction(signal, action, previous);
    has_just_found_handler = outcome == 0 && previous && previous->sa_handler != SIG_IGN;
    return outcome;
}
