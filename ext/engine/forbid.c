#include "ext/engine/forbid.h"

#include "ext/engine/engine.h"
#include "ext/engine/exception.h"
#include "ext/engine/parameters.h"

#include <Optimizer/zend_optimizer.h>

#include "ext/engine/forbid_arginfo.h"

static void refuse(const zend_class_entry *class, const char *what)
{
    smart_str message = {0};
    smart_str_append(&message, class->name);
    smart_str_append_printf(&message, " does not support %s", what);
    vt_throw(vt_exception_new(zend_ce_error, smart_str_extract(&message), 0, NULL));
}

ZEND_METHOD(Amp_ForbidCloning, __clone)
{
    VT_NO_PARAMETERS();
    refuse(EX(func)->common.scope, "cloning");
}

ZEND_METHOD(Amp_ForbidSerialization, __serialize)
{
    VT_NO_PARAMETERS();
    refuse(EX(func)->common.scope, "serialization");
}

ZEND_METHOD(Amp_ForbidSerialization, __unserialize)
{
    HashTable *data;
    if (zend_parse_parameters(VT_ARGUMENT_COUNT(1), "h", &data) == SUCCESS) {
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

/* Preloading takes every method that came from a trait for PHP code, and crashes on ours. Optimizer passes run just
 * before it looks. */
static void unmark_trait_methods(zend_script *script, ZEND_ATTRIBUTE_UNUSED void *context)
{
    if (!(CG(compiler_options) & ZEND_COMPILE_PRELOAD)) {
        return;
    }
    zend_class_entry *class;
    zend_function *method;
    ZEND_HASH_FOREACH_PTR(&script->class_table, class)
        ZEND_HASH_FOREACH_PTR(&class->function_table, method)
            if (method->type == ZEND_INTERNAL_FUNCTION) {
                method->common.fn_flags &= ~ZEND_ACC_TRAIT_CLONE;
            }
        ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_END();
}

/* To alias a trait's method or change its visibility, the engine copies it as if it were PHP code, which is larger. */
static void widen_methods(zend_class_entry *trait)
{
    zval *entry;
    ZEND_HASH_FOREACH_VAL(&trait->function_table, entry)
        zend_function *wide = pecalloc(1, sizeof(zend_function), true);
        memcpy(wide, Z_PTR_P(entry), sizeof(zend_internal_function));
        pefree(Z_PTR_P(entry), true);
        Z_PTR_P(entry) = wide;
    ZEND_HASH_FOREACH_END();
    trait->clone = zend_hash_str_find_ptr(&trait->function_table, ZEND_STRL("__clone"));
    trait->__serialize = zend_hash_str_find_ptr(&trait->function_table, ZEND_STRL("__serialize"));
    trait->__unserialize = zend_hash_str_find_ptr(&trait->function_table, ZEND_STRL("__unserialize"));
}

void vt_forbid_startup(void)
{
    zend_optimizer_register_pass(unmark_trait_methods);
    widen_methods(register_class_Amp_ForbidCloning());
    widen_methods(register_class_Amp_ForbidSerialization());
}
