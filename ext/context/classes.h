/* The classes that the caller has declared, and the files that it has included. */
#ifndef VOLTAIC_CONTEXT_CLASSES_H
#define VOLTAIC_CONTEXT_CLASSES_H

#include "ext/compat.h"

/* Borrowed. It is the same array until another class is declared or file included. */
zend_array *vt_classes_current(void);

/*
 * In a worker, before a task's code is loaded. Returns false if a fresh worker would do better: this one has another
 * class under one of those names, or has declared a file of a request that is over.
 */
bool vt_classes_adopt(zend_array *classes, bool is_new_request);

/* As zend_lookup_class(), but NAME may also be that of another worker's anonymous class. */
zend_class_entry *vt_class_find(zend_string *name);

/* Where a class that is missing is looked for in a worker: the caller's autoloaders, and then the caller's files. */
void vt_classes_hook_autoloading(void);

void vt_classes_deactivate(void);
void vt_classes_shutdown(void);

#endif
