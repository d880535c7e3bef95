/* Noticing that the application waits for nothing but its workers, and that they wait for nothing but each other. */
#ifndef VOLTAIC_OFFLOAD_DEADLOCK_H
#define VOLTAIC_OFFLOAD_DEADLOCK_H

#include "ext/offload/task_queue.h"

void vt_deadlock_startup(void);

/* In the application, before it blocks on its notifier: whether no worker will ever notify it. If that comes true
 * later, it is notified. */
bool vt_deadlock_check(vt_task_queue *pool);

/* Wakes the application if it is deadlocked, for whoever may have been the last with something to do. */
void vt_deadlock_report(vt_task_queue *pool);

#endif
