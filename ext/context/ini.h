/* The ini values that a request has changed. Workers start with the values that it began with. */
#ifndef VOLTAIC_CONTEXT_INI_H
#define VOLTAIC_CONTEXT_INI_H

#include "ext/compat.h"

/* Makes CHANGES an array: name => [value, who may change it]. */
void vt_ini_capture(zval *changes);

/*
 * Undoes every change that CHANGES lacks, and makes those that it has. What the worker had changed before its first
 * task stays unless CHANGES has it. Returns the name of a setting that refused its value, or NULL.
 */
const char *vt_ini_apply(zend_array *changes);

/* Whether any value differs from what it was at the last vt_ini_mark(). */
bool vt_ini_changed(void);
void vt_ini_mark(void);

void vt_ini_deactivate(void);

#endif
