/* Map\KeyCursor, which looks up the keys that it meets. */
#ifndef VOLTAIC_SHARED_KEY_CURSOR_H
#define VOLTAIC_SHARED_KEY_CURSOR_H

#include "ext/compat.h"

void vt_key_cursor_startup(void);
zend_object *vt_key_cursor_new(zval *map, zval *keys);

#endif
