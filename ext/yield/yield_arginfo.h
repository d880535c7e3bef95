/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: ae4ed127a15c84e1b1a229197814b7cd062ae2a3 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Voltaic_yielding, 0, 1, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, body, Closure, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Voltaic_blocking, 0, 1, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, body, Closure, 0)
ZEND_END_ARG_INFO()


ZEND_FUNCTION(Voltaic_yielding);
ZEND_FUNCTION(Voltaic_blocking);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Voltaic", yielding, Voltaic_yielding, arginfo_Voltaic_yielding)
	ZEND_NS_FALIAS("Voltaic", blocking, Voltaic_blocking, arginfo_Voltaic_blocking)
	ZEND_FE_END
};
