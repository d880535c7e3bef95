/* Stands in for an engine that has classes of its own in the namespace Async. */
#include <php.h>
#include <zend_exceptions.h>

static PHP_MINIT_FUNCTION(async_names)
{
    zend_class_entry class;
    INIT_CLASS_ENTRY(class, "Async\\Pool", NULL);
    zend_register_internal_class(&class);
    INIT_CLASS_ENTRY(class, "Async\\AsyncException", NULL);
    zend_register_internal_class_ex(&class, zend_ce_exception);
    return SUCCESS;
}

zend_module_entry async_names_module_entry = {
    STANDARD_MODULE_HEADER,     "async_names", NULL, PHP_MINIT(async_names), NULL, NULL, NULL, NULL, "1",
    STANDARD_MODULE_PROPERTIES,
};

ZEND_GET_MODULE(async_names)
