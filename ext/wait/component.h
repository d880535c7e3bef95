/* The wait component, and what its files do when it starts and stops. */
#ifndef VOLTAIC_WAIT_COMPONENT_H
#define VOLTAIC_WAIT_COMPONENT_H

#include "ext/engine/component.h"

extern const vt_component vt_wait_component;

void vt_cancellation_startup(void);
void vt_null_cancellation_startup(void);
void vt_source_startup(void);
void vt_wait_startup(void);
void vt_wait_deactivate(void);
void vt_wait_after_request(void);

#endif
