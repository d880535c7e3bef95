/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 8c4a488afabbf61963199c1af59cda10ceffbe6c */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Counter___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, initial, IS_LONG, 0, "0")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Counter_get, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Counter_set, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Counter_add, 0, 0, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, delta, IS_LONG, 0, "1")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Counter_compareAndSet, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, expect, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, new, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Counter_id arginfo_class_OxPHP_Shared_Counter_get

#define arginfo_class_OxPHP_Shared_Atomic___construct arginfo_class_OxPHP_Shared_Counter___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Atomic_load, 0, 0, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Atomic_store, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Atomic_swap, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Atomic_compareAndSet, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, expect, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, new, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, success, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, failure, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Atomic_fetchAdd, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, delta, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Atomic_fetchSub arginfo_class_OxPHP_Shared_Atomic_fetchAdd

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Atomic_fetchAnd, 0, 1, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, mask, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Atomic_fetchOr arginfo_class_OxPHP_Shared_Atomic_fetchAnd

#define arginfo_class_OxPHP_Shared_Atomic_fetchXor arginfo_class_OxPHP_Shared_Atomic_fetchAnd

#define arginfo_class_OxPHP_Shared_Atomic_id arginfo_class_OxPHP_Shared_Counter_get

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Flag___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, initial, _IS_BOOL, 0, "false")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Flag_load, 0, 0, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Flag_store, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, value, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Flag_swap, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, value, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, order, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Flag_compareAndSet, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, expect, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, new, _IS_BOOL, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, success, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, failure, OxPHP\\Shared\\Ordering, 0, "OxPHP\\Shared\\Ordering::SeqCst")
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Flag_id arginfo_class_OxPHP_Shared_Counter_get


ZEND_METHOD(OxPHP_Shared_Counter, __construct);
ZEND_METHOD(OxPHP_Shared_Counter, get);
ZEND_METHOD(OxPHP_Shared_Counter, set);
ZEND_METHOD(OxPHP_Shared_Counter, add);
ZEND_METHOD(OxPHP_Shared_Counter, compareAndSet);
ZEND_METHOD(OxPHP_Shared_Counter, id);
ZEND_METHOD(OxPHP_Shared_Atomic, __construct);
ZEND_METHOD(OxPHP_Shared_Atomic, load);
ZEND_METHOD(OxPHP_Shared_Atomic, store);
ZEND_METHOD(OxPHP_Shared_Atomic, swap);
ZEND_METHOD(OxPHP_Shared_Atomic, compareAndSet);
ZEND_METHOD(OxPHP_Shared_Atomic, fetchAdd);
ZEND_METHOD(OxPHP_Shared_Atomic, fetchSub);
ZEND_METHOD(OxPHP_Shared_Atomic, fetchAnd);
ZEND_METHOD(OxPHP_Shared_Atomic, fetchOr);
ZEND_METHOD(OxPHP_Shared_Atomic, fetchXor);
ZEND_METHOD(OxPHP_Shared_Flag, __construct);
ZEND_METHOD(OxPHP_Shared_Flag, load);
ZEND_METHOD(OxPHP_Shared_Flag, store);
ZEND_METHOD(OxPHP_Shared_Flag, swap);
ZEND_METHOD(OxPHP_Shared_Flag, compareAndSet);


static const zend_function_entry class_OxPHP_Shared_Ordering_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Counter_methods[] = {
	ZEND_ME(OxPHP_Shared_Counter, __construct, arginfo_class_OxPHP_Shared_Counter___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Counter, get, arginfo_class_OxPHP_Shared_Counter_get, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Counter, set, arginfo_class_OxPHP_Shared_Counter_set, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Counter, add, arginfo_class_OxPHP_Shared_Counter_add, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Counter, compareAndSet, arginfo_class_OxPHP_Shared_Counter_compareAndSet, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Counter, id, arginfo_class_OxPHP_Shared_Counter_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Atomic_methods[] = {
	ZEND_ME(OxPHP_Shared_Atomic, __construct, arginfo_class_OxPHP_Shared_Atomic___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, load, arginfo_class_OxPHP_Shared_Atomic_load, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, store, arginfo_class_OxPHP_Shared_Atomic_store, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, swap, arginfo_class_OxPHP_Shared_Atomic_swap, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, compareAndSet, arginfo_class_OxPHP_Shared_Atomic_compareAndSet, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, fetchAdd, arginfo_class_OxPHP_Shared_Atomic_fetchAdd, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, fetchSub, arginfo_class_OxPHP_Shared_Atomic_fetchSub, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, fetchAnd, arginfo_class_OxPHP_Shared_Atomic_fetchAnd, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, fetchOr, arginfo_class_OxPHP_Shared_Atomic_fetchOr, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Atomic, fetchXor, arginfo_class_OxPHP_Shared_Atomic_fetchXor, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Atomic_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_Flag_methods[] = {
	ZEND_ME(OxPHP_Shared_Flag, __construct, arginfo_class_OxPHP_Shared_Flag___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Flag, load, arginfo_class_OxPHP_Shared_Flag_load, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Flag, store, arginfo_class_OxPHP_Shared_Flag_store, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Flag, swap, arginfo_class_OxPHP_Shared_Flag_swap, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Flag, compareAndSet, arginfo_class_OxPHP_Shared_Flag_compareAndSet, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Flag_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Ordering(void)
{
	zend_class_entry *class_entry = zend_register_internal_enum("OxPHP\\Shared\\Ordering", IS_LONG, class_OxPHP_Shared_Ordering_methods);

	zval enum_case_Relaxed_value;
	ZVAL_LONG(&enum_case_Relaxed_value, 0);
	zend_enum_add_case_cstr(class_entry, "Relaxed", &enum_case_Relaxed_value);

	zval enum_case_Acquire_value;
	ZVAL_LONG(&enum_case_Acquire_value, 1);
	zend_enum_add_case_cstr(class_entry, "Acquire", &enum_case_Acquire_value);

	zval enum_case_Release_value;
	ZVAL_LONG(&enum_case_Release_value, 2);
	zend_enum_add_case_cstr(class_entry, "Release", &enum_case_Release_value);

	zval enum_case_AcqRel_value;
	ZVAL_LONG(&enum_case_AcqRel_value, 3);
	zend_enum_add_case_cstr(class_entry, "AcqRel", &enum_case_AcqRel_value);

	zval enum_case_SeqCst_value;
	ZVAL_LONG(&enum_case_SeqCst_value, 4);
	zend_enum_add_case_cstr(class_entry, "SeqCst", &enum_case_SeqCst_value);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Counter(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Counter", class_OxPHP_Shared_Counter_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Atomic(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Atomic", class_OxPHP_Shared_Atomic_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_Flag(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Flag", class_OxPHP_Shared_Flag_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}
