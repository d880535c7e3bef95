#include "ext/context/placeholder.h"

#include "ext/engine/object.h"

#define UNUSED ZEND_ATTRIBUTE_UNUSED

typedef struct placeholder {
    zend_object std;
    zend_string *message;
} placeholder;

zend_class_entry *vt_placeholder_class;
static zend_object_handlers handlers;

void vt_placeholder_throw(const zend_object *object)
{
    if (!EG(exception)) {
        zend_throw_error(NULL, "%s", ZSTR_VAL(((const placeholder *)object)->message));
    }
}

static zval *read_property(zend_object *object, UNUSED zend_string *name, UNUSED int type, UNUSED void **cache,
                           UNUSED zval *result)
{
    vt_placeholder_throw(object);
    return &EG(uninitialized_zval);
}

static zval *write_property(zend_object *object, UNUSED zend_string *name, UNUSED zval *value, UNUSED void **cache)
{
    vt_placeholder_throw(object);
    return &EG(error_zval);
}

static zval *find_property(zend_object *object, UNUSED zend_string *name, UNUSED int type, UNUSED void **cache)
{
    vt_placeholder_throw(object);
    return &EG(error_zval);
}

static int has_property(zend_object *object, UNUSED zend_string *name, UNUSED int check, UNUSED void **cache)
{
    vt_placeholder_throw(object);
    return 0;
}

static HashTable *list_properties(zend_object *object, UNUSED zend_prop_purpose purpose)
{
    vt_placeholder_throw(object);
    return NULL;
}

static zval *read_dimension(zend_object *object, UNUSED zval *offset, UNUSED int type, UNUSED zval *result)
{
    vt_placeholder_throw(object);
    return NULL;
}

static void write_dimension(zend_object *object, UNUSED zval *offset, UNUSED zval *value)
{
    vt_placeholder_throw(object);
}

static int has_dimension(zend_object *object, UNUSED zval *offset, UNUSED int check)
{
    vt_placeholder_throw(object);
    return 0;
}

static zend_function *find_method(zend_object **object, UNUSED zend_string *name, UNUSED const zval *key)
{
    vt_placeholder_throw(*object);
    return NULL;
}

/* A failed cast would add a warning to the Error, so it succeeds. */
static zend_result cast(zend_object *object, zval *result, int type)
{
    vt_placeholder_throw(object);
    if (type == IS_STRING) {
        ZVAL_EMPTY_STRING(result);
    } else if (type == IS_DOUBLE) {
        ZVAL_DOUBLE(result, 0);
    } else if (type == _IS_BOOL) {
        ZVAL_FALSE(result);
    } else {
        ZVAL_LONG(result, 0);
    }
    return SUCCESS;
}

static zend_result count(zend_object *object, UNUSED zend_long *result)
{
    vt_placeholder_throw(object);
    return FAILURE;
}

static int compare(zval *left, zval *right)
{
    vt_placeholder_throw(Z_OBJ_P(vt_is_placeholder(left) ? left : right));
    return ZEND_UNCOMPARABLE;
}

static zend_object_iterator *iterate(UNUSED zend_class_entry *class, zval *object, UNUSED int by_reference)
{
    vt_placeholder_throw(Z_OBJ_P(object));
    return NULL;
}

static ZEND_NAMED_FUNCTION(invoke)
{
    vt_placeholder_throw(Z_OBJ_P(ZEND_THIS));
}

static zend_object *create(zend_class_entry *class)
{
    placeholder *self = vt_object_new(sizeof(*self), class, &handlers);
    self->message = ZSTR_EMPTY_ALLOC();
    return &self->std;
}

static void free_placeholder(zend_object *object)
{
    zend_string_release(((placeholder *)object)->message);
    vt_object_free(object);
}

void vt_placeholder_new(zval *result, zend_string *message)
{
    ZVAL_OBJ(result, create(vt_placeholder_class));
    ((placeholder *)Z_OBJ_P(result))->message = message;
}

void vt_placeholder_startup(void)
{
    ZEND_BEGIN_ARG_INFO_EX(any_arguments, 0, 0, 0)
    ZEND_ARG_VARIADIC_INFO(0, arguments)
    ZEND_END_ARG_INFO()
    static const zend_function_entry methods[] = {
        {.fname = "__invoke", .handler = invoke, .arg_info = any_arguments, .num_args = 1, .flags = ZEND_ACC_PUBLIC},
        {0},
    };
    zend_class_entry class;
    INIT_CLASS_ENTRY(class, "Voltaic\\Internal\\ValueLeftWithTheCaller", methods);
    vt_placeholder_class = zend_register_internal_class(&class);
    vt_placeholder_class->ce_flags |= ZEND_ACC_FINAL | ZEND_ACC_NO_DYNAMIC_PROPERTIES | ZEND_ACC_NOT_SERIALIZABLE;
    vt_placeholder_class->get_iterator = iterate;
    vt_class_init(vt_placeholder_class, &handlers, create, free_placeholder, zend_std_get_gc);
    vt_forbid_construction(&handlers);
    handlers.read_property = read_property;
    handlers.write_property = write_property;
    handlers.get_property_ptr_ptr = find_property;
    handlers.has_property = has_property;
    handlers.get_properties_for = list_properties;
    handlers.read_dimension = read_dimension;
    handlers.write_dimension = write_dimension;
    handlers.has_dimension = has_dimension;
    handlers.get_method = find_method;
    handlers.cast_object = cast;
    handlers.count_elements = count;
    handlers.compare = compare;
}
