#include "ext/ipc/spin.h"

#include "ext/ipc/lock.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <unistd.h>

/* Longer than a sleeper takes to wake, or two sides that have both gone to sleep would never find each other again. */
#define SPIN_NANOSECONDS 40000
#define MOST_DECLINED 255

static VT_THREAD_LOCAL unsigned cores, penalty, to_decline;

static uint64_t now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (uint64_t)time.tv_sec * 1000000000 + (uint64_t)time.tv_nsec;
}

bool vt_spin_until(bool (*ready)(const void *subject), const void *subject)
{
    if (!cores) {
        cores = vt_usable_cores();
    }
    if (cores == 1 || to_decline) {
        to_decline -= to_decline > 0;
        return ready(subject);
    }
    uint64_t deadline = 0;
    for (unsigned turn = 1; !ready(subject); turn++) {
        vt_relax();
        if (turn % 32) {
            continue;
        }
        if (!deadline) {
            deadline = now() + SPIN_NANOSECONDS;
        } else if (now() > deadline) {
            to_decline = penalty;
            penalty = (penalty * 2 + 1) & MOST_DECLINED;
            return false;
        }
    }
    penalty /= 2;
    return true;
}

/* What a container's CPU limit comes to, rounded up; 0 without one. */
static unsigned long quota_in_cores(void)
{
    char line[64] = "";
    FILE *file = fopen("/sys/fs/cgroup/cpu.max", "re");
    if (!file) {
        return 0;
    }
    char *rest = fgets(line, sizeof(line), file);
    (void)fclose(file);
    unsigned long quota = strtoul(line, &rest, 10), period = strtoul(rest, NULL, 10);
    return period ? (quota + period - 1) / period : 0;
}

unsigned vt_usable_cores(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof(allowed), &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    unsigned long usable = count > 0 ? (unsigned long)count : 1, quota = quota_in_cores();
    return (unsigned)(quota && quota < usable ? quota : usable);
}
