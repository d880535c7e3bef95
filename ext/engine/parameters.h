/* Parameter parsing for functions that stand in for ones written in PHP. Those ignore surplus arguments, and programs
 * rely on it: EventLoop::onSignal(SIGINT, $suspension->resume(...)) passes two. */
#ifndef VOLTAIC_ENGINE_PARAMETERS_H
#define VOLTAIC_ENGINE_PARAMETERS_H

#include "ext/compat.h"

/* A debug build of PHP aborts unless a built-in function refuses them, except when it is called as a closure. */
#define VT_IGNORES_SURPLUS (!ZEND_DEBUG || (EX(func)->common.fn_flags & ZEND_ACC_FAKE_CLOSURE))

/* For zend_parse_parameters(). */
#define VT_ARGUMENT_COUNT(declared) (VT_IGNORES_SURPLUS ? MIN(ZEND_NUM_ARGS(), declared) : ZEND_NUM_ARGS())

/* Closed by ZEND_PARSE_PARAMETERS_END(). */
#define VT_PARAMETERS_START(required, declared) \
    ZEND_PARSE_PARAMETERS_START(required, (VT_ARGUMENT_COUNT(declared) < ZEND_NUM_ARGS() ? (uint32_t)-1 : (declared)))

/* Z_PARAM_DOUBLE, without its slow path for the whole seconds that programs often pass. */
#define VT_PARAM_SECONDS(seconds)                                                          \
    Z_PARAM_PROLOGUE(0, 0);                                                                \
    if (Z_TYPE_P(_arg) == IS_LONG) {                                                       \
        (seconds) = (double)Z_LVAL_P(_arg);                                                \
    } else if (UNEXPECTED(!zend_parse_arg_double(_arg, &(seconds), &_dummy, false, _i))) { \
        _expected_type = Z_EXPECTED_DOUBLE;                                                \
        _error_code = ZPP_ERROR_WRONG_ARG;                                                 \
        break;                                                                             \
    }

#define VT_NO_PARAMETERS()                \
    do {                                  \
        if (!VT_IGNORES_SURPLUS) {        \
            ZEND_PARSE_PARAMETERS_NONE(); \
        }                                 \
    } while (0)

#endif
