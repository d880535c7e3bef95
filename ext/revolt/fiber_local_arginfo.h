/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 0d274e97d01deaafdddbe5828cf9514446060d95 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_FiberLocal_clear, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Revolt_EventLoop_FiberLocal___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, initializer, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_FiberLocal_set, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Revolt_EventLoop_FiberLocal_unset arginfo_class_Revolt_EventLoop_FiberLocal_clear

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Revolt_EventLoop_FiberLocal_get, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Revolt_EventLoop_FiberLocal, clear);
ZEND_METHOD(Revolt_EventLoop_FiberLocal, __construct);
ZEND_METHOD(Revolt_EventLoop_FiberLocal, set);
ZEND_METHOD(Revolt_EventLoop_FiberLocal, unset);
ZEND_METHOD(Revolt_EventLoop_FiberLocal, get);


static const zend_function_entry class_Revolt_EventLoop_FiberLocal_methods[] = {
	ZEND_ME(Revolt_EventLoop_FiberLocal, clear, arginfo_class_Revolt_EventLoop_FiberLocal_clear, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Revolt_EventLoop_FiberLocal, __construct, arginfo_class_Revolt_EventLoop_FiberLocal___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Revolt_EventLoop_FiberLocal, set, arginfo_class_Revolt_EventLoop_FiberLocal_set, ZEND_ACC_PUBLIC)
	ZEND_ME(Revolt_EventLoop_FiberLocal, unset, arginfo_class_Revolt_EventLoop_FiberLocal_unset, ZEND_ACC_PUBLIC)
	ZEND_ME(Revolt_EventLoop_FiberLocal, get, arginfo_class_Revolt_EventLoop_FiberLocal_get, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Revolt_EventLoop_FiberLocal(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Revolt\\EventLoop", "FiberLocal", class_Revolt_EventLoop_FiberLocal_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
