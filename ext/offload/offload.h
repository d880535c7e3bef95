/* oxphp_async() and its workers, as other components see them. */
#ifndef VOLTAIC_OFFLOAD_H
#define VOLTAIC_OFFLOAD_H

#include "ext/engine/component.h"

extern const vt_component vt_offload_component;

/* The whole pool's, since the process started. A task that was dispatched ends in one of three counters. */
typedef struct vt_offload_metrics {
    const char *worker_kind; /* "thread" or "process". */
    uint64_t workers;        /* As configured; 0 if the pool is disabled or a setting is bad. */
    /* oxphp_async_tasks_NAME_total. The stranded are among the cancelled. */
    uint64_t dispatched, completed, failed, cancelled, rejected, stranded;
    uint64_t output_discarded_bytes;     /* oxphp_async_output_discarded_bytes_total. */
    uint64_t in_flight, in_flight_limit; /* oxphp_async_tasks_NAME. */
} vt_offload_metrics;

/* Starts nothing and throws nothing. No exception may be pending. */
vt_offload_metrics vt_offload_measure(void);

#endif
