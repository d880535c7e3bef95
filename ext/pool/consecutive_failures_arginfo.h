/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 2ac6f445af5ecd1ee8e69225cec4fcb75385df3a */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Voltaic_ConsecutiveFailures___construct, 0, 0, 2)
	ZEND_ARG_TYPE_INFO(0, threshold, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, cooldown, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_ConsecutiveFailures_reportSuccess, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, source, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_ConsecutiveFailures_reportFailure, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, source, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO(0, error, Throwable, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_ConsecutiveFailures_shouldRecover, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Voltaic_ConsecutiveFailures, __construct);
ZEND_METHOD(Voltaic_ConsecutiveFailures, reportSuccess);
ZEND_METHOD(Voltaic_ConsecutiveFailures, reportFailure);
ZEND_METHOD(Voltaic_ConsecutiveFailures, shouldRecover);


static const zend_function_entry class_Voltaic_ConsecutiveFailures_methods[] = {
	ZEND_ME(Voltaic_ConsecutiveFailures, __construct, arginfo_class_Voltaic_ConsecutiveFailures___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_ConsecutiveFailures, reportSuccess, arginfo_class_Voltaic_ConsecutiveFailures_reportSuccess, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_ConsecutiveFailures, reportFailure, arginfo_class_Voltaic_ConsecutiveFailures_reportFailure, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_ConsecutiveFailures, shouldRecover, arginfo_class_Voltaic_ConsecutiveFailures_shouldRecover, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_ConsecutiveFailures(zend_class_entry *class_entry_Async_CircuitBreakerStrategy)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic", "ConsecutiveFailures", class_Voltaic_ConsecutiveFailures_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_Async_CircuitBreakerStrategy);

	return class_entry;
}
