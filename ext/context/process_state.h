/*
 * The settings that belong to a process rather than to a request. A worker process simply takes its task's; a worker
 * thread has substitutes (thread_state.h). Each capture function finds VALUE null, and each apply function returns
 * false if the value cannot be put in force.
 */
#ifndef VOLTAIC_CONTEXT_PROCESS_STATE_H
#define VOLTAIC_CONTEXT_PROCESS_STATE_H

#include "ext/compat.h"

void vt_directory_capture(zval *value);
bool vt_directory_apply(const zval *value);
void vt_umask_capture(zval *value);
bool vt_umask_apply(const zval *value);
void vt_variables_capture(zval *value);
bool vt_variables_apply(const zval *value);
void vt_locale_capture(zval *value);
bool vt_locale_apply(const zval *value);
void vt_text_domains_capture(zval *value);
bool vt_text_domains_apply(const zval *value);

/* Whether the request may have changed any of them since the last vt_process_state_mark(). */
bool vt_process_state_changed(void);
void vt_process_state_mark(void);

void vt_process_state_wrap_builtins(void);
void vt_process_state_deactivate(void);

#endif
