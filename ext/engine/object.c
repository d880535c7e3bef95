#include "ext/engine/object.h"

#include "ext/engine/engine.h"
#include "ext/engine/exception.h"

#define MAX_NESTING 32

/* A destructor may switch fibers, so the depth counts only on the stack that set it. */
ZEND_TLS zend_fiber_context *nesting_context;
ZEND_TLS uint32_t nesting;
ZEND_TLS zend_ptr_stack postponed;

static zend_always_inline void destroy(zend_refcounted *value)
{
    zend_fiber_context *context = EG(current_fiber_context);
    uint32_t depth = nesting_context == context ? nesting : 0;
    if (UNEXPECTED(depth == MAX_NESTING)) {
        GC_ADDREF(value);
        zend_ptr_stack_push(&postponed, value);
        return;
    }

    nesting_context = context;
    nesting = depth + 1;
    if (GC_TYPE(value) == IS_OBJECT) {
        zend_objects_store_del((zend_object *)value);
    } else {
        rc_dtor_func(value);
    }
    while (UNEXPECTED(postponed.top) && depth == 0) {
        nesting_context = context;
        nesting = 1;
        value = zend_ptr_stack_pop(&postponed);
        if (GC_DELREF(value) == 0) {
            rc_dtor_func(value);
        }
    }
    nesting_context = context;
    nesting = depth;
}

/* The engine sets an exception aside for __destruct(), but not for all that freeing a value can run: a generator's
 * finally block, for one, assumes that a pending exception was thrown by a frame of PHP code. */
static ZEND_COLD zend_never_inline void without_exception(void (*release)(zend_refcounted *), zend_refcounted *value)
{
    vt_stash stash = vt_exception_stash();
    release(value);
    vt_exception_restore(stash);
}

void vt_destroy(zend_refcounted *value)
{
    if (UNEXPECTED(EG(exception))) {
        without_exception(vt_destroy, value);
    } else {
        destroy(value);
    }
}

void vt_add_possible_root(zend_refcounted *value)
{
    if (UNEXPECTED(EG(exception))) {
        without_exception(vt_add_possible_root, value);
    } else {
        gc_check_possible_root(value);
    }
}

void vt_objects_after_request(void)
{
    zend_ptr_stack_destroy(&postponed);
    zend_ptr_stack_init(&postponed);
    nesting = 0;
}

zend_object_handlers *vt_builtin_handlers(zend_class_entry *class)
{
    zend_object *sample = class->create_object(class);
    zend_object_handlers *handlers = (zend_object_handlers *)sample->handlers;
    vt_release_object(sample);
    return handlers;
}

static int compare_by_identity(zval *left, zval *right)
{
    if (Z_TYPE_P(left) == IS_OBJECT && Z_TYPE_P(right) == IS_OBJECT) {
        return Z_OBJ_P(left) == Z_OBJ_P(right) ? 0 : ZEND_UNCOMPARABLE;
    }
    return zend_std_compare_objects(left, right);
}

void vt_class_init(zend_class_entry *class, zend_object_handlers *handlers, zend_object *(*create)(zend_class_entry *),
                   zend_object_free_obj_t free, zend_object_get_gc_t get_gc)
{
    *handlers = std_object_handlers;
    handlers->free_obj = free;
    handlers->get_gc = get_gc;
    handlers->clone_obj = NULL;
    handlers->compare = compare_by_identity;
    class->create_object = create;
}

static zend_function *refuse_construction(zend_object *object)
{
    zend_throw_error(NULL, "Cannot directly construct %s", ZSTR_VAL(object->ce->name));
    return NULL;
}

void vt_forbid_construction(zend_object_handlers *handlers)
{
    handlers->get_constructor = refuse_construction;
}

bool vt_check_constructed(const zend_object *object, bool is_constructed)
{
    if (UNEXPECTED(!is_constructed)) {
        zend_throw_error(NULL, "The %s object has not been initialized by its constructor", ZSTR_VAL(object->ce->name));
    }
    return is_constructed;
}

bool vt_check_first_construction(const zend_object *object, bool is_constructed)
{
    if (UNEXPECTED(is_constructed)) {
        zend_throw_error(NULL, "Cannot call the constructor of %s twice", ZSTR_VAL(object->ce->name));
    }
    return !is_constructed;
}

void vt_abbreviate_types(zend_function *function)
{
    const zend_class_entry *scope = function->common.scope;
    for (int i = -1; i < (int)function->common.num_args; i++) {
        zend_type *type = &function->common.arg_info[i].type;
        if (!ZEND_TYPE_HAS_NAME(*type)) {
            continue;
        }
        if (zend_string_equals_literal(ZEND_TYPE_NAME(*type), "Traversable")) {
            type->type_mask |= _ZEND_TYPE_ITERABLE_BIT;
        } else if (VT_REFLECTS_SELF && scope && zend_string_equals(ZEND_TYPE_NAME(*type), scope->name)) {
            type->ptr = zend_string_init_interned(ZEND_STRL("self"), true);
        }
    }
}

zend_class_entry *vt_abbreviate_method_types(zend_class_entry *class)
{
    zend_function *method;
    ZEND_HASH_FOREACH_PTR(&class->function_table, method)
        if (method->common.scope == class) {
            vt_abbreviate_types(method);
        }
    ZEND_HASH_FOREACH_END();
    return class;
}
