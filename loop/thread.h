/* Our own threads, which must stay out of the application's way. */
#ifndef VOLTAIC_LOOP_THREAD_H
#define VOLTAIC_LOOP_THREAD_H

#include <pthread.h>

#define VT_THREAD_STACK_SIZE ((size_t)8 << 20)

/* Starts a thread that takes none of the application's signals. Returns an error number or 0. One that runs PHP code
 * brings a STACK, and leaves its own faults to the process's handlers; others pass NULL. */
int vt_thread_start(pthread_t *thread, void *stack, void *(*run)(void *argument), void *argument);

#endif
