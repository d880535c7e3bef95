/* What makes {main} continue before the loop ends: its own Suspension, or an exception that nobody caught. */
#ifndef VOLTAIC_REVOLT_INTERRUPT_H
#define VOLTAIC_REVOLT_INTERRUPT_H

#include "ext/revolt/scheduler.h"

/* Sets the interrupt, taking over VALUE. An uncaught exception gives way only to another. */
void vt_driver_interrupt(vt_driver *driver, vt_interrupt_kind kind, zval *value);

/* Clears the interrupt, and throws its exception or moves its value to RESULT, which may be NULL. */
void vt_driver_deliver_interrupt(vt_driver *driver, zval *result);

/* Takes the exception that RUNNER's job left. The error handler starts on it at once, in a fiber of its own; without
 * a handler it becomes the interrupt. */
void vt_report_exception(vt_runner *runner);

#endif
