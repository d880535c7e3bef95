/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: b99be0e3a539e0271c3f3688dcccbc02e189d3eb */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_WeakClosure_invoke, 0, 0, IS_MIXED, 0)
	ZEND_ARG_VARIADIC_TYPE_INFO(0, args, IS_MIXED, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Voltaic_Internal_WeakClosure, invoke);


static const zend_function_entry class_Voltaic_Internal_WeakClosure_methods[] = {
	ZEND_ME(Voltaic_Internal_WeakClosure, invoke, arginfo_class_Voltaic_Internal_WeakClosure_invoke, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_WeakClosure(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "WeakClosure", class_Voltaic_Internal_WeakClosure_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
