/*
 * All that differs between the two kinds of worker: threads.c provides it on a thread-safe PHP, processes.c on the
 * others. Workers are named by their index in the pool.
 */
#ifndef VOLTAIC_OFFLOAD_HOST_H
#define VOLTAIC_OFFLOAD_HOST_H

#include "ext/offload/scheduler.h"

/* "thread" or "process". */
extern const char vt_host_kind[];

/* For the application. */

/* As each request starts. */
void vt_host_activate(void);

/* Has vt_supervise() run elsewhere, without waiting for it. Throws an AsyncException and returns false if it cannot. */
bool vt_host_start(vt_scheduler *pool);

/* True once, after the supervisor and every worker have died unasked. The caller's doorbell rings when they do. */
bool vt_host_lost(void);

/* Waits for a supervisor that has been told to stop. */
void vt_host_join(void);

/* Whether PHP has threads in mid-request, stuck or lost in a fork, so that it cannot shut down. */
bool vt_host_left_threads(void);

/* For the supervisor. */

/* Has vt_worker_run() called in a request of its own. False with errno. */
bool vt_host_start_worker(vt_scheduler *pool, uint32_t index);

/* If the worker has ended, writes how ("was killed by signal 9 (Killed)") and returns true. */
bool vt_host_reap(uint32_t index, char *how, size_t size);

/* False if that cannot be done. */
bool vt_host_kill(uint32_t index);

/* Until the doorbell rings, a worker ends or the time (negative for none) is up. False if the application is gone. */
bool vt_host_wait(int milliseconds);

#endif
