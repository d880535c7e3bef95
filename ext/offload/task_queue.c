#include "ext/offload/task_queue.h"

#include "ext/offload/failure.h"
#include "loop/clock.h"
#include "loop/list.h"

#define FOREACH_TASK(task, list) \
    for (vt_task *task = task_after(list, list); task; task = task_after(list, &task->links))

static vt_task *task_after(const vt_arena_list *list, const vt_arena_list *node)
{
    vt_arena_list *next = vt_arena_list_next(list, node);
    return next ? VT_CONTAINER(next, vt_task, links) : NULL;
}

static void add(vt_lock *lock, uint64_t *word, int amount)
{
    vt_lock_set(lock, word, *word + amount);
}

/* Takes a task off the queue or its worker's list. */
static void unlink_task(vt_task_queue *pool, vt_task *task)
{
    vt_arena_list_remove(&pool->lock, &task->links);
    add(&pool->lock, task->state == VT_TASK_QUEUED ? &pool->queued : &((vt_worker *)vt_at(task->worker))->load, -1);
}

/* PLACE is in the task's first cache line, or 0. */
static void prefetch_task(vt_offset place)
{
    if (place) {
        vt_prefetch_for_write(vt_at(place), sizeof(vt_task));
    }
}

static void release_blob(vt_offset blob)
{
    if (blob) {
        vt_object_release(vt_at(blob));
    }
}

static void destroy_task(vt_object *object)
{
    const vt_task *task = (vt_task *)object;
    release_blob(task->input);
    release_blob(task->output);
    release_blob(task->warnings);
}

void vt_task_queue_startup(void)
{
    vt_kinds[VT_KIND_TASK].destroy = destroy_task;
}

vt_task_queue *vt_task_queue_create(const vt_pool_limits *limits, bool under_web_server)
{
    uint32_t places = limits->workers + VT_SPARE_WORKERS;
    vt_task_queue *pool = vt_heap_zalloc(sizeof(*pool) + places * sizeof(vt_worker));
    int slot = pool ? vt_participant_reserve(places + 1) : -1;
    for (uint32_t i = 0; i < places && slot >= 0; i++) {
        vt_worker *worker = &pool->workers[i];
        worker->slot = slot++;
        sem_init(&worker->interrupt_requests, true, 0);
    }
    if (slot < 0) {
        if (pool) {
            vt_heap_free(pool);
        }
        return NULL;
    }
    pool->supervisor_slot = slot;
    pool->application = getpid();
    pool->limits = *limits;
    pool->places = places;
    pool->under_web_server = under_web_server;
    atomic_store(vt_arena_root(VT_ROOT_OFFLOAD), vt_offset_of(pool));
    return pool;
}

void vt_task_queue_prefetch(const vt_task_queue *pool)
{
    vt_prefetch_for_write(&pool->lock, sizeof(pool->lock));
    vt_prefetch_for_write(&pool->queued, VT_CACHE_LINE);
}

static bool takes_tasks(const vt_worker *worker)
{
    return worker->state == VT_WORKER_STARTING || worker->state == VT_WORKER_READY;
}

static uint32_t count_free_workers(vt_task_queue *pool)
{
    uint32_t count = 0;
    VT_FOREACH_WORKER (worker, pool) {
        count += takes_tasks(worker) && worker->load == 0;
    }
    return count;
}

/*
 * Unlocks, and notifies one free worker for each queued task, those that are awake first. If there are too few, it
 * notifies every worker, since only a worker can tell whether its tasks are waiting or computing, and the supervisor
 * if that could start another.
 */
static void unlock_and_notify(vt_task_queue *pool)
{
    uint16_t slots[VT_MAX_WORKERS + VT_SPARE_WORKERS];
    uint32_t count = 0, takers = 0;
    uint64_t wanted = pool->queued;
    bool everyone = wanted > count_free_workers(pool);
    VT_FOREACH_WORKER (worker, pool) {
        takers += takes_tasks(worker);
        if (worker->state == VT_WORKER_READY && (everyone || worker->load == 0)) {
            slots[count++] = worker->slot;
        }
    }
    vt_unlock(&pool->lock);

    if ((everyone && takers < pool->limits.workers) || (wanted && atomic_load(&pool->start_failed))) {
        vt_notify(pool->supervisor_slot);
    }
    for (uint32_t i = 0, awake = 0; wanted < count && awake < wanted && i < count; i++) {
        if (!vt_notifier_asleep(slots[i])) {
            uint16_t other = slots[awake];
            slots[awake++] = slots[i];
            slots[i] = other;
        }
    }
    for (uint32_t i = 0; i < count && i < wanted + (everyone ? count : 0); i++) {
        vt_notify(slots[i]);
    }
}

