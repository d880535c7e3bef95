#include "ext/pool/tether.h"

static zend_object_handlers handlers;

vt_tether *vt_tether_new(void *target, void (*on_free)(void *target))
{
    vt_tether *tether = vt_object_new(sizeof(vt_tether), zend_standard_class_def, &handlers);
    tether->target = target;
    tether->on_free = on_free;
    return tether;
}

static void free_tether(zend_object *object)
{
    vt_tether *tether = (vt_tether *)object;
    zend_object_std_dtor(object);
    if (tether->target && tether->on_free) {
        tether->on_free(tether->target);
    }
}

void vt_tether_startup(void)
{
    handlers = std_object_handlers;
    handlers.free_obj = free_tether;
    handlers.clone_obj = NULL;
}
