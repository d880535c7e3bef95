/* Starts and replaces workers and enforces cancellations, whatever the application is doing. It runs no PHP. */
#ifndef VOLTAIC_OFFLOAD_SUPERVISOR_H
#define VOLTAIC_OFFLOAD_SUPERVISOR_H

#include "ext/offload/task_queue.h"

/* How long workers get to finish their tasks once the pool stops. */
#define VT_FINISH_MILLISECONDS 2000

/* How long a worker gets after its last task, for its shutdown functions and destructors. */
#define VT_SHUTDOWN_MILLISECONDS 30000

/* The longest that stopping the pool takes. */
#define VT_STOP_MILLISECONDS (VT_FINISH_MILLISECONDS + VT_SHUTDOWN_MILLISECONDS)

/* Returns when the pool has stopped or the application is gone: true unless it leaves a stuck thread behind. */
bool vt_supervise(vt_task_queue *pool);

/* For the application, once the supervisor and the workers have all died: fails every task. */
void vt_supervisor_bury(vt_task_queue *pool);

#endif
