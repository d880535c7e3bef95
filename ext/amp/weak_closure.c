/* Amp\weakClosure(): a closure that holds the object of another only during each call. */
#include "ext/amp/amp.h"
#include "ext/engine/call.h"
#include "ext/engine/closures.h"
#include "ext/engine/object.h"

#include <zend_weakrefs.h>

#include "ext/amp/weak_closure_arginfo.h"

typedef struct {
    zend_object std;
    zend_object *reference; /* A WeakReference to the object. */
    zend_object *unbound;   /* The closure or method without that object; NULL if it is a matter for __call(). */
    zend_string *method;    /* The name for __call(). */
    bool keeps_statics; /* As a method does, and Closure::call(), which the original uses within the object's class. */
} weak_closure;

static zend_class_entry *weak_closure_class;
static zend_object_handlers handlers;
static zend_function *invoke_method, *create_reference;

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
    vt_object_free(object);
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

/* What `$this->method` means in the scope of NAMED, or NULL if that is a matter for __call(). */
static zend_function *find_method(const zend_function *named, const zend_object *object)
{
    zend_string *name = named->common.function_name;
    zend_function *method = zend_hash_find_ptr_lc(&named->common.scope->function_table, name);
    bool is_final = !method || method->common.scope == object->ce || (method->common.fn_flags & ZEND_ACC_PRIVATE);
    return is_final ? method : zend_hash_find_ptr_lc(&object->ce->function_table, name);
}

static void keep_method(weak_closure *self, const zend_function *named, const zend_object *object)
{
    zend_function *method = find_method(named, object);
    if (method) {
        zval unbound;
        zend_create_fake_closure(&unbound, method, method->common.scope, object->ce, NULL);
        self->unbound = Z_OBJ(unbound);
    } else {
        self->method = zend_string_copy(named->common.function_name);
    }
}

void vt_weaken(zval *closure, zval *result)
{
    zval *this = vt_closure_this(Z_OBJ_P(closure));
    if (Z_ISUNDEF_P(this) || Z_OBJCE_P(this) == weak_closure_class) {
        ZVAL_COPY(result, closure);
        return;
    }
    zval value;
    zend_call_known_function(create_reference, NULL, zend_ce_weakref, &value, 1, this, NULL);
    if (Z_TYPE(value) != IS_OBJECT) {
        return;
    }
    weak_closure *self = (weak_closure *)create(weak_closure_class);
    self->reference = Z_OBJ(value);
    ZVAL_OBJ(&value, &self->std);
    zend_create_fake_closure(result, invoke_method, weak_closure_class, weak_closure_class, &value);
    GC_DELREF(&self->std);

    const zend_function *function = vt_closure_function(Z_OBJ_P(closure));
    const zend_object *object = Z_OBJ_P(this);
    bool is_method = function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE;
    bool uses_call = !is_method && function->common.scope == object->ce && object->ce->type == ZEND_USER_CLASS;
    self->keeps_statics = is_method || (uses_call && !(function->common.fn_flags & ZEND_ACC_GENERATOR));
    if (!uses_call) {
        vt_closure_make_strict(Z_OBJ_P(result));
    }
    if (is_method) {
        keep_method(self, function, object);
    } else {
        /* As in the original, it is bound to the WeakReference instead: its code counts on having a $this. */
        self->unbound = vt_closure_rebind(closure, self->reference);
    }
}

/* Returns NULL after an exception. */
static zend_object *bind_to(const weak_closure *self, zend_object *referent)
{
    zval object, bound;
    ZVAL_OBJ(&object, referent);
    zend_function *function = self->unbound ? vt_closure_function(self->unbound) : NULL;
    if (function && self->keeps_statics) {
        zend_create_fake_closure(&bound, function, function->common.scope, referent->ce, &object);
    } else if (function) {
        zend_create_closure(&bound, function, function->common.scope, referent->ce, &object);
    } else {
        zval name, callable;
        ZVAL_STR_COPY(&name, self->method);
        Z_ADDREF(object);
        ZVAL_ARR(&callable, zend_new_pair(&object, &name));
        vt_closure_from_callable(&bound, &callable);
        vt_clear_value(&callable);
    }
    return Z_TYPE(bound) == IS_OBJECT ? Z_OBJ(bound) : NULL;
}

ZEND_METHOD(Voltaic_Internal_WeakClosure, invoke)
{
    zval *arguments, packed;
    uint32_t count;
    HashTable *named;
    ZEND_PARSE_PARAMETERS_START(0, -1)
        Z_PARAM_VARIADIC_WITH_NAMED(arguments, count, named)
    ZEND_PARSE_PARAMETERS_END();
    const weak_closure *self = VT_THIS;
    zend_object *object = vt_weak_referent(self->reference);
    if (!object) {
        zend_throw_error(NULL, "Weakened closure invoked after referenced object destroyed");
        RETURN_THROWS();
    }
    if (EXPECTED(self->keeps_statics && self->unbound && !named && vt_can_call_on(self->unbound))) {
        vt_call_on(object, self->unbound, arguments, count, return_value);
        return;
    }
    zend_object *bound = bind_to(self, object);
    if (!bound) {
        RETURN_THROWS();
    }
    vt_arguments_pack(&packed, bound, arguments, count, named);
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
}
