/* Starts a program that is not this process's child, so that pcntl_wait() and SIGCHLD handlers never meet it. */
#ifndef VOLTAIC_OFFLOAD_LAUNCH_H
#define VOLTAIC_OFFLOAD_LAUNCH_H

#include <signal.h>

typedef struct vt_launch {
    const char *const *arguments; /* The first is the program's path, and the last is NULL. */
    int *descriptors;             /* What each of the program's is to be, -1 for /dev/null. It gets no others. */
    int descriptor_count;
    sigset_t blocked_signals;
} vt_launch;

/* Returns an error number or 0, and overwrites the list of descriptors. The program leads a new process group. */
int vt_launch_detached(vt_launch *launch);

#endif
