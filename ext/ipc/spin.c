#include "ext/ipc/spin.h"

#include "ext/ipc/lock.h"
#include "loop/backoff.h"
#include "loop/cores.h"

static VT_THREAD_LOCAL unsigned cores;
static VT_THREAD_LOCAL vt_backoff backoff;

bool vt_spin_allowed(void)
{
    if (!cores) {
        cores = vt_usable_cores();
    }
    return vt_backoff_allows(&backoff) && cores > 1;
}

void vt_spin_failed(void)
{
    vt_backoff_failed(&backoff);
}

bool vt_spin_for(uint64_t nanoseconds, bool (*ready)(const void *subject), const void *subject)
{
    if (ready(subject)) {
        return true;
    }
    for (uint64_t deadline = vt_now() + nanoseconds;;) {
        vt_relax();
        bool is_ready = ready(subject), is_late = vt_now() > deadline;
        /* Only an answer within the time shows that spinning pays: a late one came while this thread had no core. */
        if (is_ready && !is_late) {
            vt_backoff_succeeded(&backoff);
        }
        if (is_ready || is_late) {
            return is_ready;
        }
    }
}

bool vt_spin_until(bool (*ready)(const void *subject), const void *subject)
{
    if (!vt_spin_allowed()) {
        return false;
    }
    bool is_ready = vt_spin_for(VT_SPIN_NANOSECONDS, ready, subject);
    if (!is_ready) {
        vt_spin_failed();
    }
    return is_ready;
}
