#include "ext/pool/proxy_object.h"

static zend_object_handlers handlers;

vt_proxy_object *vt_proxy_object_new(void *target, void (*on_free)(void *target))
{
    vt_proxy_object *proxy = vt_object_new(sizeof(vt_proxy_object), zend_standard_class_def, &handlers);
    proxy->target = target;
    proxy->on_free = on_free;
    return proxy;
}

static void free_proxy(zend_object *object)
{
    vt_proxy_object *proxy = (vt_proxy_object *)object;
    zend_object_std_dtor(object);
    if (proxy->target && proxy->on_free) {
        proxy->on_free(proxy->target);
    }
}

void vt_proxy_object_startup(void)
{
    handlers = std_object_handlers;
    handlers.free_obj = free_proxy;
    handlers.clone_obj = NULL;
}
