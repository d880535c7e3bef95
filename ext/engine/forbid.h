/* Amp's ForbidCloning and ForbidSerialization traits. Our own classes share their methods. */
#ifndef VOLTAIC_ENGINE_FORBID_H
#define VOLTAIC_ENGINE_FORBID_H

#include "ext/compat.h"

/* For a class with the methods of ForbidCloning: cloning then fails on the protected __clone(), as in PHP code. */
void vt_forbid_cloning(zend_object_handlers *handlers);

#endif
