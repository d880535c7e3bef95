/* The Revolt component: its classes, and what its files do when it starts and stops. */
#ifndef VOLTAIC_REVOLT_REVOLT_H
#define VOLTAIC_REVOLT_REVOLT_H

#include "ext/engine/component.h"

extern const vt_component vt_revolt_component;

extern zend_class_entry *vt_driver_interface, *vt_suspension_interface, *vt_callback_type_enum;

void vt_callback_startup(void);
void vt_driver_startup(void);
void vt_drivers_deactivate(void);
void vt_errors_startup(void);
void vt_event_loop_startup(void);
void vt_event_loop_activate(void);
void vt_event_loop_deactivate(void);
void vt_factory_startup(void);
void vt_fiber_local_startup(void);
void vt_fiber_states_after_request(void);
void vt_runners_activate(void);
void vt_signals_activate(void);
void vt_suspension_startup(void);
void vt_suspensions_deactivate(void);

#endif
