#include "ext/offload/interrupt_thread.h"

#include "loop/thread.h"

#include <sys/eventfd.h>

static void *relay_requests(void *argument)
{
    vt_interrupt_thread *self = argument;
    while (sem_wait(&self->worker->interrupt_requests) != 0 || !self->stopping) {
        zend_atomic_bool_store(self->flag, true);
        if (self->blocking_calls >= 0) {
            eventfd_write(self->blocking_calls, 1);
        }
    }
    return NULL;
}

int vt_interrupt_thread_start(vt_interrupt_thread *self, vt_worker *worker, int blocking_calls)
{
    *self = (vt_interrupt_thread){.worker = worker, .flag = &EG(vm_interrupt), .blocking_calls = blocking_calls};
    return vt_thread_start(&self->thread, NULL, relay_requests, self);
}

void vt_interrupt_thread_stop(vt_interrupt_thread *self)
{
    self->stopping = true;
    vt_worker_interrupt(self->worker);
    pthread_join(self->thread, NULL);
}
