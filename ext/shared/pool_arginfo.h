/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 74dafe0a08e5bc34e80a1dfff122d3d883455482 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Pool___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, factory, IS_CALLABLE, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, destroy, IS_CALLABLE, 1, "null")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxSize, IS_LONG, 0, "32")
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, idleTimeoutMs, IS_LONG, 0, "300000")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Pool_acquire, 0, 0, OxPHP\\Shared\\Pool\\Handle, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Pool_tryAcquire, 0, 0, OxPHP\\Shared\\Pool\\Handle, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Pool_acquireTimeout, 0, 1, OxPHP\\Shared\\Pool\\Handle, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Pool_with, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, body, IS_CALLABLE, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Pool_withTimeout, 0, 2, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, body, IS_CALLABLE, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Pool_evict, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Pool_stats, 0, 0, OxPHP\\Shared\\Pool\\Stats, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Pool_id arginfo_class_OxPHP_Shared_Pool_evict

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Pool_Handle___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Pool_Handle_get, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Pool_Handle_release, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Pool_Stats___construct arginfo_class_OxPHP_Shared_Pool_Handle___construct

#define arginfo_class_OxPHP_Shared_Pool_Stats_inUse arginfo_class_OxPHP_Shared_Pool_evict

#define arginfo_class_OxPHP_Shared_Pool_Stats_idle arginfo_class_OxPHP_Shared_Pool_evict

#define arginfo_class_OxPHP_Shared_Pool_Stats_waiting arginfo_class_OxPHP_Shared_Pool_evict

#define arginfo_class_OxPHP_Shared_Pool_Stats_size arginfo_class_OxPHP_Shared_Pool_evict

#define arginfo_class_OxPHP_Shared_Pool_Stats_maxSize arginfo_class_OxPHP_Shared_Pool_evict

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Pool_Stats_utilization, 0, 0, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Pool_LocalPool___construct arginfo_class_OxPHP_Shared_Pool_Handle___construct


ZEND_METHOD(OxPHP_Shared_Pool, __construct);
ZEND_METHOD(OxPHP_Shared_Pool, acquire);
ZEND_METHOD(OxPHP_Shared_Pool, tryAcquire);
ZEND_METHOD(OxPHP_Shared_Pool, acquireTimeout);
ZEND_METHOD(OxPHP_Shared_Pool, with);
ZEND_METHOD(OxPHP_Shared_Pool, withTimeout);
ZEND_METHOD(OxPHP_Shared_Pool, evict);
ZEND_METHOD(OxPHP_Shared_Pool, stats);
ZEND_METHOD(OxPHP_Shared_Counter, id);
ZEND_METHOD(OxPHP_Shared_Pool_Handle, __construct);
ZEND_METHOD(OxPHP_Shared_Pool_Handle, get);
ZEND_METHOD(OxPHP_Shared_Pool_Handle, release);
ZEND_METHOD(OxPHP_Shared_Pool_Stats, inUse);
ZEND_METHOD(OxPHP_Shared_Pool_Stats, idle);
ZEND_METHOD(OxPHP_Shared_Pool_Stats, waiting);
ZEND_METHOD(OxPHP_Shared_Pool_Stats, size);
ZEND_METHOD(OxPHP_Shared_Pool_Stats, maxSize);
ZEND_METHOD(OxPHP_Shared_Pool_Stats, utilization);


static const zend_function_entry class_OxPHP_Shared_Pool_methods[] = {
	ZEND_ME(OxPHP_Shared_Pool, __construct, arginfo_class_OxPHP_Shared_Pool___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, acquire, arginfo_class_OxPHP_Shared_Pool_acquire, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, tryAcquire, arginfo_class_OxPHP_Shared_Pool_tryAcquire, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, acquireTimeout, arginfo_class_OxPHP_Shared_Pool_acquireTimeout, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, with, arginfo_class_OxPHP_Shared_Pool_with, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, withTimeout, arginfo_class_OxPHP_Shared_Pool_withTimeout, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, evict, arginfo_class_OxPHP_Shared_Pool_evict, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool, stats, arginfo_class_OxPHP_Shared_Pool_stats, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Pool_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Pool_Handle_methods[] = {
	ZEND_ME(OxPHP_Shared_Pool_Handle, __construct, arginfo_class_OxPHP_Shared_Pool_Handle___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Shared_Pool_Handle, get, arginfo_class_OxPHP_Shared_Pool_Handle_get, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool_Handle, release, arginfo_class_OxPHP_Shared_Pool_Handle_release, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Pool_Stats_methods[] = {
	ZEND_MALIAS(OxPHP_Shared_Pool_Handle, __construct, __construct, arginfo_class_OxPHP_Shared_Pool_Stats___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Shared_Pool_Stats, inUse, arginfo_class_OxPHP_Shared_Pool_Stats_inUse, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool_Stats, idle, arginfo_class_OxPHP_Shared_Pool_Stats_idle, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool_Stats, waiting, arginfo_class_OxPHP_Shared_Pool_Stats_waiting, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool_Stats, size, arginfo_class_OxPHP_Shared_Pool_Stats_size, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool_Stats, maxSize, arginfo_class_OxPHP_Shared_Pool_Stats_maxSize, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Pool_Stats, utilization, arginfo_class_OxPHP_Shared_Pool_Stats_utilization, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Pool_LocalPool_methods[] = {
	ZEND_MALIAS(OxPHP_Shared_Pool_Handle, __construct, __construct, arginfo_class_OxPHP_Shared_Pool_LocalPool___construct, ZEND_ACC_PRIVATE)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Pool(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Pool", class_OxPHP_Shared_Pool_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Pool_Handle(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared\\Pool", "Handle", class_OxPHP_Shared_Pool_Handle_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Pool_Stats(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared\\Pool", "Stats", class_OxPHP_Shared_Pool_Stats_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_inUse_default_value;
	ZVAL_UNDEF(&property_inUse_default_value);
	zend_string *property_inUse_name = zend_string_init("inUse", sizeof("inUse") - 1, 1);
	zend_declare_typed_property(class_entry, property_inUse_name, &property_inUse_default_value, ZEND_ACC_PRIVATE|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_inUse_name);

	zval property_idle_default_value;
	ZVAL_UNDEF(&property_idle_default_value);
	zend_string *property_idle_name = zend_string_init("idle", sizeof("idle") - 1, 1);
	zend_declare_typed_property(class_entry, property_idle_name, &property_idle_default_value, ZEND_ACC_PRIVATE|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_idle_name);

	zval property_waiting_default_value;
	ZVAL_UNDEF(&property_waiting_default_value);
	zend_string *property_waiting_name = zend_string_init("waiting", sizeof("waiting") - 1, 1);
	zend_declare_typed_property(class_entry, property_waiting_name, &property_waiting_default_value, ZEND_ACC_PRIVATE|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_waiting_name);

	zval property_maxSize_default_value;
	ZVAL_UNDEF(&property_maxSize_default_value);
	zend_string *property_maxSize_name = zend_string_init("maxSize", sizeof("maxSize") - 1, 1);
	zend_declare_typed_property(class_entry, property_maxSize_name, &property_maxSize_default_value, ZEND_ACC_PRIVATE|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG));
	zend_string_release(property_maxSize_name);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Pool_LocalPool(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared\\Pool", "LocalPool", class_OxPHP_Shared_Pool_LocalPool_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
