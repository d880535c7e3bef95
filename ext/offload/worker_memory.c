#include "ext/offload/worker_memory.h"
