/* The object on whose behalf the running code was called. */
#ifndef VOLTAIC_ENGINE_CALLING_OBJECT_H
#define VOLTAIC_ENGINE_CALLING_OBJECT_H

#include "ext/compat.h"

/* $this, borrowed, of the nearest method of CLASS among the running fiber's last DEPTH frames, or NULL. */
zend_object *vt_calling_object(const zend_class_entry *class, unsigned depth);

#endif
