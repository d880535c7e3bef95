/* The worker's side of cancelling a task. */
#ifndef VOLTAIC_OFFLOAD_TASK_CANCELLATION_H
#define VOLTAIC_OFFLOAD_TASK_CANCELLATION_H

#include "ext/offload/task_queue.h"

#endif
