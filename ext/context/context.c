#include "ext/context/context.h"

const vt_component vt_context_component = {0};
