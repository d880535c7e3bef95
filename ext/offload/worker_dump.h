/* The workers' part of a coroutine dump. */
#ifndef VOLTAIC_OFFLOAD_WORKER_DUMP_H
#define VOLTAIC_OFFLOAD_WORKER_DUMP_H

#include "ext/compat.h"

typedef struct vt_worker_view {
    const char *kind;  /* "process" or "thread". */
    int id;            /* The kernel's; 0 while it starts. */
    const char *state; /* "starting", "ready", "retiring" or "ending". */
    uint32_t tasks, cancelled_tasks;
    uint64_t oldest_task; /* For how long that has run. */
    const char *dump;     /* Its own coroutines; NULL if it has no tasks, or did not answer in time. */
} vt_worker_view;

void vt_worker_dump_startup(void);

/* Set at startup: what a worker answers with. It runs no PHP code. */
extern zend_string *(*vt_worker_dump_own_coroutines)(void);

/* In a worker: answers if it has been asked. It runs no PHP code. */
void vt_worker_dump_answer(void);

/* In the application: asks the workers, blocks for up to a quarter of a second, and visits each. */
void vt_workers_visit(void (*visit)(const vt_worker_view *view, void *context), void *context);

#endif
