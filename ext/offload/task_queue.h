/*
 * The pool's state in the arena, and every change to it. It serves threads and processes alike and runs no PHP.
 *
 * A task waits in the queue, moves to the list of the worker that takes it, and ends in its owner's mailbox. One
 * reference travels with it. An owner that cancels a task gives it up: it is freed instead of delivered.
 */
#ifndef VOLTAIC_OFFLOAD_TASK_QUEUE_H
#define VOLTAIC_OFFLOAD_TASK_QUEUE_H

#include "ext/ipc/arena_list.h"
#include "ext/ipc/value.h"

#include <semaphore.h>

#define VT_MAX_WORKERS 256

/* Places for replacements, while the workers that they replace are stranded or finishing their tasks. */
#define VT_SPARE_WORKERS 16

/* A task that another task dispatched is one deeper than that. The last depth also stands for all beyond it. */
#define VT_TASK_DEPTHS 4

typedef enum vt_task_state {
    VT_TASK_QUEUED,
    VT_TASK_RUNNING,
    VT_TASK_RETURNED,
    VT_TASK_FAILED,
} vt_task_state;

/* Who dispatched a task. */
typedef struct vt_task_origin {
    uint64_t ticket;  /* The owner's promise id. */
    uint64_t request; /* Where it or its oldest ancestor was dispatched. */
    uint32_t depth;
} vt_task_origin;

/* The words that vt_lock_set() changes are all 64 bits wide. */
typedef struct vt_task {
    vt_object object;
    vt_arena_list links; /* In a mailbox, only the next. */
    uint64_t state, cancelled;
    vt_offset worker;
    vt_offset input, output; /* Blobs that it owns. A failure has no output if the arena was full. */
    vt_offset warnings;      /* Another, or 0: what it raised for the caller's error handler. */
    vt_task_origin origin;
    uint64_t since;                /* By vt_now(): when it was queued, and then when it started. */
    uint64_t number;               /* Its place among the tasks that its worker has taken, from 1. */
    uint32_t output_size;          /* So that its owner can count the output without waiting for that memory. */
    uint16_t owner;                /* A slot. */
    _Atomic bool is_interruptible; /* From the call of its closure until it has received its cancellation. */
    _Atomic bool is_stranded;
} vt_task;

static_assert(sizeof(vt_task) == (size_t)2 * VT_CACHE_LINE,
              "the heap aligns this size, so that no two tasks share a line");

typedef enum vt_worker_state {
    VT_WORKER_VACANT,
    VT_WORKER_STARTING,
    VT_WORKER_READY,
    VT_WORKER_RETIRING,  /* It finishes its tasks, takes no more, and ends. */
    VT_WORKER_ABANDONED, /* Its tasks have been failed. It has yet to end. */
} vt_worker_state;

/* Added to a number in vt_worker.running: that task was cancelled and has ended, but a callback of its own runs. */
#define VT_RUNNING_LEFTOVER (UINT64_C(1) << 63)

typedef struct vt_worker {
    _Alignas(VT_CACHE_LINE) uint64_t state;
    uint64_t load, taken; /* How many tasks it has now, and has had. */
    vt_arena_list tasks;
    uint32_t slot;

    /* Written by the worker. */
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t running; /* The number of the task whose code is running, or 0. */
    _Atomic uint64_t idle_mark; /* Not 0 while only a notification can wake it, and different each time. */
    _Atomic bool has_started;
    pid_t process, thread;
    char exit_reason[1024];

    /* Written by others. */
    _Atomic bool has_cancellations;
    _Atomic bool overdue;     /* It is to be killed. */
    _Atomic uint64_t evicted; /* The number of a stranded task, whose code is to be unwound as by exit(). */
    sem_t interrupt_requests;
    _Atomic bool dump_is_wanted;
    _Atomic vt_offset dump; /* The worker's answer: a C string that belongs to whoever takes it. */

    /* The supervisor's own; in milliseconds. */
    uint64_t held_by, held_since, ending_since;
} vt_worker;

typedef struct vt_pool_limits {
    uint32_t workers, queue_capacity, tasks_per_worker, grace_milliseconds;
    bool on_demand; /* ASYNC_WORKERS is unset: workers start as they are needed, and only for Voltaic\offload(). */
} vt_pool_limits;

