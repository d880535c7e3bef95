/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 447a9acbffa147e9f2b4999036ec3d6fc73c71f7 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Voltaic_coroutines, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_Voltaic_dump, 0, 0, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_Voltaic_stats arginfo_Voltaic_coroutines

#define arginfo_Voltaic_metrics arginfo_Voltaic_dump


ZEND_FUNCTION(Voltaic_coroutines);
ZEND_FUNCTION(Voltaic_dump);
ZEND_FUNCTION(Voltaic_stats);
ZEND_FUNCTION(Voltaic_metrics);


static const zend_function_entry ext_functions[] = {
	ZEND_NS_FALIAS("Voltaic", coroutines, Voltaic_coroutines, arginfo_Voltaic_coroutines)
	ZEND_NS_FALIAS("Voltaic", dump, Voltaic_dump, arginfo_Voltaic_dump)
	ZEND_NS_FALIAS("Voltaic", stats, Voltaic_stats, arginfo_Voltaic_stats)
	ZEND_NS_FALIAS("Voltaic", metrics, Voltaic_metrics, arginfo_Voltaic_metrics)
	ZEND_FE_END
};
