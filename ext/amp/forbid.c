/* The ForbidCloning and ForbidSerialization traits. Our own classes share their methods. */
#include "ext/amp/amp.h"

#include "ext/amp/forbid_arginfo.h"

static void refuse(const zend_class_entry *class, const char *what)
{
    zend_throw_error(NULL, "%s does not support %s", ZSTR_VAL(class->name), what);
}

ZEND_METHOD(Amp_ForbidCloning, __clone)
{
    ZEND_PARSE_PARAMETERS_NONE();
    refuse(EX(func)->common.scope, "cloning");
}

ZEND_METHOD(Amp_ForbidSerialization, __serialize)
{
    ZEND_PARSE_PARAMETERS_NONE();
    refuse(EX(func)->common.scope, "serialization");
}

ZEND_METHOD(Amp_ForbidSerialization, __unserialize)
{
    HashTable *data;
    if (zend_parse_parameters(ZEND_NUM_ARGS(), "h", &data) == SUCCESS) {
        refuse(EX(func)->common.scope, "deserialization");
    }
}

static zend_object *refuse_clone(zend_object *object)
{
    refuse(object->ce, "cloning");
    GC_ADDREF(object);
    return object;
}

void vt_forbid_cloning(zend_object_handlers *handlers)
{
    handlers->clone_obj = refuse_clone;
}

void vt_forbid_startup(void)
{
    register_class_Amp_ForbidCloning();
    register_class_Amp_ForbidSerialization();
}
