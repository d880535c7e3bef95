/* Noticing that the application and its workers all wait for each other. */
#ifndef VOLTAIC_OFFLOAD_DEADLOCK_H
#define VOLTAIC_OFFLOAD_DEADLOCK_H

#include "ext/offload/task_queue.h"

#endif
