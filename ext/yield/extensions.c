#include "ext/yield/extensions.h"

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
