/*
 * The worker's side of cancelling a task. A task receives its cancellation once, as an exception from the wait that it
 * is in or between two statements, and never while it cleans up. The worker is replaced if its code was interrupted,
 * or if it has used a connection or a lock. One that outlasts the grace period is stranded, and is unwound as by
 * exit().
 */
#ifndef VOLTAIC_OFFLOAD_TASK_CANCELLATION_H
#define VOLTAIC_OFFLOAD_TASK_CANCELLATION_H

#include "ext/offload/running_task.h"

void vt_task_cancellation_startup(void);

/* Has blocking calls that can be cut short look for a cancellation after a write to the eventfd that it returns. */
int vt_task_cancellation_watch_calls(void);

/* As the worker starts and stops taking tasks. ON_WRITE_OFF runs when it stops waiting for a stranded task. */
void vt_task_cancellation_open(void (*on_write_off)(void));
void vt_task_cancellation_close(void);

/* When the worker is notified: cancels the tasks that are waiting. */
void vt_task_cancellation_deliver(void);

/* Right before and right after the call of a task's closure. The first is false if it has been cancelled already. */
bool vt_task_cancellation_allow(vt_running_task *running);
void vt_task_cancellation_forbid(vt_running_task *running);

/* Before the task ends: deals with what a cancelled one has left behind. */
void vt_task_cancellation_conclude(vt_running_task *running);

#endif
