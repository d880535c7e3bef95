/* Our own threads, which must stay out of the application's way. */
#ifndef VOLTAIC_OFFLOAD_THREAD_START_H
#define VOLTAIC_OFFLOAD_THREAD_START_H

#include <pthread.h>

#define VT_THREAD_STACK_SIZE ((size_t)8 << 20)

/* Starts a thread that takes none of the application's signals. STACK may be NULL. Returns an error number or 0. */
int vt_thread_start(pthread_t *thread, void *stack, void *(*run)(void *argument), void *argument);

#endif
