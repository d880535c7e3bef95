/* PHP's headers, and every difference between the versions that we support. */
#ifndef VOLTAIC_COMPAT_H
#define VOLTAIC_COMPAT_H

#include <php.h>
#include <zend_closures.h>
#include <zend_enum.h>
#include <zend_exceptions.h>
#include <zend_fibers.h>
#include <zend_interfaces.h>
#include <zend_smart_str.h>

#ifdef ZTS
ZEND_TSRMLS_CACHE_EXTERN()
#endif

/* Handlers take the same parameters whether or not they read them. */
#undef INTERNAL_FUNCTION_PARAMETERS
#define INTERNAL_FUNCTION_PARAMETERS \
    ZEND_ATTRIBUTE_UNUSED zend_execute_data *execute_data, ZEND_ATTRIBUTE_UNUSED zval *return_value

#ifndef ZEND_HOT
#define ZEND_HOT __attribute__((hot)) /* Gone in 8.5. */
#endif

#if PHP_VERSION_ID < 80400
#define zend_object_is_lazy(object) false
#endif

/* The start of the engine's zend_closure, the same in every version that we support. */
typedef struct vt_closure_layout {
    zend_object std;
    zend_function function;
    zval bound_object;
    zend_class_entry *called_scope;
} vt_closure_layout;

/* WeakReference::get(), borrowed. The engine's struct begins with the referent in every version that we support. */
static zend_always_inline zend_object *vt_weak_referent(const zend_object *reference)
{
    return *(zend_object *const *)((const char *)reference - reference->handlers->offset);
}

/* From 8.5, the compiler replaces the type `self` with the class's name. */
#define VT_REFLECTS_SELF (PHP_VERSION_ID < 80500)

#if PHP_VERSION_ID < 80400
typedef int vt_iterator_validity;
#else
typedef zend_result vt_iterator_validity;
#endif

/* Recent patch releases let memory_limit be passed briefly, and report it at the next interrupt. */
#ifndef ZEND_HAS_OOM
#define ZEND_HAS_OOM() false
#define zend_handle_delayed_oom() ((void)0)
#endif

#endif
