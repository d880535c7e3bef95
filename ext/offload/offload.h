/* oxphp_async() and its workers, as other components see them. */
#ifndef VOLTAIC_OFFLOAD_H
#define VOLTAIC_OFFLOAD_H

#include "ext/voltaic.h"

extern const vt_component vt_offload_component;

#endif