vt_task *vt_task_queue_submit(vt_task_queue *pool, vt_blob *input, vt_task_origin origin, bool may_wait)
{
    ZEND_ASSERT(origin.depth < VT_TASK_DEPTHS && "the depth chooses a queue");
    vt_task *task = vt_object_create(VT_KIND_TASK, sizeof(*task));
    if (!task) {
        vt_object_release(&input->object);
        pool->rejected++;
        return NULL;
    }
    memset(&task->links, 0, sizeof(*task) - offsetof(vt_task, links));
    task->input = vt_offset_of(input);
    task->origin = origin;
    task->owner = vt_self_slot();
    task->since = vt_now();

    vt_lock_acquire(&pool->lock);
    if (!may_wait && (pool->queued >= pool->limits.queue_capacity ||
                      pool->in_flight >= (uint64_t)pool->limits.tasks_per_worker * pool->limits.workers)) {
        vt_unlock(&pool->lock);
        vt_object_release(&task->object);
        pool->rejected++;
        return NULL;
    }
    vt_arena_list_add(&pool->lock, &pool->queues[origin.depth], &task->links);
    add(&pool->lock, &pool->queued, 1);
    add(&pool->lock, &pool->in_flight, 1);
    add(&pool->lock, &pool->dispatched, 1);
    unlock_and_notify(pool);
    return task;
}

/* Parents that wait for their children may fill a worker, so each depth has a limit of its own, and the last none. */
static vt_task *first_admissible(vt_task_queue *pool, const vt_worker *worker, const uint32_t *loads)
{
    for (uint32_t depth = VT_TASK_DEPTHS; depth-- > 0;) {
        vt_task *task = task_after(&pool->queues[depth], &pool->queues[depth]);
        uint64_t load = depth == 0 ? worker->load : depth < VT_TASK_DEPTHS - 1 ? loads[depth] : 0;
        if (task && load < pool->limits.tasks_per_worker) {
            return task;
        }
    }
    return NULL;
}

vt_task *vt_task_queue_take(vt_task_queue *pool, vt_worker *worker, const uint32_t loads[static VT_TASK_DEPTHS])
{
    /* Whoever queues a task after this look notifies. */
    if (vt_lock_peek(&pool->queued) == 0) {
        return NULL;
    }
    prefetch_task(vt_lock_peek(&pool->queues[0].next));
    vt_prefetch_for_write(worker, VT_CACHE_LINE);
    uint64_t now = vt_now();
    vt_lock_acquire(&pool->lock);
    vt_task *task = first_admissible(pool, worker, loads);
    /* A new task could hold up those that wait here, so free workers go first. */
    if (!task || worker->state != VT_WORKER_READY || (worker->load > 0 && pool->queued <= count_free_workers(pool))) {
        vt_unlock(&pool->lock);
        return NULL;
    }
    __builtin_prefetch(vt_at(task->input));
    __builtin_prefetch(vt_at(task->input + VT_CACHE_LINE));
    vt_prefetch_for_write(&pool->mailboxes[task->owner], sizeof(vt_offset));
    unlink_task(pool, task);
    vt_arena_list_add(&pool->lock, &worker->tasks, &task->links);
    add(&pool->lock, &worker->load, 1);
    vt_lock_set(&pool->lock, &task->state, VT_TASK_RUNNING);
    task->worker = vt_offset_of(worker);
    task->number = ++worker->taken;
    pool->queue_time += now > task->since ? now - task->since : 0;
    task->since = now;
    vt_object_retain(&task->object);
    vt_unlock(&pool->lock);
    return task;
}

/* Ends a task that is queued or running, and unlocks. */
static void end_and_unlock(vt_task_queue *pool, vt_task *task, vt_task_state outcome, vt_blob *output)
{
    vt_lock *lock = &pool->lock;
    bool cancelled = task->cancelled;
    uint32_t slot = task->owner;
    unlink_task(pool, task);
    add(lock, &pool->in_flight, -1);
    add(lock, cancelled ? &pool->cancelled : outcome == VT_TASK_RETURNED ? &pool->completed : &pool->failed, 1);
    vt_lock_set(lock, &task->state, outcome);
    vt_lock_set(lock, &task->output, output ? vt_offset_of(output) : 0);
    task->output_size = output ? (uint32_t)output->object.size : 0;
    if (cancelled) {
        vt_unlock(lock);
        vt_object_release(&task->object);
        return;
    }
    vt_lock_set(lock, &task->links.next, pool->mailboxes[slot]);
    vt_lock_set(lock, &pool->mailboxes[slot], vt_offset_of(task));
    vt_unlock(lock);
    vt_notify(slot);
}

