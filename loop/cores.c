#include "loop/cores.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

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
