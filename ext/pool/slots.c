#include "ext/pool/slots.h"

#include "ext/engine/call.h"
#include "ext/engine/exception.h"
#include "ext/pool/breaker.h"

static zend_always_inline void push(vt_resource_queue *queue, vt_resource *resource)
{
    vt_resource_place *place = UNEXPECTED(resource->place.resource) ? emalloc(sizeof(*place)) : &resource->place;
    place->resource = resource;
    resource->is_borrowed = false;
    vt_list_append(&queue->places, &place->node);
    queue->length++;
}

static zend_always_inline vt_resource *shift(vt_resource_queue *queue)
{
    vt_resource_place *place = VT_CONTAINER(vt_list_shift(&queue->places), vt_resource_place, node);
    vt_resource *resource = place->resource;
    place->resource = NULL;
    if (UNEXPECTED(place != &resource->place)) {
        efree(place);
    }
    queue->length--;
    return resource;
}

static void wake(vt_waiter *waiter, vt_pool_answer answer)
{
    waiter->data = (void *)(uintptr_t)answer;
    if (EXPECTED(!EG(exception))) {
        vt_wake(waiter, NULL);
        return;
    }
    vt_stash stash = vt_exception_stash();
    vt_wake(waiter, NULL);
    vt_exception_restore(stash);
}

void vt_slots_serve(vt_pool *pool)
{
    while (!vt_list_empty(&pool->waiters) && !vt_slots_are_full(pool)) {
        pool->reserved++;
        wake(vt_first_waiter(&pool->waiters), VT_POOL_GRANTED);
    }
}

void vt_slots_dismiss_waiters(vt_pool *pool, vt_pool_answer answer)
{
    while (!vt_list_empty(&pool->waiters)) {
        wake(VT_CONTAINER(pool->waiters.prev, vt_waiter, subscriber.node), answer);
    }
}

static void write_off(vt_resource_table *table, zend_long loans, uint64_t probe)
{
    vt_pool *pool = VT_CONTAINER(table, vt_pool, table);
    pool->active -= loans;
    vt_breaker_end_probe(pool, probe, false);
    if (!vt_list_empty(&pool->waiters) && EG(active) && !CG(unclean_shutdown)) {
        GC_ADDREF(&pool->std);
        vt_slots_serve(pool);
        vt_release_object(&pool->std);
    }
}

void vt_slots_init(vt_pool *pool)
{
    vt_list_init(&pool->idle.places);
    vt_list_init(&pool->postponed.places);
    vt_list_init(&pool->waiters);
    vt_resource_table_init(&pool->table, write_off);
}

void vt_slots_free(vt_pool *pool)
{
    vt_subscribers_drop(&pool->waiters);
    while (pool->idle.length || pool->postponed.length) {
        shift(pool->idle.length ? &pool->idle : &pool->postponed);
    }
    vt_resource_table_free(&pool->table);
}

vt_resource *vt_slot_take_idle(vt_pool *pool)
{
    return shift(&pool->idle);
}

vt_resource *vt_slot_create(vt_pool *pool, uint64_t probe)
{
    zval value;
    if (pool->backend) {
        pool->backend->create(pool, &value);
    } else {
        vt_call(pool->callbacks[VT_POOL_FACTORY], NULL, 0, &value);
    }
    if (EG(exception)) {
        vt_breaker_end_probe(pool, probe, vt_breaker_report_exception(pool));
        return NULL;
    }
    return vt_resource_table_add(&pool->table, &value);
}

/* Returns whether the callback returned false. */
static bool call_with(zend_object *callback, vt_resource *resource)
{
    zval argument, result;
    ZVAL_COPY(&argument, &resource->value);
    vt_call(callback, &argument, 1, &result);
    bool refused = Z_TYPE(result) == IS_FALSE;
    vt_clear_value(&result);
    return refused;
}

