/* A worker's life: one long request, in which each task is a coroutine on the worker's own loop. */
#ifndef VOLTAIC_OFFLOAD_WORKER_H
#define VOLTAIC_OFFLOAD_WORKER_H

#include "ext/offload/running_task.h"

void vt_worker_startup(void);

/* In a request that has just started, on a participant. When it returns, the request should end. */
void vt_worker_run(vt_task_queue *pool, vt_worker *worker);

#endif
