/*
 * Stops a task that is computing. Each worker has a sentry, a thread that sets the engine's interrupt flag whenever
 * the supervisor asks. A signal would do without the thread, but would cut short another task's sleep().
 */
#ifndef VOLTAIC_OFFLOAD_INTERRUPT_THREAD_H
#define VOLTAIC_OFFLOAD_INTERRUPT_THREAD_H

#include "ext/offload/task_queue.h"

typedef struct vt_interrupt_thread {
    vt_worker *worker;
    zend_atomic_bool *interrupt;
    zend_fiber **active_fiber;
    pthread_t thread;
    _Atomic bool dismissed;
} vt_interrupt_thread;

/* On the worker's thread. Returns an error number or 0. */
int vt_interrupt_thread_start(vt_interrupt_thread *sentry, vt_worker *worker);
void vt_interrupt_thread_stop(vt_interrupt_thread *sentry);

/* From zend_interrupt_function. True if an exception must now be thrown; false if none can be thrown here. */
bool vt_interrupt_prepare_throw(zend_execute_data *frame);

#endif
