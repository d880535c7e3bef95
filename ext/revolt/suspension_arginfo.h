/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: c3136363c9ce91a1c904208cdf9b86a5ee73bff0 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_Suspension_resume, 0, 0, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, value, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_Suspension_suspend, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_Suspension_throw, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, throwable, Throwable, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Voltaic_Internal_Suspension, resume);
ZEND_METHOD(Voltaic_Internal_Suspension, suspend);
ZEND_METHOD(Voltaic_Internal_Suspension, throw);


static const zend_function_entry class_Voltaic_Internal_Suspension_methods[] = {
	ZEND_ME(Voltaic_Internal_Suspension, resume, arginfo_class_Voltaic_Internal_Suspension_resume, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_Suspension, suspend, arginfo_class_Voltaic_Internal_Suspension_suspend, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_Suspension, throw, arginfo_class_Voltaic_Internal_Suspension_throw, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_Suspension(zend_class_entry *class_entry_Revolt_EventLoop_Suspension)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "Suspension", class_Voltaic_Internal_Suspension_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_Revolt_EventLoop_Suspension);

	return class_entry;
}
