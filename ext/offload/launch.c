#include "ext/offload/launch.h"

#include "loop/environ.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <spawn.h>
#include <stdbool.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

/* PHP opens files and sockets without close-on-exec. Neither musl nor glibc before 2.34 has closefrom(). */
static bool close_from(int first)
{
    close(first); /* Makes room for the directory, at the descriptor limit too. */
    DIR *directory = opendir("/proc/self/fd");
    if (!directory) {
        return false;
    }
    for (const struct dirent *entry; (entry = readdir(directory));) {
        int descriptor = (int)strtol(entry->d_name, NULL, 10);
        if (descriptor >= first && descriptor != dirfd(directory)) {
            close(descriptor);
        }
    }
    closedir(directory);
    return true;
}

static bool arrange_descriptors(int *descriptors, int count)
{
    /* Each is first moved out of the way, since its number may be the one that another is to get. */
    for (int i = 0; i < count; i++) {
        int source = descriptors[i] < 0 ? open("/dev/null", O_RDWR) : descriptors[i];
        if (source < 0 || (descriptors[i] = source >= count ? source : fcntl(source, F_DUPFD, count)) < 0) {
            return false;
        }
    }
    for (int i = 0; i < count; i++) {
        dup2(descriptors[i], i);
    }
    return close_from(count);
}

/* Returns an error number or 0. */
static int spawn(vt_launch *launch)
{
    if (!arrange_descriptors(launch->descriptors, launch->descriptor_count)) {
        return errno;
    }
    sigset_t all;
    sigfillset(&all);
    posix_spawnattr_t attributes;
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setsigmask(&attributes, &launch->blocked_signals);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETPGROUP);
    pid_t program;
    return posix_spawn(&program, launch->arguments[0], NULL, &attributes, (char **)launch->arguments, *vt_environ());
}

static int spawn_error;

/* Runs in a short-lived child that shares the caller's memory. Its exit status may be a memory checker's. */
static int spawn_and_exit(void *launch)
{
    spawn_error = spawn(launch);
    return 0;
}

int vt_launch_detached(vt_launch *launch)
{
    static _Alignas(16) char stack[64 << 10];
    (void)vt_environ(); /* The first call takes the dynamic linker's lock, which the child must not. */
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    /* A child without an exit signal is invisible to the application. QEMU's emulation insists on one. */
    pid_t child = clone(spawn_and_exit, stack + sizeof(stack), CLONE_VM | CLONE_VFORK, launch);
    if (child < 0 && errno == EINVAL) {
        child = clone(spawn_and_exit, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | SIGCHLD, launch);
    }
    int error = child < 0 || waitpid(child, NULL, __WALL) < 0 ? errno : spawn_error;
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return error;
}
