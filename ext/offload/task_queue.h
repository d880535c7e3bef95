/*
 * The pool's state in the arena, and every change to it. It serves threads and processes alike and runs no PHP.
 *
 * A task waits in the one queue, moves to the list of the worker that takes it, and ends in its owner's mailbox. One
 * reference travels with it. An owner that cancels a task gives it up: it is freed instead of delivered.
 */
#ifndef VOLTAIC_OFFLOAD_TASK_QUEUE_H
#define VOLTAIC_OFFLOAD_TASK_QUEUE_H

#include "ext/ipc/arena_list.h"
#include "ext/ipc/value.h"

#include <semaphore.h>

#define VT_MAX_WORKERS 256

/* Places for replacements, while the workers that they replace are stranded or finishing their tasks. */
#define VT_SPARE_WORKERS 8

typedef enum vt_task_state {
    VT_TASK_QUEUED,
    VT_TASK_RUNNING,
    VT_TASK_RETURNED,
    VT_TASK_FAILED,
} vt_task_state;

/* The words that vt_lock_set() changes are all 64 bits wide. */
typedef struct vt_task {
    vt_object object;
    vt_arena_list links; /* In a mailbox, only the next. */
    uint64_t state, cancelled;
    vt_offset worker;
    vt_offset code, input, output; /* Blobs that it owns. A failure has no output if the arena was full. */
    uint64_t ticket;               /* The owner's promise id. */
    uint64_t request;              /* Where it or its oldest ancestor was dispatched. */
    uint32_t owner;                /* A slot. */
    _Atomic uintptr_t fiber;       /* Where it runs, until it has been told of its cancellation. */
    uint64_t unresponsive_since;   /* The supervisor's own. */
} vt_task;

typedef enum vt_worker_state {
    VT_WORKER_VACANT,
    VT_WORKER_STARTING,
    VT_WORKER_READY,
    VT_WORKER_RETIRING,  /* It finishes its tasks, takes no more, and ends. */
    VT_WORKER_ABANDONED, /* Its tasks have been failed. It has yet to end. */
} vt_worker_state;

typedef struct vt_worker {
    _Alignas(VT_CACHE_LINE) uint64_t state;
    uint64_t load;
    vt_arena_list tasks;
    uint32_t slot;
    _Alignas(VT_CACHE_LINE) _Atomic bool has_cancellations;
    _Atomic bool overdue;           /* It has had long enough to stop a cancelled task. */
    _Atomic uintptr_t active_fiber; /* As its sentry last saw. */
    sem_t sentry;
    _Atomic bool has_started;
    char last_words[1024]; /* Why it could not start. */
} vt_worker;

typedef struct vt_pool_limits {
    uint32_t workers, queue_capacity, tasks_per_worker, grace_milliseconds;
} vt_pool_limits;

typedef struct vt_task_queue {
    vt_lock lock;
    _Alignas(VT_CACHE_LINE) vt_arena_list queue;
    uint64_t queued, in_flight;
    uint64_t dispatched, completed, failed, cancelled;
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t rejected, stranded, discarded_bytes;
    vt_pool_limits limits;
    uint32_t places; /* The length of workers. */
    uint32_t supervisor_slot;
    bool under_web_server;
    _Atomic uint32_t streams_version; /* Advances when the application reopens its standard output or error. */
    _Atomic bool supervised, stopping;
    _Atomic bool short_handed; /* A worker failed to start, so the next dispatch asks for another try. */
    vt_offset mailboxes[VT_MAX_PARTICIPANTS];
    vt_worker workers[];
} vt_task_queue;

/* NULL until a participant of this arena has dispatched a task. */
static inline vt_task_queue *vt_task_queue_get(void)
{
    vt_offset offset = vt_arena.base ? atomic_load(vt_arena_root(VT_ROOT_OFFLOAD)) : 0;
    return offset ? vt_at(offset) : NULL;
}

void vt_task_queue_startup(void);

/* Also reserves the slots of the workers and their supervisor. NULL with errno. */
vt_task_queue *vt_task_queue_create(const vt_pool_limits *limits, bool under_web_server);

/* For owners. */

/* Takes over INPUT and retains CODE. The task is borrowed until it is collected or cancelled. NULL if full. */
vt_task *vt_task_queue_submit(vt_task_queue *pool, vt_blob *code, vt_blob *input, uint64_t ticket, uint64_t request);

void vt_task_queue_cancel(vt_task_queue *pool, vt_task *task);

/* Empties a slot's mailbox: hands RECEIVE each task with its reference, in the order in which they ended. */
void vt_task_queue_collect(vt_task_queue *pool, uint32_t slot, void (*receive)(vt_task *task));

/* Cancels and frees everything that was dispatched from a slot. */
void vt_task_queue_disown(vt_task_queue *pool, uint32_t slot);

/* Whether any task that descends from REQUEST still runs. With GIVE_UP, marks the workers of those as overdue. */
bool vt_task_queue_runs_for(vt_task_queue *pool, uint64_t request, bool give_up);

/* For workers. */

/* The oldest queued task with a reference of the caller's own, unless it is better left to another worker. */
vt_task *vt_task_queue_take(vt_task_queue *pool, vt_worker *worker);

/* Takes over OUTPUT. Does nothing else if the task has already been failed. */
void vt_task_queue_finish(vt_task_queue *pool, vt_task *task, vt_task_state outcome, vt_blob *output);

/* Returns a task that has not started to the head of the queue. */
void vt_task_queue_put_back(vt_task_queue *pool, vt_task *task);

/* States only advance, except to VT_WORKER_VACANT. Tells the supervisor and the other workers. */
void vt_task_queue_set_state(vt_task_queue *pool, vt_worker *worker, vt_worker_state state);

/* For the supervisor, and a worker that cannot go on. */

uint32_t vt_task_queue_count_cancelled(vt_task_queue *pool, vt_worker *worker);

/* Abandons WORKER, and fails each of its tasks with an AsyncException. */
void vt_task_queue_abandon(vt_task_queue *pool, vt_worker *worker, const char *message);

/* Fails the queued tasks if no worker is there to take them. */
void vt_task_queue_fail_queue(vt_task_queue *pool, const char *message);

/* Whether WORKER has a cancelled task that it has yet to tell. Notes for how long one has run regardless. */
bool vt_task_queue_inspect(vt_task_queue *pool, vt_worker *worker, uint64_t now, uint64_t *unresponsive_for);

#endif
