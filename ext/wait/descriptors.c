#include "ext/wait/descriptors.h"

static void on_ready(vt_job *job)
{
    vt_wake((vt_waiter *)job->subject, NULL);
}

static const vt_job_type ready_job = {.run = on_ready, .name = "a wait for a descriptor"};

static vt_raw_watch *next_watch(vt_waiter *waiter)
{
    vt_raw_watch *watch = &waiter->watches[waiter->watch_count++];
    watch->watch = (vt_watch){0};
    return watch;
}

static bool wants(const struct pollfd *question, vt_direction direction)
{
    return question->fd >= 0 && (question->events & (direction == VT_READ ? POLLIN : POLLOUT));
}

void vt_wait_on_descriptors(vt_waiter *waiter, const struct pollfd *fds, nfds_t count, uint64_t deadline)
{
    ZEND_ASSERT(!waiter->watches && "started watches cannot move, so they are allocated together");
    size_t needed = deadline != VT_NEVER;
    for (nfds_t i = 0; i < count; i++) {
        needed += wants(&fds[i], VT_READ) + wants(&fds[i], VT_WRITE);
    }
    if (!needed) {
        return;
    }
    waiter->watches = safe_emalloc(needed, sizeof(vt_raw_watch), 0);
    /* Another driver runs PHP code for each watch, which may change FDS: hence the bound. */
    for (nfds_t i = 0; i < count; i++) {
        for (vt_direction direction = VT_READ; direction <= VT_WRITE; direction++) {
            if (wants(&fds[i], direction) && !EG(exception) && waiter->watch_count < needed) {
                vt_raw_watch_descriptor(next_watch(waiter), fds[i].fd, direction, &ready_job, &waiter->std);
            }
        }
    }
    if (deadline != VT_NEVER && !EG(exception) && waiter->watch_count < needed) {
        vt_raw_watch_deadline(next_watch(waiter), deadline, &vt_timeout_job, &waiter->std);
    }
}

void vt_wait_stop_watches(vt_waiter *waiter, void (*stop)(vt_raw_watch *watch))
{
    while (waiter->watch_count) {
        stop(&waiter->watches[--waiter->watch_count]);
    }
    efree(waiter->watches);
    waiter->watches = NULL;
}

static vt_wait_outcome block(struct pollfd *fds, nfds_t count, uint64_t deadline)
{
    struct timespec left = vt_timespec(vt_time_left(deadline));
    return ppoll(fds, count, deadline == VT_NEVER ? NULL : &left, NULL) == 0 ? VT_WAIT_TIMED_OUT : VT_WAIT_WOKEN;
}

vt_wait_outcome vt_wait_for_descriptors(const char *reason, struct pollfd *fds, nfds_t count, uint64_t deadline,
                                        zend_object *cancellation)
{
    if (UNEXPECTED(!vt_wait_can_park())) {
        return vt_cancellation_check(cancellation) ? block(fds, count, deadline) : VT_WAIT_FAILED;
    }
    vt_waiter *waiter = vt_wait_begin(reason, NULL);
    if (!waiter) {
        return VT_WAIT_FAILED;
    }
    vt_wait_on_descriptors(waiter, fds, count, deadline);
    vt_wait_cancel_on(waiter, cancellation);
    vt_wait_outcome outcome = vt_wait_park(waiter, NULL);
    vt_wait_end(waiter);
    return outcome;
}
