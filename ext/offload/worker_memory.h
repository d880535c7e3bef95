/* When a worker has to be replaced for the memory that it holds. */
#ifndef VOLTAIC_OFFLOAD_WORKER_MEMORY_H
#define VOLTAIC_OFFLOAD_WORKER_MEMORY_H

#include "ext/offload/task_queue.h"

#endif
