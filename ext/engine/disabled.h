/* The built-in functions and classes that disable_functions and disable_classes have taken away. */
#ifndef VOLTAIC_ENGINE_DISABLED_H
#define VOLTAIC_ENGINE_DISABLED_H

#include "ext/compat.h"

/* Before a request: removes every built-in function but those whose lower-case names are keys of ALLOWED. */
void vt_functions_disable_others(const HashTable *allowed);

/* The setting does not tell: php-fpm adds a pool's classes to those of php.ini, and shows only the pool's. */
bool vt_class_is_disabled(const zend_class_entry *class);

/* Before a request. Does nothing if there is no such class or it is disabled already. */
void vt_class_disable(const char *lower_case_name);

#endif
