/* An object that stands for a C struct where the engine or the loop wants an object, without keeping it alive. */
#ifndef VOLTAIC_POOL_PROXY_OBJECT_H
#define VOLTAIC_POOL_PROXY_OBJECT_H

#include "ext/engine/object.h"

typedef struct vt_proxy_object {
    zend_object std;
    void *target;                  /* Borrowed: it sets this to NULL before it goes. */
    void (*on_free)(void *target); /* Optional; called if the proxy goes first. */
} vt_proxy_object;

vt_proxy_object *vt_proxy_object_new(void *target, void (*on_free)(void *target));

void vt_proxy_object_startup(void);

#endif
