/* The arguments that the methods of Shared objects have in common: a callback, a time limit and a Cancellation. */
#ifndef VOLTAIC_SHARED_ARGUMENTS_H
#define VOLTAIC_SHARED_ARGUMENTS_H

#include "ext/shared/shared.h"
#include "ext/wait/cancellation.h"

typedef struct vt_callback {
    zend_fcall_info call;
    zend_fcall_info_cache cache;
} vt_callback;

/* Borrows the arguments. No exception may be pending. False with an exception, and RESULT undefined. */
bool vt_callback_call(vt_callback *callback, zval *arguments, uint32_t count, zval *result);

/* How a method waits, and so which parameters it ends with. */
typedef enum vt_wait_style {
    VT_NEVER_WAITS,     /* None. */
    VT_WAITS,           /* ?Cancellation $cancellation = null */
    VT_WAITS_WITH_LIMIT /* int $ms, and then the same. */
} vt_wait_style;

/* Sets the deadline by an $ms argument. False with an exception. */
bool vt_wait_options_limit(vt_wait_options *options, zend_long milliseconds);

/* A Cancellation that is requested already throws, even if there is no need to wait. That can run PHP code. */
static zend_always_inline bool vt_wait_options_check(const vt_wait_options *options)
{
    return !options->cancellation || vt_cancellation_check(options->cancellation);
}

/* What a method takes before the parameters of its style: one of these, or nothing if all are NULL. */
typedef struct vt_first_argument {
    vt_callback *callback;
    zval **value;
    HashTable **array;
    zend_long *number;
} vt_first_argument;

/* Parses and checks all of a method's arguments. False with an exception. */
static zend_always_inline bool vt_shared_parse(zend_execute_data *execute_data, vt_first_argument first,
                                               vt_wait_style style, vt_wait_options *options)
{
    zend_long milliseconds = 0;
    uint32_t required = (first.callback || first.value || first.array || first.number) + (style == VT_WAITS_WITH_LIMIT);
    *options = (vt_wait_options){.deadline = style == VT_NEVER_WAITS ? VT_NO_WAIT : VT_NEVER,
                                 .target = Z_TYPE_P(ZEND_THIS) == IS_OBJECT ? Z_OBJ_P(ZEND_THIS) : NULL};
    ZEND_PARSE_PARAMETERS_START(required, required + (style != VT_NEVER_WAITS))
        if (first.callback) {
            Z_PARAM_FUNC(first.callback->call, first.callback->cache);
        } else if (first.value) {
            Z_PARAM_ZVAL(*first.value);
        } else if (first.array) {
            Z_PARAM_ARRAY_HT(*first.array);
        } else if (first.number) {
            Z_PARAM_LONG(*first.number);
        }
        if (style == VT_WAITS_WITH_LIMIT) {
            Z_PARAM_LONG(milliseconds);
        }
        if (style != VT_NEVER_WAITS) {
            Z_PARAM_OPTIONAL
            Z_PARAM_OBJ_OF_CLASS_OR_NULL(options->cancellation, vt_cancellation_class);
        }
    ZEND_PARSE_PARAMETERS_END_EX(return false);
    return (style != VT_WAITS_WITH_LIMIT || vt_wait_options_limit(options, milliseconds)) &&
           vt_wait_options_check(options);
}

/* The same, and then vt_shared_this(). NULL with an exception. */
static zend_always_inline void *vt_shared_enter(zend_execute_data *execute_data, vt_first_argument first,
                                                vt_wait_style style, vt_wait_options *options)
{
    return vt_shared_parse(execute_data, first, style, options) ? vt_shared_this(ZEND_THIS) : NULL;
}

#endif
