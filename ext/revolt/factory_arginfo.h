/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: c032321341a4a3f49650a33806521256f2188908 */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Revolt_EventLoop_DriverFactory_create, 0, 0, Revolt\\EventLoop\\Driver, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Revolt_EventLoop_DriverFactory, create);


static const zend_function_entry class_Revolt_EventLoop_DriverFactory_methods[] = {
	ZEND_ME(Revolt_EventLoop_DriverFactory, create, arginfo_class_Revolt_EventLoop_DriverFactory_create, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Revolt_EventLoop_DriverFactory(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "DriverFactory", class_Revolt_EventLoop_DriverFactory_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL;

	return class_entry;
}
