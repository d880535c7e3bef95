/* This process's extensions and settings as a php.ini, whichever files, options or pool sections they came from. */
#ifndef VOLTAIC_OFFLOAD_CONFIGURATION_H
#define VOLTAIC_OFFLOAD_CONFIGURATION_H

#include "ext/compat.h"

void vt_configuration_startup(void);

/* It leaves out what the script has changed with ini_set(), and turns off what only suits a web request. */
void vt_configuration_write(smart_str *ini);

/* Whether this is one of the settings that it turns off. */
bool vt_configuration_overrides(const char *name);

#endif
