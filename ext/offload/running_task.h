/*
 * The tasks that this worker is running, and which of them the running code belongs to. A task owns its closure, the
 * coroutines and Fibers that it starts, the callbacks that it gives to the loop, and whatever those start in turn.
 */
#ifndef VOLTAIC_OFFLOAD_RUNNING_TASK_H
#define VOLTAIC_OFFLOAD_RUNNING_TASK_H

#include "ext/offload/task_queue.h"
#include "loop/list.h"

typedef struct vt_running_task {
    vt_task *task;               /* The caller of vt_running_task_begin() holds it. */
    uint64_t number;             /* The task's, kept here since the child of a fork cannot read the arena. */
    zend_fiber *fiber;           /* Where its closure runs. */
    vt_list children;            /* The promises that end with it. */
    HashTable *commands;         /* The process ids that proc_open() gave it, as keys, or NULL. */
    struct vt_task_scope *scope; /* Owned: its context, buffers and handlers. */
    bool has_callbacks;          /* It has started coroutines or callbacks, which may outlive it. */

    /* task_cancellation.c */
    uint64_t stop_by;                        /* The end of its grace period; 0 until its cancellation is noticed. */
    uint64_t first_interrupt, passed_points; /* Since when, and how often, interrupting it has been put off. */
    bool has_received_cancellation;
    bool has_made_stateful_call;
    bool is_written_off; /* It is stranded, and the worker does not wait for it. */
} vt_running_task;

typedef struct vt_worker_self {
    vt_task_queue *pool;
    vt_worker *worker;
    uint32_t generation;
    HashTable tasks; /* Of vt_running_task, by number. */
    uint32_t loads[VT_TASK_DEPTHS], written_off;
    vt_running_task *current; /* The owner of the running code; NULL if it has none, or that has ended. */
    uint64_t request;         /* The latest task's. */
    vt_list orphans;          /* The promises that code without a running task has made. */

    /* running_task.c */
    uint64_t owner;
    HashTable callback_owners; /* By the closure's handle. */
    HashTable leftovers;       /* The end of the grace period of each cancelled task that had callbacks, by number. */
} vt_worker_self;

/* NULL outside a worker. It lasts until the request ends, since tasks that are still parked unwind only then. */
extern TSRM_TLS vt_worker_self *vt_this_worker;

/* False, too, in the child of a fork. */
static inline bool vt_in_worker(void)
{
    return vt_this_worker && vt_this_worker->generation == vt_arena.generation;
}

static inline vt_running_task *vt_running_task_current(void)
{
    return vt_in_worker() ? vt_this_worker->current : NULL;
}

/* The worker takes no new task, and is replaced. */
static inline void vt_worker_retire(void)
{
    if (vt_lock_peek(&vt_this_worker->worker->state) < VT_WORKER_RETIRING) {
        vt_task_queue_set_state(vt_this_worker->pool, vt_this_worker->worker, VT_WORKER_RETIRING);
    }
}

void vt_running_tasks_open(vt_task_queue *pool, vt_worker *worker);
void vt_running_tasks_close(void);

/* On the fiber that is to run TASK, which from here on owns the running code. */
vt_running_task *vt_running_task_begin(vt_task *task);
void vt_running_task_end(vt_running_task *running);

/* Set at startup: cancels and unlinks a list of promises whose task has ended. */
extern void (*vt_running_task_cancel_children)(vt_list *children);

typedef enum vt_code_kind {
    VT_CODE_CLOSURE,   /* The task's own call stack. */
    VT_CODE_COROUTINE, /* That of Amp\async(), or of a Future's map(), catch() or finally(). */
    VT_CODE_SPARED,    /* A loop callback, or a coroutine that has received, or cleans up after, a cancellation. */
} vt_code_kind;

/* The number of the task that the running code belongs to, even if that has ended, or 0. */
uint64_t vt_running_code_task_number(void);

/* Which part of its task the running code is. */
vt_code_kind vt_running_code_kind(void);

/* The running coroutine, and what it starts from now on, is VT_CODE_SPARED. */
void vt_running_code_spare(void);

/* Whether the running code is a stranded task's, and must be unwound as by exit(). */
bool vt_running_code_is_evicted(void);

#endif
