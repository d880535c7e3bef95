/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 03f3a691e97b8049ff54918c1259f6d902a1fda2 */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Amp_async, 0, 1, Amp\\Future, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_now, 0, 0, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_delay, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, timeout, IS_DOUBLE, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, reference, _IS_BOOL, 0, "true")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_trapSignal, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_MASK(0, signals, MAY_BE_LONG|MAY_BE_ARRAY, NULL)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, reference, _IS_BOOL, 0, "true")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_Amp_weakClosure, 0, 1, Closure, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_Internal_formatStacktrace, 0, 1, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, trace, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_Internal_isDebugEnabled, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Amp_async);
ZEND_FUNCTION(Amp_now);
ZEND_FUNCTION(Amp_delay);
ZEND_FUNCTION(Amp_trapSignal);
ZEND_FUNCTION(Amp_weakClosure);
ZEND_FUNCTION(Amp_Internal_formatStacktrace);
ZEND_FUNCTION(Amp_Internal_isDebugEnabled);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Amp", async, Amp_async, arginfo_Amp_async)
	ZEND_NS_FALIAS("Amp", now, Amp_now, arginfo_Amp_now)
	ZEND_NS_FALIAS("Amp", delay, Amp_delay, arginfo_Amp_delay)
	ZEND_NS_FALIAS("Amp", trapSignal, Amp_trapSignal, arginfo_Amp_trapSignal)
	ZEND_NS_FALIAS("Amp", weakClosure, Amp_weakClosure, arginfo_Amp_weakClosure)
	ZEND_NS_FALIAS("Amp\\Internal", formatStacktrace, Amp_Internal_formatStacktrace, arginfo_Amp_Internal_formatStacktrace)
	ZEND_NS_FALIAS("Amp\\Internal", isDebugEnabled, Amp_Internal_isDebugEnabled, arginfo_Amp_Internal_isDebugEnabled)
	ZEND_FE_END
};
