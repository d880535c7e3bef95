/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 139479e462af4f529724b3e4679910810a16ec8c */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_ForbidCloning___clone, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_ForbidSerialization___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_ForbidSerialization___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Amp_ForbidCloning, __clone);
ZEND_METHOD(Amp_ForbidSerialization, __serialize);
ZEND_METHOD(Amp_ForbidSerialization, __unserialize);


static const zend_function_entry class_Amp_ForbidCloning_methods[] = {
	ZEND_ME(Amp_ForbidCloning, __clone, arginfo_class_Amp_ForbidCloning___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_ForbidSerialization_methods[] = {
	ZEND_ME(Amp_ForbidSerialization, __serialize, arginfo_class_Amp_ForbidSerialization___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_ME(Amp_ForbidSerialization, __unserialize, arginfo_class_Amp_ForbidSerialization___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_ForbidCloning(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "ForbidCloning", class_Amp_ForbidCloning_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_TRAIT;

	return class_entry;
}

static zend_class_entry *register_class_Amp_ForbidSerialization(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "ForbidSerialization", class_Amp_ForbidSerialization_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_TRAIT;

	return class_entry;
}
