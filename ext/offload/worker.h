/* A worker's life: one long request, in which each task is a coroutine on the worker's own loop. */
#ifndef VOLTAIC_OFFLOAD_WORKER_H
#define VOLTAIC_OFFLOAD_WORKER_H

#include "ext/offload/task_queue.h"
#include "loop/list.h"

void vt_worker_startup(void);

/* In a request that has just started, on a participant. When it returns, the request should end. */
void vt_worker_run(vt_task_queue *pool, vt_worker *worker);

void vt_worker_deactivate(void);

bool vt_in_worker(void);

/* In a worker: the list for promises that end with the running task, and the request that it descends from. */
vt_list *vt_worker_children(uint64_t *request);

#endif
