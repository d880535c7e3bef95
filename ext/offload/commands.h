/* Ending the commands that a cancelled task has started, with all that those have started. */
#ifndef VOLTAIC_OFFLOAD_COMMANDS_H
#define VOLTAIC_OFFLOAD_COMMANDS_H

#include "ext/offload/running_task.h"

void vt_commands_startup(void);

/* In the worker: those of proc_open(), the only ones that a task can leave running. Returns whether there were any. */
bool vt_commands_kill_of_task(const vt_running_task *running);

/* For the supervisor: every child of a worker that is about to be killed or abandoned. It runs no PHP. */
void vt_commands_kill_of_worker(const vt_worker *worker);

#endif
