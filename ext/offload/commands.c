#include "ext/offload/commands.h"
