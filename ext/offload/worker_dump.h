/* The workers' part of a coroutine dump. */
#ifndef VOLTAIC_OFFLOAD_WORKER_DUMP_H
#define VOLTAIC_OFFLOAD_WORKER_DUMP_H

#include "ext/offload/task_queue.h"

#endif
