/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: c4d96e3d886e8466fc0c2d4e4427fa0c1106f660 */




static const zend_function_entry class_Voltaic_Internal_Waiter_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_Waiter(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "Waiter", class_Voltaic_Internal_Waiter_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
