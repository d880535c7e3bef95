/* Threads for the few functions that can only block. */
#ifndef VOLTAIC_YIELD_BACKGROUND_H
#define VOLTAIC_YIELD_BACKGROUND_H

#include "ext/yield/blocking_call.h"

/* The start of a malloc()ed block that holds all that the work reads and writes. */
typedef struct vt_background_job {
    void (*run)(struct vt_background_job *job);
    void (*abandon)(struct vt_background_job *job); /* Frees what the work has made, if nobody wants it. Optional. */
    vt_list node;
    int done_fd;
    bool is_started, is_done, is_abandoned;
} vt_background_job;

/* Runs JOB on one of a few threads while CALL waits. Returns true once it is done, and the caller then frees it. If the
 * call is cut short, returns false and takes the job over. */
bool vt_background_run(vt_blocking_call *call, vt_background_job *job);

/* Has the child PID reaped whenever it ends. */
void vt_background_reap(pid_t pid);

#endif
