#include "ext/offload/running_task.h"
