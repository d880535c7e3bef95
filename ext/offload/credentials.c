/*
 * Asking the kernel takes four system calls, a large part of a task's round trip. So it is asked after each call of a
 * PHP function that can change the answer, and otherwise once a millisecond, for the sake of FFI and other extensions.
 */
#include "ext/offload/credentials.h"

#include "ext/engine/hooks.h"
#include "loop/clock.h"
#include "loop/memory.h"

#ifndef ZTS

typedef struct credentials {
    uid_t users[3]; /* Real, effective and saved. */
    gid_t groups[3];
    dev_t root_device;
    ino_t root_inode;
} credentials;

static struct {
    const char *name;
    zif_handler handler;
} changers[] = {
    {"chroot", NULL},        {"pcntl_setns", NULL},   {"pcntl_unshare", NULL}, {"posix_initgroups", NULL},
    {"posix_setegid", NULL}, {"posix_seteuid", NULL}, {"posix_setgid", NULL},  {"posix_setuid", NULL},
};

static credentials remembered;
static int supplementary_count;
static gid_t *supplementary; /* The remembered groups, and then room for as many to compare with. */
static uint64_t unchanged_until;

static ZEND_NAMED_FUNCTION(call_changer)
{
    size_t i = 0;
    while (strcmp(changers[i].name, ZSTR_VAL(EX(func)->common.function_name)) != 0) {
        i++;
    }
    changers[i].handler(INTERNAL_FUNCTION_PARAM_PASSTHRU);
    unchanged_until = 0;
}

void vt_credentials_startup(void)
{
    for (size_t i = 0; i < sizeof(changers) / sizeof(changers[0]); i++) {
        changers[i].handler = vt_function_hook(CG(function_table), changers[i].name, call_changer);
    }
}

static credentials current(void)
{
    struct stat root = {0};
    (void)stat("/", &root);
    credentials now = {.root_device = root.st_dev, .root_inode = root.st_ino};
    getresuid(&now.users[0], &now.users[1], &now.users[2]);
    getresgid(&now.groups[0], &now.groups[1], &now.groups[2]);
    return now;
}

void vt_credentials_remember(void)
{
    remembered = current();
    supplementary_count = getgroups(0, NULL);
    supplementary = vt_reallocate(supplementary, 2 * (size_t)supplementary_count + 1, sizeof(gid_t));
    supplementary_count = getgroups(supplementary_count, supplementary);
}

bool vt_credentials_changed(void)
{
    uint64_t time = vt_now();
    if (EXPECTED(time < unchanged_until)) {
        return false;
    }
    credentials now = current();
    gid_t *groups = supplementary + supplementary_count;
    if (memcmp(&now, &remembered, sizeof(now)) != 0 || getgroups(supplementary_count, groups) != supplementary_count ||
        memcmp(groups, supplementary, (size_t)supplementary_count * sizeof(gid_t)) != 0) {
        return true;
    }
    unchanged_until = time + VT_MILLISECOND;
    return false;
}

#else

void vt_credentials_startup(void)
{
}

void vt_credentials_remember(void)
{
}

bool vt_credentials_changed(void)
{
    return false;
}

#endif
