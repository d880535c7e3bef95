/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 2dc94b070091b0deb2329ccb04a233bcb876485f */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Registry___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_map, 0, 2, OxPHP\\Shared\\Map, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_counter, 0, 2, OxPHP\\Shared\\Counter, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_atomic, 0, 2, OxPHP\\Shared\\Atomic, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_flag, 0, 2, OxPHP\\Shared\\Flag, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_once, 0, 2, OxPHP\\Shared\\Once, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_mutex, 0, 2, OxPHP\\Shared\\Mutex, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_channel, 0, 2, OxPHP\\Shared\\Channel, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_pool, 0, 2, OxPHP\\Shared\\Pool, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Registry_global, 0, 2, OxPHP\\Shared\\Shareable, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Registry_remove, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, key, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Registry_keys, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Registry_count, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Registry_memoryUsage arginfo_class_OxPHP_Shared_Registry_count


ZEND_METHOD(OxPHP_Shared_Registry, __construct);
ZEND_METHOD(OxPHP_Shared_Registry, map);
ZEND_METHOD(OxPHP_Shared_Registry, counter);
ZEND_METHOD(OxPHP_Shared_Registry, atomic);
ZEND_METHOD(OxPHP_Shared_Registry, flag);
ZEND_METHOD(OxPHP_Shared_Registry, once);
ZEND_METHOD(OxPHP_Shared_Registry, mutex);
ZEND_METHOD(OxPHP_Shared_Registry, channel);
ZEND_METHOD(OxPHP_Shared_Registry, pool);
ZEND_METHOD(OxPHP_Shared_Registry, global);
ZEND_METHOD(OxPHP_Shared_Registry, remove);
ZEND_METHOD(OxPHP_Shared_Registry, keys);
ZEND_METHOD(OxPHP_Shared_Registry, count);
ZEND_METHOD(OxPHP_Shared_Registry, memoryUsage);


static const zend_function_entry class_OxPHP_Shared_Registry_methods[] = {
	ZEND_ME(OxPHP_Shared_Registry, __construct, arginfo_class_OxPHP_Shared_Registry___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Registry, map, arginfo_class_OxPHP_Shared_Registry_map, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, counter, arginfo_class_OxPHP_Shared_Registry_counter, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, atomic, arginfo_class_OxPHP_Shared_Registry_atomic, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, flag, arginfo_class_OxPHP_Shared_Registry_flag, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, once, arginfo_class_OxPHP_Shared_Registry_once, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, mutex, arginfo_class_OxPHP_Shared_Registry_mutex, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, channel, arginfo_class_OxPHP_Shared_Registry_channel, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, pool, arginfo_class_OxPHP_Shared_Registry_pool, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, global, arginfo_class_OxPHP_Shared_Registry_global, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, remove, arginfo_class_OxPHP_Shared_Registry_remove, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, keys, arginfo_class_OxPHP_Shared_Registry_keys, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, count, arginfo_class_OxPHP_Shared_Registry_count, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Registry, memoryUsage, arginfo_class_OxPHP_Shared_Registry_memoryUsage, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Registry(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Registry", class_OxPHP_Shared_Registry_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
