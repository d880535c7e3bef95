#include "ext/yield/extensions.h"

#include "ext/engine/object.h"

#include <dlfcn.h>

const zend_module_entry *vt_module_find(const char *name)
{
    return zend_hash_str_find_ptr(&module_registry, name, strlen(name));
}

void *vt_module_symbol(const zend_module_entry *module, const char *name)
{
    return dlsym(module->handle ? module->handle : RTLD_DEFAULT, name);
}

zend_class_entry *vt_builtin_class(const char *name)
{
    return zend_hash_str_find_ptr(CG(class_table), name, strlen(name));
}

zend_object_handlers *vt_builtin_handlers(zend_class_entry *class)
{
    zend_object *sample = class->create_object(class);
    zend_object_handlers *handlers = (zend_object_handlers *)sample->handlers;
    vt_release_object(sample);
    return handlers;
}