typedef struct vt_task_queue {
    vt_lock lock;
    /* What every task changes, the first queue included, fills one cache line. */
    _Alignas(VT_CACHE_LINE) uint64_t queued;
    uint64_t in_flight; /* This and the above include the tasks that are past the limits and wait for room. */
    uint64_t dispatched, completed, failed;
    uint64_t queue_time; /* For which the tasks that have started were queued, in nanoseconds. */
    vt_arena_list queues[VT_TASK_DEPTHS];
    uint64_t cancelled;
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t rejected, stranded, discarded_bytes, ended_workers;
    vt_pool_limits limits;
    uint32_t places;              /* The length of workers. */
    _Atomic uint32_t places_used; /* The rest have always been vacant. */
    uint32_t supervisor_slot;
    pid_t application;
    bool under_web_server;
    _Atomic uint32_t streams_version; /* Advances when the application reopens its standard output or error. */
    _Atomic bool supervised, stopping;
    _Atomic bool start_failed;    /* A worker failed to start, so the next dispatch asks for another try. */
    _Atomic uint32_t idle_caller; /* The application's slot plus 1, while it waits for nothing but the workers. */
    _Alignas(VT_CACHE_LINE) vt_offset mailboxes[VT_MAX_PARTICIPANTS];
    vt_worker workers[];
} vt_task_queue;

#define VT_FOREACH_WORKER(worker, pool) \
    for (vt_worker *worker = (pool)->workers; worker < (pool)->workers + (pool)->places_used; worker++)

/* NULL until a participant of this arena has dispatched a task. */
static inline vt_task_queue *vt_task_queue_get(void)
{
    vt_offset offset = vt_arena.base ? atomic_load(vt_arena_root(VT_ROOT_OFFLOAD)) : 0;
    return offset ? vt_at(offset) : NULL;
}

void vt_task_queue_startup(void);

/* Also reserves the slots of the workers and their supervisor. NULL with errno. */
vt_task_queue *vt_task_queue_create(const vt_pool_limits *limits, bool under_web_server);

/* For one who has been notified and is likely to take or collect a task next: starts to fetch what that changes. */
void vt_task_queue_prefetch(const vt_task_queue *pool);

/* For owners. */

/*
 * Takes over INPUT. The task is borrowed until it is collected or cancelled. NULL if the arena is full or,
 * unless the task MAY_WAIT for room, the pool is.
 */
vt_task *vt_task_queue_submit(vt_task_queue *pool, vt_blob *input, vt_task_origin origin, bool may_wait);

void vt_task_queue_cancel(vt_task_queue *pool, vt_task *task);

/* Empties a slot's mailbox: hands RECEIVE each task with its reference, in the order in which they ended. */
void vt_task_queue_collect(vt_task_queue *pool, uint32_t slot, void (*receive)(vt_task *task));

/* Cancels and frees everything that was dispatched from a worker's slot. */
void vt_task_queue_disown(vt_task_queue *pool, uint32_t slot);

/* Whether any task that descends from REQUEST still runs. With GIVE_UP, marks the workers of those as overdue. */
bool vt_task_queue_runs_for(vt_task_queue *pool, uint64_t request, bool give_up);

/* For workers. */

/*
 * The oldest of the deepest queued tasks, with a reference of the caller's own, unless it is better left to another
 * worker. LOADS says how many tasks of each depth the worker has.
 */
vt_task *vt_task_queue_take(vt_task_queue *pool, vt_worker *worker, const uint32_t loads[static VT_TASK_DEPTHS]);

/* Takes over OUTPUT. Does nothing else if the task has already been failed. */
void vt_task_queue_finish(vt_task_queue *pool, vt_task *task, vt_task_state outcome, vt_blob *output);

/* Returns a task that has not started to the head of the queue. */
void vt_task_queue_put_back(vt_task_queue *pool, vt_task *task);

/* States only advance, except to VT_WORKER_VACANT. Tells the supervisor and the other workers. */
void vt_task_queue_set_state(vt_task_queue *pool, vt_worker *worker, vt_worker_state state);

/* For the supervisor, and a worker that cannot go on. */

uint32_t vt_task_queue_count_cancelled(vt_task_queue *pool, vt_worker *worker);

/* For how long the worker's oldest task has run, or 0. */
uint64_t vt_task_queue_longest_run(vt_task_queue *pool, vt_worker *worker);

/* Counts as stranded the worker's cancelled task with this NUMBER, or for 0 all of them, unless that has been done. */
void vt_task_queue_strand(vt_task_queue *pool, vt_worker *worker, uint64_t number);

/* Abandons WORKER, and fails each of its tasks with an AsyncException. */
void vt_task_queue_abandon(vt_task_queue *pool, vt_worker *worker, const char *message);

/* Fails the queued tasks if no worker is there to take them. */
void vt_task_queue_fail_queue(vt_task_queue *pool, const char *message);

typedef struct vt_cancelled_tasks {
    bool any;
    bool any_interruptible;
    uint64_t running; /* As in vt_worker, if the running code is a cancelled task's; otherwise 0. */
    bool running_is_interruptible;
} vt_cancelled_tasks;

vt_cancelled_tasks vt_task_queue_find_cancelled(vt_task_queue *pool, vt_worker *worker);

#endif
