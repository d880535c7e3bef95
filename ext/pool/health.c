#include "ext/pool/health.h"

#include "ext/engine/exception.h"
#include "ext/pool/slots.h"

static void check_oldest(vt_pool *pool)
{
    pool->active++;
    vt_resource *resource = vt_slot_take_idle(pool);
    if (vt_slot_check(pool, VT_POOL_HEALTHCHECK, resource) == VT_CHECK_PASSED) {
        vt_slot_put_idle(pool, resource);
        return;
    }
    vt_catch_and_ignore();
    if (EG(exception)) {
        vt_slot_retire(pool, resource);
        return;
    }
    vt_slot_destroy(pool, resource);
    vt_slot_refill(pool);
}

/* A round of health checks has no caller to tell, or to cancel, and an outage must not stop the loop. */
static void check_idle(vt_job *job)
{
    vt_pool *pool = ((vt_proxy_object *)job->subject)->target;
    if (!pool || pool->checking_health) {
        return;
    }
    vt_clear_value(&job->value);
    ZVAL_OBJ_COPY(&job->value, &pool->std); /* Alive until the job ends. */
    pool->checking_health = true;
    vt_slots_reclaim(pool);
    zend_long left = pool->callbacks[VT_POOL_HEALTHCHECK] || pool->backend ? pool->idle.length : 0;
    while (left-- > 0 && !EG(exception) && !pool->closed && vt_slots_have_spare(pool)) {
        check_oldest(pool);
    }
    vt_slots_fill(pool);
    pool->checking_health = false;
    vt_catch_and_ignore();
}

static const vt_job_type health_job = {.run = check_idle, .name = "Async\\Pool's health check"};

void vt_health_start(vt_pool *pool, double seconds)
{
    pool->health_proxy = vt_proxy_object_new(pool, NULL);
    if (vt_watch_timer(&pool->health_timer, seconds, true, &health_job, &pool->health_proxy->std)) {
        vt_watch_set_referenced(&pool->health_timer, false);
    }
}

void vt_health_stop(vt_pool *pool)
{
    vt_watch_cancel(&pool->health_timer);
}

void vt_health_report(vt_pool *pool, zend_get_gc_buffer *buffer)
{
    vt_report_object(buffer, pool->health_timer.driver);
}

void vt_health_free(vt_pool *pool)
{
    if (pool->health_proxy) {
        pool->health_proxy->target = NULL;
        vt_release_object(&pool->health_proxy->std);
    }
    vt_watch_abandon(&pool->health_timer);
}
