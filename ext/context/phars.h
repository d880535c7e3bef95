/* The phars that the caller has opened with Phar::mapPhar() or loadPhar(). PHP finds no others by any name. */
#ifndef VOLTAIC_CONTEXT_PHARS_H
#define VOLTAIC_CONTEXT_PHARS_H

#include "ext/compat.h"

/* Path => alias or null. Borrowed. It is the same array until another is opened. */
zend_array *vt_phars_current(void);

/* In a worker: opens those that it has not. False with an exception. */
bool vt_phars_adopt(zend_array *phars);

void vt_phars_wrap_methods(void);
void vt_phars_deactivate(void);

#endif
