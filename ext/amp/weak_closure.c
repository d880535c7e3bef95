/* Amp\weakClosure(): a closure that binds another to its object anew for each call. */
#include "ext/amp/amp.h"
#include "ext/engine/call.h"
#include "ext/engine/object.h"

#include <zend_weakrefs.h>

#include "ext/amp/weak_closure_arginfo.h"

typedef struct {
    zend_object std;
    zend_object *reference; /* A WeakReference to the object. */
    zend_object *unbound;   /* An anonymous closure without its $this; NULL for a method. */
    zend_string *method;
    zend_class_entry *scope;
    bool keeps_statics; /* As Closure::call() does, which the original uses when the scope is the object's class. */
} weak_closure;

static zend_class_entry *weak_closure_class;
static zend_object_handlers handlers;
static zend_function *invoke_method, *create_reference, *get_referent;

static zend_object *create(zend_class_entry *class)
{
    weak_closure *self = vt_object_new(sizeof(weak_closure), class, &handlers);
    self->reference = self->unbound = NULL;
    self->method = NULL;
    return &self->std;
}

static void free_weak_closure(zend_object *object)
{
    weak_closure *self = (weak_closure *)object;
    zend_object_std_dtor(object);
    vt_clear_object(&self->reference);
    vt_clear_object(&self->unbound);
    vt_clear_string(&self->method);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    weak_closure *self = (weak_closure *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, self->reference);
    vt_report_object(buffer, self->unbound);
    return vt_report_done(buffer, table, count);
}

void vt_weaken(zend_object *closure, zval *result)
{
    zend_class_entry *called_scope;
    zend_function *function;
    zend_object *object;
    closure->handlers->get_closure(closure, &called_scope, &function, &object, false);
    if (!object || object->ce == weak_closure_class) {
        ZVAL_OBJ_COPY(result, closure);
        return;
    }

    zval argument, value;
    ZVAL_OBJ(&argument, object);
    zend_call_known_function(create_reference, NULL, zend_ce_weakref, &value, 1, &argument, NULL);
    if (Z_TYPE(value) != IS_OBJECT) {
        return;
    }
    weak_closure *self = (weak_closure *)create(weak_closure_class);
    self->reference = Z_OBJ(value);
    self->scope = function->common.scope;
    bool is_method = function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE;
    bool uses_call = !is_method && self->scope == object->ce && object->ce->type == ZEND_USER_CLASS;
    self->keeps_statics = uses_call && !(function->common.fn_flags & ZEND_ACC_GENERATOR);
    if (is_method) {
        self->method = zend_string_copy(function->common.function_name);
    } else {
        zend_create_closure(&value, function, self->scope, called_scope, NULL);
        self->unbound = Z_OBJ(value);
    }

    ZVAL_OBJ(&value, &self->std);
    zend_create_fake_closure(result, invoke_method, weak_closure_class, weak_closure_class, &value);
    GC_DELREF(&self->std);
    if (!uses_call) {
        ((zend_function *)zend_get_closure_method_def(Z_OBJ_P(result)))->common.fn_flags |= ZEND_ACC_STRICT_TYPES;
    }
}

/* What `$this->method` means in the closure's scope, or NULL if that is a matter for __call(). */
static zend_function *find_method(const weak_closure *self, const zend_object *object)
{
    zend_function *method = zend_hash_find_ptr_lc(&self->scope->function_table, self->method);
    bool is_private = method && (method->common.fn_flags & ZEND_ACC_PRIVATE);
    return is_private || !method ? method : zend_hash_find_ptr_lc(&object->ce->function_table, self->method);
}

/* Returns NULL after an exception. */
static zend_object *bind_to(const weak_closure *self, zval *object)
{
    zval bound;
    zend_function *function = self->unbound ? (zend_function *)zend_get_closure_method_def(self->unbound)
                                            : find_method(self, Z_OBJ_P(object));
    if (function && (self->keeps_statics || !self->unbound)) {
        zend_create_fake_closure(&bound, function, function->common.scope, Z_OBJCE_P(object), object);
    } else if (function) {
        zend_create_closure(&bound, function, self->scope, Z_OBJCE_P(object), object);
    } else {
        zval name, callable;
        ZVAL_STR_COPY(&name, self->method);
        Z_ADDREF_P(object);
        ZVAL_ARR(&callable, zend_new_pair(object, &name));
        vt_closure_from_callable(&bound, &callable);
        zval_ptr_dtor(&callable);
    }
    return Z_TYPE(bound) == IS_OBJECT ? Z_OBJ(bound) : NULL;
}

ZEND_METHOD(Voltaic_Internal_WeakClosure, invoke)
{
    zval *arguments, packed, object;
    uint32_t count;
    HashTable *named;
    ZEND_PARSE_PARAMETERS_START(0, -1)
        Z_PARAM_VARIADIC_WITH_NAMED(arguments, count, named)
    ZEND_PARSE_PARAMETERS_END();
    const weak_closure *self = VT_THIS;
    zend_call_known_instance_method_with_0_params(get_referent, self->reference, &object);
    if (Z_TYPE(object) != IS_OBJECT) {
        zend_throw_error(NULL, "Weakened closure invoked after referenced object destroyed");
        RETURN_THROWS();
    }
    zend_object *bound = bind_to(self, &object);
    Z_DELREF(object);
    if (!bound) {
        RETURN_THROWS();
    }
    vt_arguments_pack(&packed, arguments, count, named);
    for (uint32_t i = 0; i < count; i++) {
        Z_TRY_DELREF(arguments[i]);
        ZVAL_NULL(&arguments[i]);
    }
    vt_call_once(bound, &packed, return_value);
}

void vt_weak_closure_startup(void)
{
    weak_closure_class = register_class_Voltaic_Internal_WeakClosure();
    vt_class_init(weak_closure_class, &handlers, create, free_weak_closure, get_gc);
    vt_forbid_construction(&handlers);
    invoke_method = zend_hash_str_find_ptr(&weak_closure_class->function_table, ZEND_STRL("invoke"));
    create_reference = zend_hash_str_find_ptr(&zend_ce_weakref->function_table, ZEND_STRL("create"));
    get_referent = zend_hash_str_find_ptr(&zend_ce_weakref->function_table, ZEND_STRL("get"));
}
