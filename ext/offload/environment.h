/* What a worker's request sees of the server around it: no client, no time limit, and under the CLI its streams. */
#ifndef VOLTAIC_OFFLOAD_ENVIRONMENT_H
#define VOLTAIC_OFFLOAD_ENVIRONMENT_H

#include "ext/offload/task_queue.h"

/* Once per process, before its first worker. */
void vt_environment_hook_server(void);

/* On a worker's thread, as early as can be. */
void vt_environment_enter(void);

bool vt_environment_is_entered(void);

/* Once its request has started. */
void vt_environment_prepare(const vt_task_queue *pool);

#endif
