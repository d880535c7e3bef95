/* The caller's context: what a closure's result depends on besides its code, its captures and its arguments. */
#ifndef VOLTAIC_CONTEXT_CONTEXT_H
#define VOLTAIC_CONTEXT_CONTEXT_H

#include "ext/engine/component.h"

extern const vt_component vt_context_component;

#endif
