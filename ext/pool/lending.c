#include "ext/pool/lending.h"

#include "ext/engine/exception.h"
#include "ext/pool/breaker.h"
#include "loop/clock.h"

/* Behind this many others, a wait is timed by the coarse clock. That is cheaper to read, and its errors of a few
 * milliseconds go either way. */
#define LONG_QUEUE 100

/* Whether the pool serves the caller at all. Asked again after anything that may have run PHP code. */
static zend_always_inline vt_pool_answer admit(vt_pool *pool, vt_pool_request *request)
{
    if (UNEXPECTED(EG(exception))) {
        return VT_POOL_THREW;
    }
    if (UNEXPECTED(pool->closed)) {
        return VT_POOL_CLOSED;
    }
    return vt_breaker_admits(pool, &request->probe) ? VT_POOL_GRANTED : VT_POOL_UNAVAILABLE;
}

/* If granted, a slot is free and the caller is first in line for it. */
static vt_pool_answer wait_for_slot(vt_pool *pool, vt_pool_request *request)
{
    vt_waiter *waiter = vt_wait_begin("pool", &pool->std);
    if (!waiter) {
        return VT_POOL_THREW;
    }
    /* A user's driver has just run, and may have done anything to the pool. */
    vt_pool_answer answer = admit(pool, request);
    if (UNEXPECTED(answer != VT_POOL_GRANTED)) {
        vt_wait_end(waiter);
        return answer;
    }
    waiter->data = (void *)(uintptr_t)VT_POOL_FULL;
    vt_wait_enlist(waiter, &pool->waiters);
    vt_slots_serve(pool);

    if (request->timeout > 0) {
        vt_wait_limit(waiter, (double)request->timeout / 1000);
    }
    if (request->cancellation) {
        vt_wait_cancel_on(waiter, Z_OBJ_P(request->cancellation));
        vt_wait_lend(waiter, request->cancellation);
    }
    if (request->body) {
        vt_wait_lend(waiter, request->body);
    }
    clockid_t clock = pool->begun_waits++ - pool->waits < LONG_QUEUE ? CLOCK_MONOTONIC : CLOCK_MONOTONIC_COARSE;
    uint64_t start = vt_read_clock(clock);
    vt_wait_park(waiter, NULL);
    pool->wait_time += vt_read_clock(clock) - start;
    pool->waits++;
    answer = (vt_pool_answer)(uintptr_t)waiter->data;
    vt_wait_end(waiter);

    if (answer != VT_POOL_GRANTED) {
        return answer;
    }
    pool->reserved--;
    answer = admit(pool, request);
    if (answer != VT_POOL_GRANTED) {
        vt_slots_serve(pool);
    }
    return answer;
}

/* Hands over a resource that has passed its callback, unless the pool has closed meanwhile. */
static vt_pool_answer deliver(vt_pool *pool, vt_pool_request *request, vt_resource *resource)
{
    if (UNEXPECTED(pool->closed)) {
        vt_slot_retire(pool, resource);
        return VT_POOL_CLOSED;
    }
    return vt_pool_grant(request, resource);
}

static vt_pool_answer deliver_new(vt_pool *pool, vt_pool_request *request)
{
    vt_resource *resource = vt_slot_create(pool, request->probe);
    if (!resource) {
        vt_slot_release(pool);
        return VT_POOL_THREW;
    }
    return deliver(pool, request, resource);
}

vt_pool_answer vt_pool_replace(vt_pool *pool, vt_pool_request *request)
{
    vt_slot_destroy(pool, request->resource);
    vt_pool_answer answer = deliver_new(pool, request);
    if (answer != VT_POOL_GRANTED) {
        vt_breaker_end_probe(pool, request->probe, false);
    }
    return answer;
}

