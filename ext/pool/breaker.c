#include "ext/pool/breaker.h"

#include "ext/amp/exceptions.h"
#include "ext/engine/exception.h"
#include "ext/pool/slots.h"
#include "ext/wait/cancellation.h"

void vt_breaker_set_state(vt_pool *pool, vt_breaker_state state)
{
    pool->state = state;
    if (state == VT_BREAKER_ACTIVE) {
        pool->probe = 0;
    } else if (state == VT_BREAKER_INACTIVE) {
        vt_slots_dismiss_waiters(pool, VT_POOL_UNAVAILABLE);
    }
}

void vt_breaker_set_strategy(vt_pool *pool, zend_object *strategy)
{
    zend_object *previous = pool->strategy;
    pool->strategy = vt_retain(strategy);
    if (strategy) {
        const HashTable *methods = &strategy->ce->function_table;
        pool->report_success = zend_hash_str_find_ptr(methods, ZEND_STRL("reportsuccess"));
        pool->report_failure = zend_hash_str_find_ptr(methods, ZEND_STRL("reportfailure"));
        pool->should_recover = zend_hash_str_find_ptr(methods, ZEND_STRL("shouldrecover"));
    }
    vt_clear_object(&previous);
}

bool vt_breaker_admits(vt_pool *pool, uint64_t *probe)
{
    if (EXPECTED(pool->state != VT_BREAKER_RECOVERING)) {
        return pool->state == VT_BREAKER_ACTIVE;
    }
    if (!pool->probe) {
        *probe = pool->probe = ++pool->probes_sent;
    }
    return *probe == pool->probe;
}

void vt_breaker_end_probe(vt_pool *pool, uint64_t probe, bool failed)
{
    if (EXPECTED(!probe) || probe != pool->probe) {
        return;
    }
    pool->probe = 0;
    if (failed) {
        vt_breaker_set_state(pool, VT_BREAKER_INACTIVE);
    }
}

void vt_swallow_unless_interrupted(void)
{
    if (EG(exception) && !vt_is_exiting() && !vt_is_cancellation(EG(exception))) {
        zend_clear_exception();
    }
}

/* Passes the first COUNT of the pool and ERROR. Returns whether the method returned true. */
static bool call_strategy(vt_pool *pool, zend_function *method, uint32_t count, zend_object *error)
{
    zend_object *strategy = vt_retain(pool->strategy);
    zval arguments[2], result;
    ZVAL_OBJ(&arguments[0], &pool->std);
    ZVAL_OBJ(&arguments[1], error);
    zend_call_known_instance_method(method, strategy, &result, count, arguments);
    bool agreed = zend_is_true(&result);
    vt_clear_value(&result);
    vt_release_object(strategy);
    vt_swallow_unless_interrupted();
    return agreed;
}

void vt_breaker_consider_recovery(vt_pool *pool)
{
    if (pool->state == VT_BREAKER_INACTIVE && pool->strategy && !pool->closed &&
        call_strategy(pool, pool->should_recover, 0, NULL) && pool->state == VT_BREAKER_INACTIVE) {
        vt_breaker_set_state(pool, VT_BREAKER_RECOVERING);
    }
}

void vt_breaker_report_success(vt_pool *pool)
{
    if (pool->strategy) {
        call_strategy(pool, pool->report_success, 1, NULL);
    }
}

void vt_breaker_report_rejection(vt_pool *pool)
{
    if (pool->strategy) {
        zend_string *message = zend_string_init(ZEND_STRL("Resource validation failed"), false);
        zend_object *error = vt_exception_new(zend_ce_exception, message, 0, NULL);
        call_strategy(pool, pool->report_failure, 2, error);
        vt_release_object(error);
    }
}

/* A callback that ran into a timeout of its own has met a slow service; any other cancellation is the caller's. */
static bool blames_service(zend_object *exception)
{
    if (!vt_is_cancellation(exception)) {
        return true;
    }
    const zval *cause = vt_exception_slot(exception, ZEND_STR_PREVIOUS);
    return Z_TYPE_P(cause) == IS_OBJECT && instanceof_function(Z_OBJCE_P(cause), vt_amp_timeout_exception_class);
}

bool vt_breaker_report_exception(vt_pool *pool)
{
    if (vt_is_exiting()) {
        return false;
    }
    vt_stash stash = vt_exception_stash();
    bool blamed = blames_service(stash.exception);
    if (blamed && pool->strategy) {
        call_strategy(pool, pool->report_failure, 2, stash.exception);
    }
    vt_exception_restore(stash);
    return blamed;
}
