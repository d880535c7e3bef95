/* The timer that checks a pool's idle resources. It keeps neither the loop nor the pool alive. */
#ifndef VOLTAIC_POOL_HEALTH_H
#define VOLTAIC_POOL_HEALTH_H

#include "ext/pool/pool.h"

void vt_health_start(vt_pool *pool, double seconds);
void vt_health_stop(vt_pool *pool);
void vt_health_report(vt_pool *pool, zend_get_gc_buffer *buffer);
void vt_health_free(vt_pool *pool);

#endif