/* The slot stays the caller's through any number of rejected resources, so nobody queues twice. */
static vt_pool_answer fill_slot(vt_pool *pool, vt_pool_request *request, bool waited)
{
    pool->active++;
    for (bool reuse = waited ? pool->idle.length > 0 : vt_slots_have_spare(pool); reuse;
         reuse = vt_slots_have_spare(pool)) {
        vt_resource *resource = vt_slot_take_idle(pool);
        if (EXPECTED(vt_slot_check(pool, VT_POOL_BEFORE_ACQUIRE, resource) == VT_CHECK_PASSED)) {
            return deliver(pool, request, resource);
        }
        if (EG(exception)) {
            vt_slot_retire(pool, resource);
            return VT_POOL_THREW;
        }
        vt_slot_destroy(pool, resource);
        vt_pool_answer answer = admit(pool, request);
        if (answer != VT_POOL_GRANTED) {
            vt_slot_release(pool);
            return answer;
        }
    }
    return deliver_new(pool, request);
}

vt_pool_answer vt_pool_acquire_slowly(vt_pool *pool, vt_pool_request *request)
{
    if (request->cancellation && !vt_cancellation_check(Z_OBJ_P(request->cancellation))) {
        return VT_POOL_THREW;
    }
    if (UNEXPECTED(pool->table.streams) && (vt_slots_are_full(pool) || pool->probe)) {
        vt_slots_reclaim(pool);
    }
    if (UNEXPECTED(pool->state == VT_BREAKER_INACTIVE) && !EG(exception)) {
        vt_breaker_consider_recovery(pool);
    }

    vt_pool_answer answer = admit(pool, request);
    bool full = vt_slots_are_full(pool);
    if (answer == VT_POOL_GRANTED && full) {
        answer = request->may_wait ? wait_for_slot(pool, request) : VT_POOL_FULL;
    }
    if (EXPECTED(answer == VT_POOL_GRANTED)) {
        answer = fill_slot(pool, request, full);
    }
    if (EXPECTED(answer == VT_POOL_GRANTED)) {
        return answer;
    }
    vt_breaker_end_probe(pool, request->probe, false);
    return EG(exception) ? VT_POOL_THREW : answer;
}

static zend_always_inline void finish_loan(vt_pool *pool, vt_resource *resource, uint64_t probe, vt_check_result result)
{
    vt_breaker_end_probe(pool, probe, result == VT_CHECK_FAILED);
    if (EXPECTED(result == VT_CHECK_PASSED)) {
        vt_slot_put_idle(pool, resource);
    } else {
        vt_slot_retire(pool, resource);
    }
}

static zend_always_inline void check_and_finish_loan(vt_pool *pool, vt_resource *resource, uint64_t probe)
{
    vt_check_result result = vt_slot_check(pool, VT_POOL_BEFORE_RELEASE, resource);
    if (EXPECTED(result == VT_CHECK_PASSED)) {
        vt_breaker_report_success(pool);
    }
    finish_loan(pool, resource, probe, result);
}

void vt_pool_release_slowly(vt_pool *pool, vt_resource *resource, uint64_t probe)
{
    if (EXPECTED(!EG(exception))) {
        check_and_finish_loan(pool, resource, probe);
    } else if (vt_is_exiting()) {
        finish_loan(pool, resource, probe, VT_CHECK_ABORTED);
    } else {
        vt_stash stash = vt_exception_stash();
        check_and_finish_loan(pool, resource, probe);
        vt_exception_restore(stash);
    }
}

void vt_pool_discard(vt_pool *pool, vt_resource *resource, uint64_t probe, vt_loan_outcome outcome)
{
    bool failed = outcome == VT_LOAN_FAILED;
    if (failed && EG(exception)) {
        failed = vt_breaker_report_exception(pool);
    } else if (failed) {
        vt_breaker_report_rejection(pool);
    } else if (outcome == VT_LOAN_SUCCEEDED && !vt_is_exiting()) {
        vt_stash stash = vt_exception_stash();
        vt_breaker_report_success(pool);
        vt_exception_restore(stash);
    }
    finish_loan(pool, resource, probe, failed ? VT_CHECK_FAILED : VT_CHECK_ABORTED);
}
