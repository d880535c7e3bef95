/* The caller's autoloaders. A worker runs copies of them, in their order, when a task needs a class. */
#ifndef VOLTAIC_CONTEXT_AUTOLOADERS_H
#define VOLTAIC_CONTEXT_AUTOLOADERS_H

#include "ext/engine/class_table.h"

/* Borrowed. It is the same array until the list, or a property of an object in it, changes. May run PHP code. */
zend_array *vt_autoloaders_current(void);

/* In a worker: tries the running task's autoloaders, and the worker's own through RUN_OWN. May throw. */
zend_class_entry *vt_autoloaders_run(zend_string *name, zend_string *key, vt_autoload_handler run_own);

/* After a class was not found: throws if an autoloader that might have found it could not cross. */
void vt_autoloaders_explain_miss(const zend_string *name);

void vt_autoloaders_wrap_builtins(void);
void vt_autoloaders_deactivate(void);

#endif
