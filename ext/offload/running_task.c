#include "ext/offload/running_task.h"

#include "ext/amp/future.h"
#include "ext/context/task_scope.h"
#include "ext/engine/interrupt_points.h"
#include "loop/clock.h"

/* An owner is a task's number, with a vt_code_kind in the low bits. 0 is nobody. */
#define KIND_BITS 2

/* The worker is replaced rather than remember more cancelled tasks than this. */
#define MOST_LEFTOVERS 65536

/* In place of the end of a grace period: the task has been counted as stranded. */
#define COUNTED 0

TSRM_TLS vt_worker_self *vt_this_worker;
void (*vt_running_task_cancel_children)(vt_list *children);

static uint64_t owner_of(uint64_t number, vt_code_kind kind)
{
    return number << KIND_BITS | kind;
}

static uint64_t running_number(void)
{
    return vt_this_worker->owner >> KIND_BITS;
}

uint64_t vt_running_code_task_number(void)
{
    return vt_in_worker() ? running_number() : 0;
}

vt_code_kind vt_running_code_kind(void)
{
    return vt_this_worker->owner & ((1 << KIND_BITS) - 1);
}

void vt_running_code_spare(void)
{
    vt_this_worker->owner = owner_of(running_number(), VT_CODE_SPARED);
}

bool vt_running_code_is_evicted(void)
{
    const vt_worker_self *self = vt_this_worker;
    return (running_number() && running_number() == self->worker->evicted) ||
           (self->current && self->current->is_written_off && vt_running_code_kind() == VT_CODE_CLOSURE);
}

/*
 * Code of a cancelled task that has ended is about to run. It may serve other tasks too, as the reader of a shared
 * connection does, so it is left to run; past the grace period it ends with the worker.
 */
static void enter_leftover(zval *stop_by)
{
    vt_worker_self *self = vt_this_worker;
    self->worker->running = running_number() | VT_RUNNING_LEFTOVER;
    vt_notify(self->pool->supervisor_slot);
    if (Z_LVAL_P(stop_by) != COUNTED && vt_now() > (uint64_t)Z_LVAL_P(stop_by)) {
        ZVAL_LONG(stop_by, COUNTED);
        self->pool->stranded += running_number() != self->worker->evicted;
        vt_worker_retire();
    }
}

static void enter_owner(uint64_t owner)
{
    vt_worker_self *self = vt_this_worker;
    if (owner == self->owner || !vt_in_worker()) {
        return;
    }
    self->owner = owner;
    vt_running_task *running = self->current = owner ? zend_hash_index_find_ptr(&self->tasks, running_number()) : NULL;
    vt_task_scope_enter(running ? running->scope : NULL);
    zval *leftover = owner && !running ? zend_hash_index_find(&self->leftovers, running_number()) : NULL;
    if (UNEXPECTED(leftover || (running && running->is_written_off))) {
        enter_leftover(leftover ? leftover : &(zval){.value.lval = COUNTED});
    } else {
        atomic_store_explicit(&self->worker->running, running ? running->number : 0, memory_order_relaxed);
    }
    if (running && UNEXPECTED(running->has_received_cancellation) && vt_running_code_kind() == VT_CODE_CLOSURE) {
        running->task->is_interruptible = false;
    }
    if (running && UNEXPECTED(running->is_written_off)) {
        vt_interrupt_soon();
    }
}

static uint64_t current_owner(void)
{
    return vt_this_worker->owner;
}

/* The owner of a coroutine or callback that the running code starts. */
static uint64_t pass_on(vt_code_kind kind)
{
    vt_running_task *running = vt_this_worker->current;
    if (running) {
        running->has_callbacks = true;
    }
    bool cleans_up = vt_running_code_kind() == VT_CODE_CLOSURE ? running && running->has_received_cancellation
                                                               : vt_running_code_kind() == VT_CODE_SPARED;
    return running_number() ? owner_of(running_number(), cleans_up ? VT_CODE_SPARED : kind) : 0;
}

static uint64_t owner_for_future(void)
{
    return pass_on(VT_CODE_COROUTINE);
}

static void register_callback(zend_object *closure)
{
    zval *owner = zend_hash_index_lookup(&vt_this_worker->callback_owners, closure->handle);
    ZVAL_LONG(owner, (zend_long)pass_on(VT_CODE_SPARED));
}

