#include "ext/offload/task_cancellation.h"
