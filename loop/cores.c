#include "loop/cores.h"

#include <limits.h>
#include <sched.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#define LONGEST_LINE (3 * PATH_MAX)

static FILE *open_in(const char *directory, const char *name)
{
    char path[PATH_MAX];
    return snprintf(path, sizeof(path), "%s/%s", directory, name) < (int)sizeof(path) ? fopen(path, "re") : NULL;
}

/* The number in a file's first or second column. 0 if there is none, as for "max". */
static long read_number(const char *directory, const char *name, int column)
{
    char text[64] = "";
    FILE *file = open_in(directory, name);
    if (!file) {
        return 0;
    }
    const char *number = fgets(text, sizeof(text), file) && column == 2 ? strchr(text, ' ') : text;
    (void)fclose(file);
    return number ? strtol(number, NULL, 10) : 0;
}

static unsigned quota_of_group(const char *directory, bool is_v2)
{
    long quota = read_number(directory, is_v2 ? "cpu.max" : "cpu.cfs_quota_us", 1);
    long period = is_v2 ? read_number(directory, "cpu.max", 2) : read_number(directory, "cpu.cfs_period_us", 1);
    return quota > 0 && period > 0 ? (unsigned)MIN((quota - 1) / period + 1, INT_MAX) : UINT_MAX;
}

/* Whether a list with commas names the CPU controller. It destroys the list. */
static bool lists_cpu(char *list)
{
    for (const char *item; (item = strsep(&list, ",\n"));) {
        if (strcmp(item, "cpu") == 0) {
            return true;
        }
    }
    return false;
}

/* This process's group, from lines such as "4:cpu,cpuacct:/docker/1f" for v1 and "0::/user.slice" for v2. */
static bool find_group(const char *root, bool is_v2, char group[static PATH_MAX])
{
    FILE *file = open_in(root, "proc/self/cgroup");
    bool found = false;
    for (char line[LONGEST_LINE]; file && !found && fgets(line, sizeof(line), file);) {
        char *rest = line;
        strsep(&rest, ":");
        char *controllers = strsep(&rest, ":");
        found = rest && (is_v2 ? !*controllers : lists_cpu(controllers)) &&
                snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n")) < PATH_MAX;
    }
    if (file) {
        (void)fclose(file);
    }
    return found;
}

/* The mount shows the group MOUNTED and those below it. Every group from ours up to that one can set a quota. */
static unsigned quota_in_mount(const char *root, const char *mounted, const char *mount_point, bool is_v2)
{
    char group[PATH_MAX], directory[PATH_MAX];
    size_t hidden = strcmp(mounted, "/") == 0 ? 0 : strlen(mounted);
    if (!find_group(root, is_v2, group) || strncmp(group, mounted, hidden) != 0 ||
        (group[hidden] && group[hidden] != '/') ||
        snprintf(directory, sizeof(directory), "%s%s%s/", root, mount_point, group + hidden) >= PATH_MAX) {
        return UINT_MAX;
    }
    unsigned tightest = UINT_MAX;
    char *below_mount = directory + strlen(root) + strlen(mount_point);
    for (char *slash; (slash = strrchr(below_mount, '/'));) {
        *slash = '\0';
        unsigned quota = quota_of_group(directory, is_v2);
        tightest = MIN(tightest, quota);
    }
    return tightest;
}

/* A line is "ID PARENT DEVICE MOUNTED MOUNT-POINT OPTIONS... - TYPE SOURCE OPTIONS". */
static unsigned quota_by_mount_line(const char *root, char *line)
{
    enum {
        MOUNTED = 3,
        MOUNT_POINT,
        LEADING_FIELDS
    };
    char *rest = strstr(line, " - cgroup"), *fields[LEADING_FIELDS];
    for (int i = 0; i < LEADING_FIELDS; i++) {
        fields[i] = strsep(&line, " ");
    }
    if (!rest || !line || rest < line) {
        return UINT_MAX;
    }
    bool is_v2 = rest[strlen(" - cgroup")] == '2';
    bool has_cpu = is_v2 || lists_cpu(strrchr(rest, ' ') + 1);
    return has_cpu ? quota_in_mount(root, fields[MOUNTED], fields[MOUNT_POINT], is_v2) : UINT_MAX;
}

unsigned vt_cpu_quota(const char *root)
{
    FILE *mounts = open_in(root, "proc/self/mountinfo");
    if (!mounts) {
        return UINT_MAX;
    }
    unsigned tightest = UINT_MAX;
    for (char line[LONGEST_LINE]; fgets(line, sizeof(line), mounts);) {
        unsigned quota = quota_by_mount_line(root, line);
        tightest = MIN(tightest, quota);
    }
    (void)fclose(mounts);
    return tightest;
}

unsigned vt_usable_cores(void)
{
    cpu_set_t allowed;
    long count = sched_getaffinity(0, sizeof(allowed), &allowed) ? sysconf(_SC_NPROCESSORS_ONLN) : CPU_COUNT(&allowed);
    unsigned usable = count > 0 ? (unsigned)count : 1, quota = vt_cpu_quota("");
    return MIN(usable, quota);
}
