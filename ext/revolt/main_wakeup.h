/* What makes {main} continue before the loop ends: its own Suspension, or an exception that nobody caught. */
#ifndef VOLTAIC_REVOLT_MAIN_WAKEUP_H
#define VOLTAIC_REVOLT_MAIN_WAKEUP_H

#include "ext/revolt/scheduler.h"

/* Sets the wake-up, taking over VALUE. An uncaught exception gives way only to another. */
void vt_wake_main(vt_driver *driver, vt_wakeup_kind kind, zval *value);

/* Clears the wake-up, and throws its exception or moves its value to RESULT, which may be NULL. */
void vt_deliver_main_wakeup(vt_driver *driver, zval *result);

/* Takes the exception that RUNNER's job left. The error handler starts on it at once, in a fiber of its own; without
 * a handler it wakes {main}. */
void vt_report_exception(vt_runner *runner);

#endif
