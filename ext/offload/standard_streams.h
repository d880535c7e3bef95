/*
 * A daemon closes STDOUT and STDERR and opens its log in their place, perhaps again at each rotation. The workers
 * follow without a restart: the application leaves both descriptors in a socket, from which each worker takes copies.
 */
#ifndef VOLTAIC_OFFLOAD_STANDARD_STREAMS_H
#define VOLTAIC_OFFLOAD_STANDARD_STREAMS_H

#include "ext/offload/task_queue.h"

/* For the application. */

/* The descriptor itself if workers may have it as STDOUT_FILENO or STDERR_FILENO, or else -1. */
int vt_standard_stream(int descriptor);

/* Before the workers of a script start; a web server's have no streams to follow. False with errno. */
bool vt_standard_streams_open(void);
void vt_standard_streams_close(void);

/* The end that workers read, or -1. */
int vt_standard_streams_socket(void);

/* Before a dispatch: sends the streams if they have changed. False with errno. */
bool vt_standard_streams_publish(vt_task_queue *queue);

/* For the supervisor and the workers. */

/* In another process than the application's: where the socket is. */
void vt_standard_streams_attach(int socket, const vt_task_queue *queue);

/* Before each task, and when notified. Next to free if nothing has changed. */
void vt_standard_streams_follow(const vt_task_queue *queue);

#endif
