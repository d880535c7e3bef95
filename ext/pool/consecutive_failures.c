/* Voltaic\ConsecutiveFailures, a strategy for any Async\CircuitBreaker. */
#include "ext/engine/call.h"
#include "ext/pool/pool.h"
#include "loop/clock.h"

#include "ext/pool/consecutive_failures_arginfo.h"

typedef struct consecutive_failures {
    zend_object std;
    zend_long threshold, failures;
    uint64_t cooldown;
    uint64_t probe_at; /* VT_NEVER unless it has opened the breaker: one that was opened by hand stays open. */
} consecutive_failures;

#define THIS_STRATEGY ((consecutive_failures *)Z_OBJ_P(ZEND_THIS))

static zend_object_handlers handlers;

static zend_object *create_strategy(zend_class_entry *class)
{
    consecutive_failures *strategy = vt_object_new(sizeof(*strategy), class, &handlers);
    *strategy = (consecutive_failures){.std = strategy->std, .probe_at = VT_NEVER};
    return &strategy->std;
}

ZEND_METHOD(Voltaic_ConsecutiveFailures, __construct)
{
    zend_long threshold;
    double cooldown;
    ZEND_PARSE_PARAMETERS_START(2, 2)
        Z_PARAM_LONG(threshold)
        Z_PARAM_DOUBLE(cooldown)
    ZEND_PARSE_PARAMETERS_END();
    if (threshold < 1) {
        zend_argument_value_error(1, "must be >= 1");
    } else if (!(cooldown >= 0)) {
        zend_argument_value_error(2, "must be >= 0");
    } else if (THIS_STRATEGY->threshold) {
        zend_throw_error(NULL, "Cannot call constructor twice");
    } else {
        THIS_STRATEGY->threshold = threshold;
        THIS_STRATEGY->cooldown = vt_duration(cooldown);
    }
}

/* What was borrowed before the breaker opened, and comes back while it is open, counts for neither report. */

ZEND_METHOD(Voltaic_ConsecutiveFailures, reportSuccess)
{
    zend_object *source;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_OBJ_OF_CLASS(source, vt_circuit_breaker_class)
    ZEND_PARSE_PARAMETERS_END();
    vt_breaker_state state;
    if (!vt_circuit_breaker_state(source, &state) || state == VT_BREAKER_INACTIVE) {
        return;
    }
    THIS_STRATEGY->failures = 0;
    THIS_STRATEGY->probe_at = VT_NEVER;
    if (state == VT_BREAKER_RECOVERING) {
        vt_call_method(source, "activate", NULL, 0, NULL);
    }
}

ZEND_METHOD(Voltaic_ConsecutiveFailures, reportFailure)
{
    zend_object *source, *error;
    ZEND_PARSE_PARAMETERS_START(2, 2)
        Z_PARAM_OBJ_OF_CLASS(source, vt_circuit_breaker_class)
        Z_PARAM_OBJ_OF_CLASS(error, zend_ce_throwable)
    ZEND_PARSE_PARAMETERS_END();
    consecutive_failures *strategy = THIS_STRATEGY;
    vt_breaker_state state;
    if (!vt_circuit_breaker_state(source, &state) || state == VT_BREAKER_INACTIVE ||
        (state == VT_BREAKER_ACTIVE && ++strategy->failures < strategy->threshold)) {
        return;
    }
    strategy->failures = 0;
    strategy->probe_at = vt_deadline(strategy->cooldown);
    /* A pool reopens by itself if its probe fails; until then, the probe may discard stale resources. */
    if (state == VT_BREAKER_ACTIVE) {
        vt_call_method(source, "deactivate", NULL, 0, NULL);
    }
}

ZEND_METHOD(Voltaic_ConsecutiveFailures, shouldRecover)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(vt_now() >= THIS_STRATEGY->probe_at);
}

void vt_consecutive_failures_register(zend_class_entry *strategy_interface)
{
    vt_class_init(register_class_Voltaic_ConsecutiveFailures(strategy_interface), &handlers, create_strategy,
                  zend_object_std_dtor, zend_std_get_gc);
}
