/* Blocking calls that wait only in their own coroutine. */
#ifndef VOLTAIC_YIELD_YIELD_H
#define VOLTAIC_YIELD_YIELD_H

#include "ext/engine/component.h"

extern const vt_component vt_yield_component;

#endif
