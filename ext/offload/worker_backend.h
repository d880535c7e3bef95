/*
 * All that differs between the two kinds of worker: threads.c provides it on a thread-safe PHP, processes.c on the
 * others. Workers are named by their index in the pool.
 */
#ifndef VOLTAIC_OFFLOAD_WORKER_BACKEND_H
#define VOLTAIC_OFFLOAD_WORKER_BACKEND_H

#include "ext/compat.h"
#include "ext/offload/task_queue.h"

/* "thread" or "process". */
extern const char vt_backend_kind[];

/* For the application. */

/* As PHP starts, and as each request does. */
void vt_backend_startup(void);
void vt_backend_activate(void);

/*
 * Has vt_supervise() run elsewhere, without waiting for it. RESTRICTIONS is borrowed until it has been joined or lost.
 * Throws an AsyncException and returns false if it cannot.
 */
bool vt_backend_start(vt_task_queue *queue, const zend_string *restrictions);

/* True once, after the supervisor and every worker have died unasked. The caller is notified when they do. */
bool vt_backend_lost(void);

/* Waits, within a limit, for a supervisor that has been told to stop. After false, call it again unless IS_FINAL. */
bool vt_backend_join(vt_task_queue *queue, bool is_final);

/* Whether PHP has threads in mid-request, stuck or lost in a fork, so that it cannot shut down. */
bool vt_backend_left_threads(void);

/* For the supervisor. */

/* Has vt_worker_run() called in a request of its own. False with errno. */
bool vt_backend_start_worker(vt_task_queue *queue, uint32_t index);

/* If the worker has ended, writes how ("was killed by signal 9 (Killed)") and returns true. */
bool vt_backend_reap(uint32_t index, char *how, size_t size);

/* False if that cannot be done. */
bool vt_backend_kill(uint32_t index);

/* Until it is notified, a worker ends or the time (negative for none) is up. False if the application is gone. */
bool vt_backend_wait(int milliseconds);

#endif
