/* The tasks that a worker is running, and which of them the running code belongs to. */
#ifndef VOLTAIC_OFFLOAD_RUNNING_TASK_H
#define VOLTAIC_OFFLOAD_RUNNING_TASK_H

#include "ext/offload/task_queue.h"

#endif
