#include "ext/offload/worker_dump.h"

#include "ext/engine/hooks.h"
#include "ext/offload/interrupt_thread.h"
#include "ext/offload/running_task.h"
#include "ext/offload/worker_backend.h"
#include "loop/clock.h"

#define PATIENCE (VT_SECOND / 4)

zend_string *(*vt_worker_dump_own_coroutines)(void);
static vt_interrupt_handler next_interrupt_handler;

static void replace_answer(vt_worker *worker, char *answer)
{
    vt_offset old = atomic_exchange(&worker->dump, answer ? vt_offset_of(answer) : 0);
    if (old) {
        vt_heap_free(vt_at(old));
    }
}

void vt_worker_dump_answer(void)
{
    vt_worker *worker = vt_in_worker() ? vt_this_worker->worker : NULL;
    if (worker && worker->dump_is_wanted && atomic_exchange(&worker->dump_is_wanted, false)) {
        zend_string *text = vt_worker_dump_own_coroutines();
        char *answer = vt_heap_alloc(ZSTR_LEN(text) + 1);
        replace_answer(worker, answer ? memcpy(answer, ZSTR_VAL(text), ZSTR_LEN(text) + 1) : NULL);
        zend_string_release(text);
    }
}

static void on_interrupt(zend_execute_data *frame)
{
    vt_worker_dump_answer();
    if (next_interrupt_handler) {
        next_interrupt_handler(frame);
    }
}

static void ask_busy_workers(vt_task_queue *pool)
{
    VT_FOREACH_WORKER (worker, pool) {
        replace_answer(worker, NULL);
        if (vt_lock_peek(&worker->load) > 0) {
            worker->dump_is_wanted = true;
            vt_worker_interrupt(worker);
            vt_notify(worker->slot);
        }
    }
}

static bool is_answering(const vt_worker *worker)
{
    return vt_lock_peek(&worker->load) > 0 && !worker->dump;
}

void vt_workers_visit(void (*visit)(const vt_worker_view *view, void *context), void *context)
{
    static const char *const states[] = {
        [VT_WORKER_STARTING] = "starting",
        [VT_WORKER_READY] = "ready",
        [VT_WORKER_RETIRING] = "retiring",
        [VT_WORKER_ABANDONED] = "ending",
    };
    vt_task_queue *pool = vt_self && !vt_in_worker() ? vt_task_queue_get() : NULL;
    if (!pool) {
        return;
    }
    ask_busy_workers(pool);
    uint64_t deadline = vt_deadline(PATIENCE);
    VT_FOREACH_WORKER (worker, pool) {
        while (is_answering(worker) && vt_now() < deadline) {
            usleep(500);
        }
        worker->dump_is_wanted = false;
        vt_offset answer = atomic_exchange(&worker->dump, 0);
        vt_worker_view view = {
            .kind = vt_backend_kind,
            .id = worker->thread,
            .state = states[vt_lock_peek(&worker->state)],
            .tasks = (uint32_t)vt_lock_peek(&worker->load),
            .cancelled_tasks = vt_task_queue_count_cancelled(pool, worker),
            .oldest_task = vt_task_queue_longest_run(pool, worker),
            .dump = answer ? vt_at(answer) : NULL,
        };
        if (view.state) {
            visit(&view, context);
        }
        if (answer) {
            vt_heap_free(vt_at(answer));
        }
    }
}

void vt_worker_dump_startup(void)
{
    next_interrupt_handler = vt_interrupt_hook(on_interrupt);
}
