/* Ending the commands that a cancelled task has started. */
#ifndef VOLTAIC_OFFLOAD_COMMANDS_H
#define VOLTAIC_OFFLOAD_COMMANDS_H

#include "ext/offload/task_queue.h"

#endif
