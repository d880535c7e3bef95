/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: a926d2449986ef1a5116368528b66fcbe9423081 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_TimeoutException___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, message, IS_STRING, 0, "\"Operation timed out\"")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_SignalException___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, message, IS_STRING, 0, "\"Operation cancelled by signal\"")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_CompositeException___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, reasons, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, message, IS_STRING, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_CompositeException_getReasons, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_CompositeLengthException___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, message, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_Future_UnhandledFutureError___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, previous, Throwable, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, origin, IS_STRING, 1, "null")
ZEND_END_ARG_INFO()


ZEND_METHOD(Amp_TimeoutException, __construct);
ZEND_METHOD(Amp_SignalException, __construct);
ZEND_METHOD(Amp_CompositeException, __construct);
ZEND_METHOD(Amp_CompositeException, getReasons);
ZEND_METHOD(Amp_CompositeLengthException, __construct);
ZEND_METHOD(Amp_Future_UnhandledFutureError, __construct);


static const zend_function_entry class_Amp_TimeoutException_methods[] = {
	ZEND_ME(Amp_TimeoutException, __construct, arginfo_class_Amp_TimeoutException___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_SignalException_methods[] = {
	ZEND_ME(Amp_SignalException, __construct, arginfo_class_Amp_SignalException___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_CompositeException_methods[] = {
	ZEND_ME(Amp_CompositeException, __construct, arginfo_class_Amp_CompositeException___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_CompositeException, getReasons, arginfo_class_Amp_CompositeException_getReasons, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_CompositeLengthException_methods[] = {
	ZEND_ME(Amp_CompositeLengthException, __construct, arginfo_class_Amp_CompositeLengthException___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_Future_UnhandledFutureError_methods[] = {
	ZEND_ME(Amp_Future_UnhandledFutureError, __construct, arginfo_class_Amp_Future_UnhandledFutureError___construct, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_TimeoutException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "TimeoutException", class_Amp_TimeoutException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);

	return class_entry;
}

static zend_class_entry *register_class_Amp_SignalException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "SignalException", class_Amp_SignalException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);

	return class_entry;
}

static zend_class_entry *register_class_Amp_CompositeException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "CompositeException", class_Amp_CompositeException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	zval property_reasons_default_value;
	ZVAL_UNDEF(&property_reasons_default_value);
	zend_string *property_reasons_name = zend_string_init("reasons", sizeof("reasons") - 1, 1);
	zend_declare_typed_property(class_entry, property_reasons_name, &property_reasons_default_value, ZEND_ACC_PRIVATE, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_reasons_name);

	return class_entry;
}

static zend_class_entry *register_class_Amp_CompositeLengthException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "CompositeLengthException", class_Amp_CompositeLengthException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}

static zend_class_entry *register_class_Amp_Future_UnhandledFutureError(zend_class_entry *class_entry_Error)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp\\Future", "UnhandledFutureError", class_Amp_Future_UnhandledFutureError_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Error);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}
