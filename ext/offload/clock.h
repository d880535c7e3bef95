#ifndef VOLTAIC_OFFLOAD_CLOCK_H
#define VOLTAIC_OFFLOAD_CLOCK_H

#include <stdint.h>
#include <time.h>

static inline int64_t vt_nanoseconds(struct timespec time)
{
    return (int64_t)time.tv_sec * 1000000000 + time.tv_nsec;
}

static inline int64_t vt_clock(clockid_t clock)
{
    struct timespec time;
    clock_gettime(clock, &time);
    return vt_nanoseconds(time);
}

static inline uint64_t vt_milliseconds(void)
{
    return (uint64_t)vt_clock(CLOCK_MONOTONIC) / 1000000;
}

#endif
