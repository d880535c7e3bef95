/* Time, as nanoseconds on the monotonic clock that hrtime() reads. */
#ifndef VOLTAIC_LOOP_CLOCK_H
#define VOLTAIC_LOOP_CLOCK_H

#include <stdint.h>
#include <time.h>

#define VT_SECOND UINT64_C(1000000000)
#define VT_MILLISECOND (VT_SECOND / 1000)
#define VT_NEVER UINT64_MAX

static inline uint64_t vt_read_clock(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (uint64_t)now.tv_sec * VT_SECOND + (uint64_t)now.tv_nsec;
}

static inline uint64_t vt_now(void)
{
    return vt_read_clock(CLOCK_MONOTONIC);
}

static inline struct timespec vt_timespec(uint64_t time)
{
    return (struct timespec){.tv_sec = (time_t)(time / VT_SECOND), .tv_nsec = (long)(time % VT_SECOND)};
}

/* Rounds up, so that no timer is early. SECONDS is not negative; a century or more means never. */
static inline uint64_t vt_duration(double seconds)
{
    if (!(seconds < 100 * 365 * 86400.0)) {
        return VT_NEVER;
    }
    double exact = seconds * 1e9;
    int64_t whole = (int64_t)exact;
    return (uint64_t)whole + ((double)whole < exact);
}

static inline uint64_t vt_deadline(uint64_t duration)
{
    return duration == VT_NEVER ? VT_NEVER : vt_now() + duration;
}

/* 0 once DEADLINE has passed. */
static inline uint64_t vt_time_left(uint64_t deadline)
{
    uint64_t now = vt_now();
    return deadline > now ? deadline - now : 0;
}

#endif
