/* Waiting for readiness, and sleeping. */
#include "ext/yield/libc.h"

#define MICROSECOND (VT_MILLISECOND / 1000)

TSRM_TLS void (*vt_poll_recorder)(const struct pollfd *fds, nfds_t count, uint64_t deadline);

/* Right after a request, or when the call blocks anyway, asking the kernel first would be a system call for nothing. */
static bool expects_to_wait(const vt_blocking_call *call, const struct pollfd *fds, nfds_t count)
{
    if (call->manner == VT_MANNER_INTERRUPTIBLE) {
        return true;
    }
    for (nfds_t i = 0; i < count; i++) {
        if (fds[i].events & POLLOUT) {
            return false;
        }
    }
    return (call->flags & VT_CALL_REQUEST) && !call->waits;
}

static uint64_t poll_deadline(int timeout)
{
    return timeout < 0 ? VT_NEVER : vt_deadline((uint64_t)timeout * VT_MILLISECOND);
}

int vt_libc_poll(struct pollfd *fds, nfds_t count, int timeout)
{
    if (timeout != 0 && vt_guards_are_active && UNEXPECTED(vt_poll_recorder)) {
        int ready = vt_libc.poll(fds, count, 0);
        if (!ready) {
            vt_poll_recorder(fds, count, poll_deadline(timeout));
        }
        return ready;
    }
    vt_blocking_call *call = timeout != 0 ? vt_waiting_call() : NULL;
    if (!call) {
        return vt_libc.poll(fds, count, timeout);
    }
    uint64_t deadline = poll_deadline(timeout);
    int ready = expects_to_wait(call, fds, count) || call->abort.exception ? 0 : vt_libc.poll(fds, count, 0);
    for (int woken = 1; !ready && woken;) {
        woken = vt_blocking_call_wait(call, fds, count, deadline);
        if (woken < 0) {
            return -1;
        }
        /* Nobody else reads a client's connection, and an error will show in the read that follows. */
        if (woken && count == 1 && (call->flags & VT_CALL_REQUEST) && (fds->events & (POLLIN | POLLOUT)) == POLLIN) {
            fds->revents = POLLIN;
            return 1;
        }
        ready = vt_libc.poll(fds, count, 0);
    }
    return ready;
}

static uint64_t deadline_after(time_t seconds, uint64_t nanoseconds)
{
    uint64_t whole = vt_duration((double)seconds);
    return whole == VT_NEVER ? VT_NEVER : vt_deadline(whole + nanoseconds);
}

static bool has_bit(const fd_mask *set, int fd)
{
    return set && ((unsigned long)set[fd / NFDBITS] >> (fd % NFDBITS) & 1);
}

static nfds_t list_descriptors(struct pollfd *fds, int limit, const fd_mask *readable, const fd_mask *writable)
{
    nfds_t count = 0;
    for (int fd = 0; fd < limit; fd++) {
        int events = (has_bit(readable, fd) ? POLLIN : 0) | (has_bit(writable, fd) ? POLLOUT : 0);
        if (events) {
            fds[count++] = (struct pollfd){.fd = fd, .events = (short)events};
        }
    }
    return count;
}

static int select_by_waiting(vt_blocking_call *call, int limit, fd_set *sets[3], uint64_t deadline)
{
    size_t size = ((size_t)limit + NFDBITS - 1) / NFDBITS * sizeof(fd_mask);
    char *asked = ecalloc(3, size + 1);
    for (size_t i = 0; i < 3; i++) {
        if (sets[i]) {
            memcpy(asked + i * size, sets[i], size);
        }
    }
    struct pollfd *fds = safe_emalloc((size_t)limit, sizeof(struct pollfd), 1);
    nfds_t count = list_descriptors(fds, limit, (fd_mask *)sets[0], (fd_mask *)sets[1]);
    /* The loop cannot watch for out-of-band data, so that is looked for now and then. */
    bool wants_urgent = false;
    for (size_t i = 0; i < size; i++) {
        wants_urgent |= asked[2 * size + i] != 0;
    }
    int ready;
    uint64_t pause = 0;
    while ((ready = vt_libc.select(limit, sets[0], sets[1], sets[2], &(struct timeval){0})) == 0 &&
           vt_time_left(deadline)) {
        for (size_t i = 0; i < 3; i++) {
            if (sets[i]) {
                memcpy(sets[i], asked + i * size, size);
            }
        }
        pause = MIN(2 * pause + VT_MILLISECOND, 64 * VT_MILLISECOND);
        if (vt_blocking_call_wait(call, fds, count, wants_urgent ? MIN(deadline, vt_deadline(pause)) : deadline) < 0) {
            ready = -1;
            break;
        }
    }
    int error = errno;
    efree(fds);
    efree(asked);
    errno = error;
    return ready;
}

int vt_libc_select(int limit, fd_set *readable, fd_set *writable, fd_set *exceptional, struct timeval *timeout)
{
    bool waits = limit >= 0 && (!timeout || (timeout->tv_sec >= 0 && timeout->tv_usec >= 0 && timerisset(timeout)));
    vt_blocking_call *call = waits ? vt_waiting_call() : NULL;
    if (!call) {
        return vt_libc.select(limit, readable, writable, exceptional, timeout);
    }
    uint64_t deadline = timeout ? deadline_after(timeout->tv_sec, (uint64_t)timeout->tv_usec * MICROSECOND) : VT_NEVER;
    return select_by_waiting(call, limit, (fd_set *[]){readable, writable, exceptional}, deadline);
}

static int sleep_for(vt_blocking_call *call, time_t seconds, uint64_t nanoseconds, struct timespec *left)
{
    /* A deadline that never comes would not keep the loop alive. */
    uint64_t deadline = MIN(deadline_after(seconds, nanoseconds), VT_NEVER / 4);
    int outcome;
    do {
        outcome = vt_blocking_call_wait(call, NULL, 0, deadline);
    } while (outcome > 0);
    if (outcome < 0 && left) {
        *left = vt_timespec(vt_time_left(deadline));
    }
    return outcome;
}

unsigned vt_libc_sleep(unsigned seconds)
{
    vt_blocking_call *call = seconds ? vt_waiting_call() : NULL;
    if (!call) {
        return vt_libc.sleep(seconds);
    }
    struct timespec left = {0};
    sleep_for(call, seconds, 0, &left);
    return (unsigned)left.tv_sec;
}

int vt_libc_usleep(useconds_t microseconds)
{
    vt_blocking_call *call = microseconds ? vt_waiting_call() : NULL;
    return call ? sleep_for(call, 0, microseconds * MICROSECOND, NULL) : vt_libc.usleep(microseconds);
}

int vt_libc_nanosleep(const struct timespec *duration, struct timespec *left)
{
    bool waits =
        duration->tv_sec >= 0 && (uint64_t)duration->tv_nsec < VT_SECOND && (duration->tv_sec || duration->tv_nsec);
    vt_blocking_call *call = waits ? vt_waiting_call() : NULL;
    return call ? sleep_for(call, duration->tv_sec, (uint64_t)duration->tv_nsec, left)
                : vt_libc.nanosleep(duration, left);
}
