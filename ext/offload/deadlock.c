#include "ext/offload/deadlock.h"
