/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 4e24a7b22ef7a42910097c3d373cbd0db221abaa */

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_TYPE_MASK_EX(arginfo_class_Amp_Future_iterate, 0, 1, Traversable, MAY_BE_ARRAY)
	ZEND_ARG_OBJ_TYPE_MASK(0, futures, Traversable, MAY_BE_ARRAY, NULL)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Future_complete, 0, 0, Amp\\Future, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, value, IS_MIXED, 0, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Future_error, 0, 1, Amp\\Future, 0)
	ZEND_ARG_OBJ_INFO(0, throwable, Throwable, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_Future___construct, 0, 0, 1)
	ZEND_ARG_OBJ_INFO(0, state, Amp\\Internal\\FutureState, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Future_isComplete, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Future_ignore, 0, 0, Amp\\Future, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Future_map, 0, 1, Amp\\Future, 0)
	ZEND_ARG_OBJ_INFO(0, map, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Future_catch, 0, 1, Amp\\Future, 0)
	ZEND_ARG_OBJ_INFO(0, catch, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_Future_finally, 0, 1, Amp\\Future, 0)
	ZEND_ARG_OBJ_INFO(0, finally, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Future_await, 0, 0, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_Future___clone, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Future___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Future___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Amp_Future, iterate);
ZEND_METHOD(Amp_Future, complete);
ZEND_METHOD(Amp_Future, error);
ZEND_METHOD(Amp_Future, __construct);
ZEND_METHOD(Amp_Future, isComplete);
ZEND_METHOD(Amp_Future, ignore);
ZEND_METHOD(Amp_Future, map);
ZEND_METHOD(Amp_Future, catch);
ZEND_METHOD(Amp_Future, finally);
ZEND_METHOD(Amp_Future, await);
ZEND_METHOD(Amp_ForbidCloning, __clone);
ZEND_METHOD(Amp_ForbidSerialization, __serialize);
ZEND_METHOD(Amp_ForbidSerialization, __unserialize);


static const zend_function_entry class_Amp_Future_methods[] = {
	ZEND_ME(Amp_Future, iterate, arginfo_class_Amp_Future_iterate, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Amp_Future, complete, arginfo_class_Amp_Future_complete, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Amp_Future, error, arginfo_class_Amp_Future_error, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(Amp_Future, __construct, arginfo_class_Amp_Future___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Future, isComplete, arginfo_class_Amp_Future_isComplete, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Future, ignore, arginfo_class_Amp_Future_ignore, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Future, map, arginfo_class_Amp_Future_map, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Future, catch, arginfo_class_Amp_Future_catch, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Future, finally, arginfo_class_Amp_Future_finally, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_Future, await, arginfo_class_Amp_Future_await, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_Future___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_Future___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_Future___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_Future(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "Future", class_Amp_Future_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;

	return class_entry;
}
