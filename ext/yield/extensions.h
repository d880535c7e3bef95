/* Finding the parts of other extensions, which we do not link against. */
#ifndef VOLTAIC_YIELD_EXTENSIONS_H
#define VOLTAIC_YIELD_EXTENSIONS_H

#include "ext/compat.h"

/* A loaded extension by its name in lower case, or NULL. */
const zend_module_entry *vt_module_find(const char *name);

/* A function of the extension or of a library that it links against, or NULL. */
void *vt_module_symbol(const zend_module_entry *module, const char *name);

/* A built-in class by its name in lower case, or NULL. */
zend_class_entry *vt_builtin_class(const char *name);

#endif
