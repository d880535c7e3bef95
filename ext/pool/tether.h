/* An object that stands for a C struct where the engine or the loop wants an object, without keeping it alive. */
#ifndef VOLTAIC_POOL_TETHER_H
#define VOLTAIC_POOL_TETHER_H

#include "ext/engine/object.h"

typedef struct vt_tether {
    zend_object std;
    void *target;                  /* Borrowed: it sets this to NULL before it goes. */
    void (*on_free)(void *target); /* Optional; called if the tether goes first. */
} vt_tether;

vt_tether *vt_tether_new(void *target, void (*on_free)(void *target));

void vt_tether_startup(void);

#endif
