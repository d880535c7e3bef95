/* Each test lays out the kernel's files for one kind of container in a directory of its own. */
#include "loop/cores.h"
#include "loop/testing.h"

#include <ftw.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>

#define OTHER_MOUNT "22 1 8:1 / / rw,relatime shared:1 - ext4 /dev/sda1 rw\n"
#define V2_MOUNT OTHER_MOUNT "30 22 0:26 / /sys/fs/cgroup rw,nosuid shared:4 - cgroup2 cgroup2 rw,nsdelegate\n"

static char root[64];

static int create_root(void **state)
{
    (void)state;
    (void)snprintf(root, sizeof(root), "/tmp/voltaic-cores-XXXXXX");
    return mkdtemp(root) ? 0 : -1;
}

static int remove_entry(const char *path, const struct stat *file, int type, struct FTW *position)
{
    (void)file, (void)type, (void)position;
    return remove(path);
}

static int remove_root(void **state)
{
    (void)state;
    return nftw(root, remove_entry, 16, FTW_DEPTH | FTW_PHYS);
}

static void write_file(const char *name, const char *content)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof(path), "%s%s", root, name);
    for (char *slash = path + strlen(root); (slash = strchr(slash + 1, '/'));) {
        *slash = '\0';
        mkdir(path, S_IRWXU);
        *slash = '/';
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    assert_true(fputs(content, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

static void without_a_quota_there_is_no_limit(void **state)
{
    (void)state;
    assert_int_equal(vt_cpu_quota(root), UINT_MAX);
    write_file("/proc/self/mountinfo", V2_MOUNT "cut - cgroup\n");
    write_file("/proc/self/cgroup", "0::/app\n");
    write_file("/sys/fs/cgroup/app/cpu.max", "max 100000\n");
    assert_int_equal(vt_cpu_quota(root), UINT_MAX);
}

static void a_v2_container_rounds_up(void **state)
{
    (void)state;
    write_file("/proc/self/mountinfo", V2_MOUNT);
    write_file("/proc/self/cgroup", "0::/\n");
    write_file("/sys/fs/cgroup/cpu.max", "250000 100000\n");
    assert_int_equal(vt_cpu_quota(root), 3);
}

static void the_tightest_of_nested_v2_groups_counts(void **state)
{
    (void)state;
    write_file("/proc/self/mountinfo", V2_MOUNT);
    write_file("/proc/self/cgroup", "0::/system.slice/web.slice/app.service\n");
    write_file("/sys/fs/cgroup/system.slice/cpu.max", "800000 100000\n");
    write_file("/sys/fs/cgroup/system.slice/web.slice/cpu.max", "100000 50000\n");
    write_file("/sys/fs/cgroup/system.slice/web.slice/app.service/cpu.max", "400000 100000\n");
    write_file("/sys/fs/cgroup/system.slice/other.service/cpu.max", "10000 100000\n");
    assert_int_equal(vt_cpu_quota(root), 2);
}

static void a_v1_container_sees_only_its_part_of_the_tree(void **state)
{
    (void)state;
    write_file("/proc/self/mountinfo",
               OTHER_MOUNT "40 22 0:30 /docker/1f /sys/fs/cgroup/cpuset ro - cgroup cgroup rw,cpuset\n"
                           "41 22 0:31 /docker/1f /sys/fs/cgroup/cpu,cpuacct ro - cgroup cgroup rw,cpuacct,cpu\n"
                           "42 22 0:31 /docker/1 /mnt/other ro - cgroup cgroup rw,cpuacct,cpu\n");
    write_file("/proc/self/cgroup", "5:cpuset:/docker/1f/wrong\n4:cpuacct,cpu:/docker/1f/inner\n0::/\n");
    write_file("/mnt/otherf/cpu.cfs_quota_us", "100000\n");
    write_file("/mnt/otherf/cpu.cfs_period_us", "100000\n");
    write_file("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_quota_us", "600000\n");
    write_file("/sys/fs/cgroup/cpu,cpuacct/cpu.cfs_period_us", "100000\n");
    write_file("/sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_quota_us", "-1\n");
    write_file("/sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_period_us", "100000\n");
    assert_int_equal(vt_cpu_quota(root), 6);
    write_file("/sys/fs/cgroup/cpu,cpuacct/inner/cpu.cfs_quota_us", "400000\n");
    assert_int_equal(vt_cpu_quota(root), 4);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(without_a_quota_there_is_no_limit, create_root, remove_root),
        cmocka_unit_test_setup_teardown(a_v2_container_rounds_up, create_root, remove_root),
        cmocka_unit_test_setup_teardown(the_tightest_of_nested_v2_groups_counts, create_root, remove_root),
        cmocka_unit_test_setup_teardown(a_v1_container_sees_only_its_part_of_the_tree, create_root, remove_root),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
