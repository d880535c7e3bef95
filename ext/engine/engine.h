/* The engine component, and what its files do when it starts and stops. */
#ifndef VOLTAIC_ENGINE_ENGINE_H
#define VOLTAIC_ENGINE_ENGINE_H

#include "ext/engine/component.h"

extern const vt_component vt_engine_component;

void vt_coroutines_startup(void);
void vt_coroutines_after_request(void);
void vt_forbid_startup(void);
void vt_objects_after_request(void);
void vt_own_frames_startup(void);
void vt_socket_reads_startup(void);
void vt_stream_events_startup(void);
void vt_stacks_after_request(void);

#endif
