/* Noticing that the application waits for nothing but its workers, and that they wait for nothing but each other. */
#ifndef VOLTAIC_OFFLOAD_DEADLOCK_H
#define VOLTAIC_OFFLOAD_DEADLOCK_H

#include "ext/offload/task_queue.h"

void vt_deadlock_startup(void);

/* Wakes the application if it is deadlocked, for whoever may have been the last with something to do. */
void vt_deadlock_report(vt_task_queue *pool);

#endif
