/* Waiting for child processes. */
#include "ext/yield/background.h"
#include "ext/yield/libc.h"
#include "loop/environ.h"

#include <fcntl.h>
#include <spawn.h>
#include <sys/syscall.h>

#ifndef SYS_pidfd_open
#define SYS_pidfd_open 434 /* Older headers lack it. It is the same on x86-64 and arm64. */
#endif

pid_t vt_libc_wait4(pid_t pid, int *status, int options, struct rusage *usage)
{
    vt_blocking_call *call = options & WNOHANG ? NULL : vt_waiting_call();
    if (!call) {
        return vt_libc.wait4(pid, status, options, usage);
    }
    /* A pidfd tells only of one child's end. Linux has had them since 5.3. */
    int fd = pid > 0 && !options ? (int)syscall(SYS_pidfd_open, pid, 0) : -1;
    pid_t found;
    for (uint64_t pause = 0; (found = vt_libc.wait4(pid, status, options | WNOHANG, usage)) == 0;) {
        if (fd >= 0 ? vt_blocking_call_wait_for(call, fd, POLLIN, VT_NEVER) < 0
                    : !vt_blocking_call_back_off(call, &pause)) {
            break;
        }
    }
    int error = errno;
    if (fd >= 0) {
        close(fd);
    }
    if (!found && (call->flags & VT_CALL_COMMAND)) {
        if (call->flags & VT_CALL_OWNS_COMMAND) {
            kill(pid, SIGTERM);
        }
        vt_background_reap(pid);
    }
    errno = error;
    return found ? found : -1;
}

pid_t vt_libc_waitpid(pid_t pid, int *status, int options)
{
    return vt_guards_are_active ? vt_libc_wait4(pid, status, options, NULL) : vt_libc.waitpid(pid, status, options);
}

pid_t vt_libc_wait3(int *status, int options, struct rusage *usage)
{
    return vt_libc_wait4(-1, status, options, usage);
}

pid_t vt_libc_wait(int *status)
{
    return vt_libc_waitpid(-1, status, 0);
}

/* libc's pclose() waits where no import can be redirected, and its popen() does not say which child it has started. */
typedef struct piped_child {
    FILE *file;
    pid_t pid;
    struct piped_child *next;
} piped_child;

static _Thread_local piped_child *piped_children;

static int spawn_shell(pid_t *pid, const char *command, int pipe_end, int child_fd)
{
    posix_spawn_file_actions_t actions;
    posix_spawn_file_actions_init(&actions);
    posix_spawn_file_actions_adddup2(&actions, pipe_end, child_fd);
    char *const arguments[] = {"sh", "-c", (char *)command, NULL};
    int error = posix_spawn(pid, "/bin/sh", &actions, NULL, arguments, *vt_environ());
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

FILE *vt_libc_popen(const char *command, const char *mode)
{
    bool reads = strcmp(mode, "r") == 0;
    int ends[2];
    if (!vt_guards_are_active || (!reads && strcmp(mode, "w") != 0) || pipe2(ends, O_CLOEXEC) != 0) {
        return vt_libc.popen(command, mode);
    }
    int own_end = ends[!reads], child_end = ends[reads];
    pid_t pid;
    FILE *file = fdopen(own_end, mode);
    int error = file ? spawn_shell(&pid, command, child_end, reads ? STDOUT_FILENO : STDIN_FILENO) : errno;
    close(child_end);
    if (error || !file) {
        file ? fclose(file) : close(own_end);
        errno = error;
        return NULL;
    }
    piped_child *child = pemalloc(sizeof(piped_child), true);
    *child = (piped_child){file, pid, piped_children};
    piped_children = child;
    return file;
}

int vt_libc_pclose(FILE *file)
{
    piped_child **link = &piped_children;
    while (*link && (*link)->file != file) {
        link = &(*link)->next;
    }
    piped_child *child = *link;
    if (!child) {
        return vt_libc.pclose(file);
    }
    pid_t pid = child->pid;
    *link = child->next;
    pefree(child, true);
    fclose(file);

    vt_blocking_call *call = vt_waiting_call();
    if (call) {
        call->flags |= VT_CALL_COMMAND;
    }
    int status = -1;
    while (vt_libc_waitpid(pid, &status, 0) < 0 && errno == EINTR) {
    }
    return status;
}
