/* The transfer component: code on its way to workers. */
#ifndef VOLTAIC_TRANSFER_TRANSFER_H
#define VOLTAIC_TRANSFER_TRANSFER_H

#include "ext/engine/component.h"

extern const vt_component vt_transfer_component;

#endif
