/* Everything that a program sets with a function and that later calls obey: ini values, time zone, encodings... */
#ifndef VOLTAIC_CONTEXT_SETTINGS_H
#define VOLTAIC_CONTEXT_SETTINGS_H

#include "ext/compat.h"

/* The settings in force, by name. Borrowed. It is the same array for as long as nothing changes. */
zend_array *vt_settings_current(void);

/*
 * In a worker: puts in force what vt_settings_current() gave, here or elsewhere. Runs no PHP code and throws nothing.
 * Returns the name of a setting that could not be applied, or NULL.
 */
const char *vt_settings_apply(zend_array *settings);

/* Whether libxml_use_internal_errors() is on in the settings that were last current. */
bool vt_settings_collect_xml_errors(void);

void vt_settings_wrap_builtins(void);
void vt_settings_deactivate(void);

#endif
