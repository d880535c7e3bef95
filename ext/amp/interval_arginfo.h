/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: a8259003e11a45e15fbd93787b2d963d74778b01 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_Interval___construct, 0, 0, 2)
	ZEND_ARG_TYPE_INFO(0, interval, IS_DOUBLE, 0)
	ZEND_ARG_OBJ_INFO(0, closure, Closure, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, reference, _IS_BOOL, 0, "true")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_Interval___destruct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Interval_isReferenced, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Interval_reference, 0, 0, Amp\\Interval, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_Interval_unreference arginfo_class_Amp_Interval_reference

#define arginfo_class_Amp_Interval_isEnabled arginfo_class_Amp_Interval_isReferenced

#define arginfo_class_Amp_Interval_enable arginfo_class_Amp_Interval_reference

#define arginfo_class_Amp_Interval_disable arginfo_class_Amp_Interval_reference

#define arginfo_class_Amp_Interval___clone arginfo_class_Amp_Interval___destruct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Interval___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Interval___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Amp_Interval, __construct);
ZEND_METHOD(Amp_Interval, __destruct);
ZEND_METHOD(Amp_Interval, isReferenced);
ZEND_METHOD(Amp_Interval, reference);
ZEND_METHOD(Amp_Interval, unreference);
ZEND_METHOD(Amp_Interval, isEnabled);
ZEND_METHOD(Amp_Interval, enable);
ZEND_METHOD(Amp_Interval, disable);
ZEND_METHOD(Amp_ForbidCloning, __clone);
ZEND_METHOD(Amp_ForbidSerialization, __serialize);
ZEND_METHOD(Amp_ForbidSerialization, __unserialize);


static const zend_function_entry class_Amp_Interval_methods[] = {
	ZEND_ME(Amp_Interval, __construct, arginfo_class_Amp_Interval___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, __destruct, arginfo_class_Amp_Interval___destruct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, isReferenced, arginfo_class_Amp_Interval_isReferenced, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, reference, arginfo_class_Amp_Interval_reference, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, unreference, arginfo_class_Amp_Interval_unreference, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, isEnabled, arginfo_class_Amp_Interval_isEnabled, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, enable, arginfo_class_Amp_Interval_enable, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Interval, disable, arginfo_class_Amp_Interval_disable, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_Interval___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_Interval___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_Interval___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_Interval(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "Interval", class_Amp_Interval_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;

	return class_entry;
}
