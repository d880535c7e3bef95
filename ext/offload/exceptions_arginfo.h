/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 7e60ba138c125e52baa40f89d5e9b0f0718d4cf5 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Async_TimeoutException_getCancelledPromiseIds arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors

#define arginfo_class_OxPHP_Async_AggregateAsyncException_getErrors arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors

#define arginfo_class_OxPHP_Async_AggregateAsyncException_getErrorMap arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors

#define arginfo_class_OxPHP_Async_AggregateAsyncException_getPromiseIds arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors


ZEND_METHOD(OxPHP_Async_TimeoutException, getPartialErrors);
ZEND_METHOD(OxPHP_Async_TimeoutException, getCancelledPromiseIds);
ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getErrors);
ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getErrorMap);
ZEND_METHOD(OxPHP_Async_AggregateAsyncException, getPromiseIds);


static const zend_function_entry class_OxPHP_Async_AsyncException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Async_TimeoutException_methods[] = {
	ZEND_ME(OxPHP_Async_TimeoutException, getPartialErrors, arginfo_class_OxPHP_Async_TimeoutException_getPartialErrors, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Async_TimeoutException, getCancelledPromiseIds, arginfo_class_OxPHP_Async_TimeoutException_getCancelledPromiseIds, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Async_AggregateAsyncException_methods[] = {
	ZEND_ME(OxPHP_Async_AggregateAsyncException, getErrors, arginfo_class_OxPHP_Async_AggregateAsyncException_getErrors, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Async_AggregateAsyncException, getErrorMap, arginfo_class_OxPHP_Async_AggregateAsyncException_getErrorMap, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Async_AggregateAsyncException, getPromiseIds, arginfo_class_OxPHP_Async_AggregateAsyncException_getPromiseIds, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Async_AsyncException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Async", "AsyncException", class_OxPHP_Async_AsyncException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Async_TimeoutException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Async", "TimeoutException", class_OxPHP_Async_TimeoutException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Async_AsyncException);

	zval property_partialErrors_default_value;
	ZVAL_EMPTY_ARRAY(&property_partialErrors_default_value);
	zend_string *property_partialErrors_name = zend_string_init("partialErrors", sizeof("partialErrors") - 1, 1);
	zend_declare_typed_property(class_entry, property_partialErrors_name, &property_partialErrors_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_partialErrors_name);

	zval property_cancelledPromiseIds_default_value;
	ZVAL_EMPTY_ARRAY(&property_cancelledPromiseIds_default_value);
	zend_string *property_cancelledPromiseIds_name = zend_string_init("cancelledPromiseIds", sizeof("cancelledPromiseIds") - 1, 1);
	zend_declare_typed_property(class_entry, property_cancelledPromiseIds_name, &property_cancelledPromiseIds_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_cancelledPromiseIds_name);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Async_AggregateAsyncException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Async", "AggregateAsyncException", class_OxPHP_Async_AggregateAsyncException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Async_AsyncException);

	zval property_errorMap_default_value;
	ZVAL_EMPTY_ARRAY(&property_errorMap_default_value);
	zend_string *property_errorMap_name = zend_string_init("errorMap", sizeof("errorMap") - 1, 1);
	zend_declare_typed_property(class_entry, property_errorMap_name, &property_errorMap_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_errorMap_name);

	return class_entry;
}
