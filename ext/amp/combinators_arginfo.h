/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 571533a438b3d8b5f91cb1072ff4c29dfa64cd83 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_Future_awaitFirst, 0, 1, IS_MIXED, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, futures, Traversable, MAY_BE_ARRAY, NULL)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_Amp_Future_awaitAny arginfo_Amp_Future_awaitFirst

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_Future_awaitAnyN, 0, 2, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, count, IS_LONG, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, futures, Traversable, MAY_BE_ARRAY, NULL)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Amp_Future_awaitAll, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, futures, Traversable, MAY_BE_ARRAY, NULL)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_Amp_Future_await arginfo_Amp_Future_awaitAll


ZEND_FUNCTION(Amp_Future_awaitFirst);
ZEND_FUNCTION(Amp_Future_awaitAny);
ZEND_FUNCTION(Amp_Future_awaitAnyN);
ZEND_FUNCTION(Amp_Future_awaitAll);
ZEND_FUNCTION(Amp_Future_await);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Amp\\Future", awaitFirst, Amp_Future_awaitFirst, arginfo_Amp_Future_awaitFirst)
	ZEND_NS_FALIAS("Amp\\Future", awaitAny, Amp_Future_awaitAny, arginfo_Amp_Future_awaitAny)
	ZEND_NS_FALIAS("Amp\\Future", awaitAnyN, Amp_Future_awaitAnyN, arginfo_Amp_Future_awaitAnyN)
	ZEND_NS_FALIAS("Amp\\Future", awaitAll, Amp_Future_awaitAll, arginfo_Amp_Future_awaitAll)
	ZEND_NS_FALIAS("Amp\\Future", await, Amp_Future_await, arginfo_Amp_Future_await)
	ZEND_FE_END
};
