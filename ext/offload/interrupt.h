/*
 * Stops a task that is computing. Each worker has a sentry, a thread that sets the engine's interrupt flag whenever
 * the supervisor asks. A signal would do without the thread, but would cut short another task's sleep().
 */
#ifndef VOLTAIC_OFFLOAD_INTERRUPT_H
#define VOLTAIC_OFFLOAD_INTERRUPT_H

#include "ext/offload/scheduler.h"

typedef struct vt_sentry {
    vt_worker *worker;
    zend_atomic_bool *interrupt;
    zend_fiber **active_fiber;
    pthread_t thread;
    _Atomic bool dismissed;
} vt_sentry;

/* On the worker's thread. Returns an error number or 0. */
int vt_sentry_post(vt_sentry *sentry, vt_worker *worker);
void vt_sentry_dismiss(vt_sentry *sentry);

/* From zend_interrupt_function. True if an exception must now be thrown; false if none can be thrown here. */
bool vt_interrupt_prepare_throw(zend_execute_data *frame);

#endif
