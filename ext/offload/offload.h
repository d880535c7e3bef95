/* oxphp_async() and its workers, as other components see them. */
#ifndef VOLTAIC_OFFLOAD_H
#define VOLTAIC_OFFLOAD_H

#include "ext/engine/component.h"

extern const vt_component vt_offload_component;

/* The whole pool's, since the process started. A task that was dispatched ends in one of three counters. */
typedef struct vt_offload_metrics {
    /* oxphp_async_tasks_NAME_total. The stranded are among the cancelled. */
    uint64_t dispatched, completed, failed, cancelled, rejected, stranded;
    uint64_t output_discarded_bytes;     /* oxphp_async_output_discarded_bytes_total. */
    uint64_t in_flight, in_flight_limit; /* oxphp_async_tasks_NAME. */
    uint64_t waiting_for_room;           /* Tasks of Voltaic\offload() that are not in flight yet. */
    uint64_t queue_time;                 /* In nanoseconds, over all the tasks that have started. */
    uint64_t idle_workers, busy_workers, retiring_workers, ended_workers;
    uint64_t unawaited_results, unawaited_bytes; /* The calling request's alone. */
} vt_offload_metrics;

/* Starts nothing and throws nothing. No exception may be pending. */
vt_offload_metrics vt_offload_measure(void);

#endif
