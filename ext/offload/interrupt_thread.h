/*
 * Each worker has a thread that sets the engine's interrupt flag whenever the supervisor asks. A signal would do
 * without the thread, but would cut short another task's sleep().
 */
#ifndef VOLTAIC_OFFLOAD_INTERRUPT_THREAD_H
#define VOLTAIC_OFFLOAD_INTERRUPT_THREAD_H

#include "ext/offload/task_queue.h"

typedef struct vt_interrupt_thread {
    vt_worker *worker;
    zend_atomic_bool *flag;
    int blocking_calls;
    pthread_t thread;
    _Atomic bool stopping;
} vt_interrupt_thread;

/* On the worker's thread. It also writes to the eventfd BLOCKING_CALLS, unless that is -1. An error number or 0. */
int vt_interrupt_thread_start(vt_interrupt_thread *self, vt_worker *worker, int blocking_calls);
void vt_interrupt_thread_stop(vt_interrupt_thread *self);

/* From any participant. */
static inline void vt_worker_interrupt(vt_worker *worker)
{
    sem_post(&worker->interrupt_requests);
}

#endif
