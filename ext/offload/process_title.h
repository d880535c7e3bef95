/* What ps shows for the supervisor and the worker processes. */
#ifndef VOLTAIC_OFFLOAD_PROCESS_TITLE_H
#define VOLTAIC_OFFLOAD_PROCESS_TITLE_H

#include <sys/types.h>

/* On the main thread. NAME has up to 15 characters, and the command line becomes "NAME (of APPLICATION)". */
void vt_process_title_set(const char *name, pid_t application);

#endif
