#include "ext/offload/worker_dump.h"