void vt_task_queue_finish(vt_task_queue *pool, vt_task *task, vt_task_state outcome, vt_blob *output)
{
    vt_lock_acquire(&pool->lock);
    if (task->state == VT_TASK_RUNNING) {
        end_and_unlock(pool, task, outcome, output);
        return;
    }
    vt_unlock(&pool->lock);
    if (output) {
        vt_object_release(&output->object);
    }
}

void vt_task_queue_put_back(vt_task_queue *pool, vt_task *task)
{
    vt_lock_acquire(&pool->lock);
    if (task->state != VT_TASK_RUNNING) {
        vt_unlock(&pool->lock);
    } else if (task->cancelled) {
        end_and_unlock(pool, task, VT_TASK_FAILED, NULL);
    } else {
        unlink_task(pool, task);
        const vt_arena_list *queue = &pool->queues[task->origin.depth];
        ZEND_ASSERT(queue->next && "this task has been in the queue, which therefore has its links");
        vt_arena_list_add(&pool->lock, vt_at(queue->next), &task->links);
        add(&pool->lock, &pool->queued, 1);
        vt_lock_set(&pool->lock, &task->state, VT_TASK_QUEUED);
        unlock_and_notify(pool);
    }
}

static void cancel_and_unlock(vt_task_queue *pool, vt_task *task)
{
    vt_lock_set(&pool->lock, &task->cancelled, true);
    if (task->state == VT_TASK_QUEUED) {
        end_and_unlock(pool, task, VT_TASK_FAILED, NULL);
        return;
    }
    vt_worker *worker = task->state == VT_TASK_RUNNING ? vt_at(task->worker) : NULL;
    vt_unlock(&pool->lock);
    if (worker) {
        atomic_store(&worker->has_cancellations, true);
        vt_notify(worker->slot);
        vt_notify(pool->supervisor_slot);
    }
}

void vt_task_queue_cancel(vt_task_queue *pool, vt_task *task)
{
    vt_lock_acquire(&pool->lock);
    cancel_and_unlock(pool, task);
}

void vt_task_queue_collect(vt_task_queue *pool, uint32_t slot, void (*receive)(vt_task *task))
{
    vt_offset latest = vt_lock_peek(&pool->mailboxes[slot]);
    if (!latest) {
        return;
    }
    prefetch_task(latest);
    vt_lock_acquire(&pool->lock);
    vt_offset newest = pool->mailboxes[slot], oldest = 0;
    vt_lock_set(&pool->lock, &pool->mailboxes[slot], 0);
    vt_unlock(&pool->lock);
    while (newest) {
        vt_task *task = vt_at(newest);
        if (task->output) {
            vt_prefetch_for_write(vt_at(task->output), VT_CACHE_LINE);
        }
        vt_prefetch_for_write(vt_at(task->input), (size_t)2 * VT_CACHE_LINE);
        __builtin_prefetch(vt_at(task->worker)); /* The next dispatch reads its load. */
        newest = task->links.next;
        task->links.next = oldest;
        oldest = vt_offset_of(task);
    }
    while (oldest) {
        vt_task *task = vt_at(oldest);
        oldest = task->links.next;
        receive(task);
    }
}

/* SLOT is a worker's, so its tasks are not in the first queue, which can be long. */
static vt_task *find_owned(vt_task_queue *pool, uint32_t slot)
{
    for (uint32_t i = 1; i < VT_TASK_DEPTHS + pool->places_used; i++) {
        const vt_arena_list *list = i < VT_TASK_DEPTHS ? &pool->queues[i] : &pool->workers[i - VT_TASK_DEPTHS].tasks;
        FOREACH_TASK (task, list) {
            if (task->owner == slot && !task->cancelled) {
                return task;
            }
        }
    }
    return NULL;
}

static void discard(vt_task *task)
{
    vt_object_release(&task->object);
}

void vt_task_queue_disown(vt_task_queue *pool, uint32_t slot)
{
    vt_lock_acquire(&pool->lock);
    for (vt_task *task; (task = find_owned(pool, slot)); vt_lock_acquire(&pool->lock)) {
        cancel_and_unlock(pool, task);
    }
    vt_unlock(&pool->lock);
    vt_task_queue_collect(pool, slot, discard);
}

