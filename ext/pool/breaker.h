/* A pool's circuit breaker: who may pass, and what its strategy hears. */
#ifndef VOLTAIC_POOL_BREAKER_H
#define VOLTAIC_POOL_BREAKER_H

#include "ext/pool/pool.h"

void vt_breaker_set_state(vt_pool *pool, vt_breaker_state state);

/* STRATEGY is borrowed, and may be NULL. */
void vt_breaker_set_strategy(vt_pool *pool, zend_object *strategy);

/* Whether a caller may go on. PROBE starts as 0, and receives a number if the caller becomes the probe. */
bool vt_breaker_admits(vt_pool *pool, uint64_t *probe);

/* Every probe number comes back here. Harmless with 0 or one that has lapsed. */
void vt_breaker_end_probe(vt_pool *pool, uint64_t probe, bool failed);

/* The calls to the strategy. None may start with an exception pending, and they leave only what interrupts. */
void vt_breaker_consider_recovery(vt_pool *pool);
void vt_breaker_report_success(vt_pool *pool);
void vt_breaker_report_rejection(vt_pool *pool);

/* Reports the pending exception, and leaves it pending. Returns false if it says nothing about the service. */
bool vt_breaker_report_exception(vt_pool *pool);

/* Clears the pending exception, unless it interrupts: a cancellation, exit(), or the fiber's destruction. */
void vt_swallow_unless_interrupted(void);

#endif
