/* The application's pool of workers: its settings, its lazy start, its replacement for another caller, and its end. */
#ifndef VOLTAIC_OFFLOAD_WORKERS_H
#define VOLTAIC_OFFLOAD_WORKERS_H

#include "ext/offload/task_queue.h"

void vt_workers_startup(int module_number);
void vt_workers_activate(void);

/* False with an AsyncException if a setting is bad. */
bool vt_workers_limits(vt_pool_limits *limits);

/* False with an AsyncException unless the settings allow workers, as unset ones do ON_DEMAND_TOO. It starts nothing. */
bool vt_workers_enabled(bool on_demand_too);

/*
 * For a participant that is about to dispatch: the queue, whose workers can do no more than the caller. They are
 * started or replaced if need be. NULL with an AsyncException.
 */
vt_task_queue *vt_workers_open(void);

/* Fails every task if the supervisor has died. */
void vt_workers_check(void);

/* Waits, within a limit, for the cancelled tasks of a request that is ending. */
void vt_workers_drain(uint64_t request);

/* As the process ends. If a thread is stuck it does not return, but exits at once. */
void vt_workers_stop(void);

/* Whether requests come and go, rather than one script being the whole process. */
bool vt_under_web_server(void);

#endif
