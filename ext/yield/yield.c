#include "ext/yield/yield.h"

const vt_component vt_yield_component = {0};