bool vt_task_queue_runs_for(vt_task_queue *pool, uint64_t request, bool give_up)
{
    bool runs = false;
    vt_lock_acquire(&pool->lock);
    VT_FOREACH_WORKER (worker, pool) {
        FOREACH_TASK (task, &worker->tasks) {
            if (task->origin.request == request) {
                runs = true;
                worker->overdue |= give_up;
            }
        }
    }
    vt_unlock(&pool->lock);
    return runs;
}

void vt_task_queue_set_state(vt_task_queue *pool, vt_worker *worker, vt_worker_state state)
{
    vt_lock_acquire(&pool->lock);
    if (state > worker->state || state == VT_WORKER_VACANT) {
        vt_lock_set(&pool->lock, &worker->state, state);
    }
    pool->places_used = MAX(pool->places_used, (uint32_t)(worker - pool->workers) + 1);
    unlock_and_notify(pool);
    vt_notify(pool->supervisor_slot);
    vt_notify(worker->slot);
}

/* Fails up to COUNT tasks from the head of LIST, and returns how many. */
static uint64_t fail_list(vt_task_queue *pool, vt_arena_list *list, uint64_t count, const char *message)
{
    vt_blob *failure = vt_failure_create("OxPHP\\Async\\AsyncException", message);
    uint64_t failed = 0;
    vt_lock_acquire(&pool->lock);
    for (vt_task *task; failed < count && (task = task_after(list, list)); failed++, vt_lock_acquire(&pool->lock)) {
        if (failure) {
            vt_object_retain(&failure->object);
        }
        end_and_unlock(pool, task, VT_TASK_FAILED, failure);
    }
    vt_unlock(&pool->lock);
    if (failure) {
        vt_object_release(&failure->object);
    }
    return failed;
}

uint32_t vt_task_queue_count_cancelled(vt_task_queue *pool, vt_worker *worker)
{
    uint32_t count = 0;
    vt_lock_acquire(&pool->lock);
    FOREACH_TASK (task, &worker->tasks) {
        count += task->cancelled;
    }
    vt_unlock(&pool->lock);
    return count;
}

uint64_t vt_task_queue_longest_run(vt_task_queue *pool, vt_worker *worker)
{
    vt_lock_acquire(&pool->lock);
    const vt_task *oldest = task_after(&worker->tasks, &worker->tasks);
    uint64_t since = oldest ? oldest->since : 0;
    vt_unlock(&pool->lock);
    return since ? vt_now() - since : 0;
}

void vt_task_queue_strand(vt_task_queue *pool, vt_worker *worker, uint64_t number)
{
    vt_lock_acquire(&pool->lock);
    FOREACH_TASK (task, &worker->tasks) {
        if (task->cancelled && (number == 0 || task->number == number) && !atomic_exchange(&task->is_stranded, true)) {
            pool->stranded++;
        }
    }
    vt_unlock(&pool->lock);
}

void vt_task_queue_abandon(vt_task_queue *pool, vt_worker *worker, const char *message)
{
    vt_task_queue_set_state(pool, worker, VT_WORKER_ABANDONED);
    fail_list(pool, &worker->tasks, UINT64_MAX, message);
}

void vt_task_queue_fail_queue(vt_task_queue *pool, const char *message)
{
    VT_FOREACH_WORKER (worker, pool) {
        if (vt_lock_peek(&worker->state) == VT_WORKER_READY) {
            return;
        }
    }
    /* Tasks that are dispatched in answer to these failures deserve another try. */
    uint64_t count = vt_lock_peek(&pool->queued);
    for (uint32_t depth = VT_TASK_DEPTHS; depth-- > 0;) {
        count -= fail_list(pool, &pool->queues[depth], count, message);
    }
}

vt_cancelled_tasks vt_task_queue_find_cancelled(vt_task_queue *pool, vt_worker *worker)
{
    uint64_t running = worker->running;
    vt_cancelled_tasks found = {0};
    if (running & VT_RUNNING_LEFTOVER) {
        found = (vt_cancelled_tasks){.any = true, .running = running};
    }
    if (vt_lock_peek(&worker->load) == 0) {
        return found;
    }
    vt_lock_acquire(&pool->lock);
    FOREACH_TASK (task, &worker->tasks) {
        if (task->cancelled) {
            found.any = true;
            found.any_interruptible |= task->is_interruptible;
            if (task->number == running) {
                found.running = running;
                found.running_is_interruptible = task->is_interruptible;
            }
        }
    }
    vt_unlock(&pool->lock);
    return found;
}
