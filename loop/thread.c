#include "loop/thread.h"

#include <signal.h>

int vt_thread_start(pthread_t *thread, void *stack, void *(*run)(void *argument), void *argument)
{
    sigset_t blocked, before;
    sigfillset(&blocked);
    if (stack) {
        sigdelset(&blocked, SIGSEGV);
        sigdelset(&blocked, SIGBUS);
    }
    pthread_attr_t attributes;
    pthread_attr_init(&attributes);
    if (stack) {
        pthread_attr_setstack(&attributes, stack, VT_THREAD_STACK_SIZE);
    }
    pthread_sigmask(SIG_SETMASK, &blocked, &before);
    int error = pthread_create(thread, &attributes, run, argument);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    pthread_attr_destroy(&attributes);
    return error;
}
