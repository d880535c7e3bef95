/* The component that gives Revolt's and Amp's names to us or to the program's own copies. It starts last. */
#ifndef VOLTAIC_ENGINE_LOADING_H
#define VOLTAIC_ENGINE_LOADING_H

#include "ext/engine/component.h"

extern const vt_component vt_loading_component;

#endif