static void begin_job(const vt_job *job)
{
    vt_worker_self *self = vt_this_worker;
    if (!vt_in_worker()) {
        return;
    }
    if (atomic_load_explicit(&self->worker->idle_mark, memory_order_relaxed)) {
        self->worker->idle_mark = 0;
    }
    const zend_object *subject = job ? job->subject : NULL;
    const zval *owner = subject && subject->ce == zend_ce_closure
                            ? zend_hash_index_find(&self->callback_owners, subject->handle)
                            : NULL;
    if (subject && subject->ce == vt_future_class) {
        enter_owner(((const vt_future *)subject)->owner);
    } else {
        enter_owner(owner ? (uint64_t)Z_LVAL_P(owner) : 0);
    }
}

/* Otherwise unwinding a stranded task's callback would end the worker, as exit() there does. */
static void job_threw(void)
{
    if (vt_in_worker() && zend_is_unwind_exit(EG(exception)) && vt_running_code_is_evicted() &&
        vt_lock_peek(&vt_this_worker->worker->state) != VT_WORKER_ABANDONED) {
        zend_clear_exception();
    }
}

static const vt_owner_hooks job_hooks = {
    .register_callback = register_callback,
    .begin_job = begin_job,
    .job_threw = job_threw,
    .current = current_owner,
    .restore = enter_owner,
};

vt_running_task *vt_running_task_begin(vt_task *task)
{
    vt_worker_self *self = vt_this_worker;
    vt_running_task *running = emalloc(sizeof(*running));
    *running = (vt_running_task){.task = task, .number = task->number, .fiber = EG(active_fiber)};
    running->scope = vt_task_scope_new();
    vt_list_init(&running->children);
    zend_hash_index_add_new_ptr(&self->tasks, running->number, running);
    self->loads[task->origin.depth]++;
    enter_owner(owner_of(running->number, VT_CODE_CLOSURE));
    return running;
}

static void remember_leftover(const vt_running_task *running)
{
    vt_worker_self *self = vt_this_worker;
    zval *stop_by = zend_hash_index_lookup(&self->leftovers, running->number);
    ZVAL_LONG(stop_by, running->task->is_stranded ? COUNTED : (zend_long)running->stop_by);
    if (zend_hash_num_elements(&self->leftovers) > MOST_LEFTOVERS) {
        vt_worker_retire();
    }
}

void vt_running_task_end(vt_running_task *running)
{
    vt_worker_self *self = vt_this_worker;
    ZEND_ASSERT(vt_in_worker() && running->fiber == EG(active_fiber) && "a task ends where it began");
    vt_task_scope *scope = running->scope;
    running->scope = NULL;
    vt_task_scope_free(scope);
    if (running->stop_by && running->has_callbacks) {
        remember_leftover(running);
    }
    enter_owner(0);
    zend_hash_index_del(&self->tasks, running->number);
    self->loads[running->task->origin.depth]--;
    self->written_off -= running->is_written_off;
    vt_running_task_cancel_children(&running->children);
    if (running->commands) {
        zend_array_destroy(running->commands);
    }
    efree(running);
    if (!zend_hash_num_elements(&self->tasks)) {
        vt_running_task_cancel_children(&self->orphans);
    }
}

void vt_running_tasks_open(vt_task_queue *pool, vt_worker *worker)
{
    ZEND_ASSERT(!vt_this_worker && "a request is one worker");
    vt_worker_self *self = vt_this_worker = emalloc(sizeof(*self));
    *self = (vt_worker_self){.pool = pool, .worker = worker, .generation = vt_arena.generation};
    HashTable *tables[] = {&self->tasks, &self->callback_owners, &self->leftovers};
    for (size_t i = 0; i < sizeof(tables) / sizeof(tables[0]); i++) {
        zend_hash_init(tables[i], 0, NULL, NULL, false);
        zend_hash_real_init_mixed(tables[i]);
    }
    vt_list_init(&self->orphans);
    vt_future_task_owner = owner_for_future;
    vt_job_owners = &job_hooks;
}

void vt_running_tasks_close(void)
{
    vt_worker_self *self = vt_this_worker;
    if (self) {
        vt_future_task_owner = NULL;
        vt_job_owners = NULL;
        vt_this_worker = NULL;
        zend_hash_destroy(&self->tasks);
        zend_hash_destroy(&self->callback_owners);
        zend_hash_destroy(&self->leftovers);
        efree(self);
    }
}
