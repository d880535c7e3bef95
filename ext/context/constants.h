/* The constants that a program has defined. */
#ifndef VOLTAIC_CONTEXT_CONSTANTS_H
#define VOLTAIC_CONTEXT_CONSTANTS_H

#include "ext/compat.h"

/* Name => value. Borrowed. It is the same array until another constant is defined. */
zend_array *vt_constants_current(void);

/* Those of them that hold cases of enums, serialized: a worker can load enums only once it has the caller's code. */
zend_array *vt_enum_constants_current(void);

/*
 * In a worker: defines what these two gave in a caller of that REQUEST. Returns false if only a fresh worker can,
 * because code here may have seen another value of one, or one that this caller does not have. It may autoload.
 */
bool vt_constants_adopt(zend_array *constants, zend_array *with_enums, uint64_t request);

/* Whether this worker has any constant from a caller, and whether NAME is one. */
bool vt_constants_any_adopted(void);
bool vt_constant_is_adopted(const char *name, size_t length);

void vt_constants_deactivate(void);

#endif