vt_check_result vt_slot_run_check(vt_pool *pool, zend_object *check, vt_resource *resource)
{
    if (!check) {
        pool->backend->check_health(&resource->value);
    } else if (call_with(check, resource)) {
        vt_breaker_report_rejection(pool);
        return VT_CHECK_FAILED;
    }
    if (EXPECTED(!EG(exception))) {
        return VT_CHECK_PASSED;
    }
    bool blamed = vt_breaker_report_exception(pool);
    vt_swallow_unless_interrupted();
    return blamed ? VT_CHECK_FAILED : VT_CHECK_ABORTED;
}

void vt_slot_destroy(vt_pool *pool, vt_resource *resource)
{
    vt_stash stash = vt_exception_stash();
    if (pool->callbacks[VT_POOL_DESTRUCTOR]) {
        call_with(pool->callbacks[VT_POOL_DESTRUCTOR], resource);
    }
    vt_resource_table_remove(resource);
    vt_exception_restore(stash);
}

void vt_slot_release(vt_pool *pool)
{
    ZEND_ASSERT(pool->active > 0 && "only the holder of an active slot releases one");
    pool->active--;
    if (!vt_list_empty(&pool->waiters)) {
        vt_slots_serve(pool);
    }
}

static void destroy_postponed(vt_job *job)
{
    vt_pool *pool = (vt_pool *)job->subject;
    if (pool->postponed.length) {
        vt_slot_retire(pool, shift(&pool->postponed));
    }
}

static const vt_job_type retire_job = {.run = destroy_postponed, .name = "Async\\Pool's destructor callback"};

/* The destructor may suspend, which is impossible while the stack unwinds for good, and before PHP 8.4 inside an
 * object's destructor. Once the script's last objects are being destroyed, though, there is no later. */
static bool must_postpone_destructor(const vt_pool *pool)
{
    return pool->callbacks[VT_POOL_DESTRUCTOR] && (vt_is_exiting() || !vt_wait_can_park()) && !vt_request_is_ending();
}

void vt_slot_retire(vt_pool *pool, vt_resource *resource)
{
    if (!must_postpone_destructor(pool)) {
        vt_slot_destroy(pool, resource);
        vt_slot_release(pool);
        return;
    }
    push(&pool->postponed, resource);
    /* If the loop never runs again, the pool's own destructor does the job, even if it has run before. */
    GC_DEL_FLAGS(&pool->std, IS_OBJ_DESTRUCTOR_CALLED);
    vt_stash stash = vt_exception_stash();
    vt_queue(&retire_job, vt_retain(&pool->std), NULL);
    vt_exception_restore(stash);
}

void vt_slot_put_idle(vt_pool *pool, vt_resource *resource)
{
    if (UNEXPECTED(pool->closed)) {
        vt_slot_retire(pool, resource);
        return;
    }
    push(&pool->idle, resource);
    vt_slot_release(pool);
}

void vt_slots_fill(vt_pool *pool)
{
    while (!EG(exception) && !pool->closed && pool->active + pool->idle.length < pool->min &&
           !vt_slots_are_full(pool)) {
        pool->active++;
        vt_slot_refill(pool);
    }
}

void vt_slot_refill(vt_pool *pool)
{
    vt_resource *resource = EG(exception) || pool->closed ? NULL : vt_slot_create(pool, 0);
    if (resource) {
        vt_slot_put_idle(pool, resource);
    } else {
        vt_slot_release(pool);
    }
}

void vt_slots_reclaim(vt_pool *pool)
{
    vt_resource *resource = vt_resource_table_find_dropped_stream(&pool->table);
    if (resource) {
        vt_breaker_end_probe(pool, vt_resource_take_back(resource), false);
        vt_slot_retire(pool, resource);
    }
}

void vt_slots_drain(vt_pool *pool)
{
    /* Counted, since retiring may postpone them again. */
    for (zend_long left = pool->postponed.length; left > 0 && pool->postponed.length; left--) {
        vt_slot_retire(pool, shift(&pool->postponed));
    }
    while (pool->idle.length) {
        pool->active++;
        vt_slot_retire(pool, shift(&pool->idle));
    }
}
