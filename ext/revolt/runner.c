/* The Fiber object behind a runner. */
#include "ext/revolt/scheduler.h"

#include "ext/revolt/revolt.h"

#include <pthread.h>

zend_object_handlers vt_runner_handlers;

static void free_runner(zend_object *object)
{
    vt_runner *runner = (vt_runner *)object;
    ZEND_ASSERT((runner->driver->in_charge != runner || !EG(active)) && "vt_driver_run() owns the runner in charge");
    if (vt_list_linked(&runner->idle_node)) {
        vt_list_remove(&runner->idle_node);
        runner->driver->idle_count--;
    }
    vt_coroutine_free(&runner->coroutine);
    vt_fiber_state_free(&runner->state);
    vt_job_release(&runner->job);
    vt_release_object(&runner->driver->std);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    vt_runner *runner = (vt_runner *)object;
    HashTable *symbols;
    zend_get_gc_buffer *buffer = vt_coroutine_report(&runner->coroutine, &symbols);
    vt_job_report(&runner->job, buffer);
    vt_fiber_state_report(&runner->state, buffer);
    vt_report_object(buffer, &runner->driver->std);
    zend_get_gc_buffer_use(buffer, table, count);
    return symbols;
}

static void init_handlers(void)
{
    vt_coroutine_handlers_init(&vt_runner_handlers);
    vt_runner_handlers.free_obj = free_runner;
    vt_runner_handlers.get_gc = get_gc;
}

void vt_runners_activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, init_handlers);
}

vt_runner *vt_runner_new(vt_driver *driver, void (*body)(vt_coroutine *))
{
    vt_runner *runner = vt_coroutine_new(sizeof(vt_runner), &vt_runner_handlers, body);
    if (runner) {
        runner->driver = driver;
        GC_ADDREF(&driver->std);
        vt_fiber_state_init(&runner->state, &runner->coroutine.fiber, true);
        vt_list_init(&runner->idle_node);
    }
    return runner;
}
