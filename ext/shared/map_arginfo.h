/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: d1a8057c33798f627f16fbc2228ac01b79fede67 */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Map___construct, 0, 0, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, maxEntries, IS_LONG, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_get, 0, 1, IS_MIXED, 0)
	ZEND_ARG_TYPE_MASK(0, key, MAY_BE_LONG|MAY_BE_STRING, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Map_getMany, 0, 1, Iterator, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, keys, Traversable, MAY_BE_ARRAY, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_set, 0, 2, IS_VOID, 0)
	ZEND_ARG_TYPE_MASK(0, key, MAY_BE_LONG|MAY_BE_STRING, NULL)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_setIfAbsent, 0, 2, IS_MIXED, 0)
	ZEND_ARG_TYPE_MASK(0, key, MAY_BE_LONG|MAY_BE_STRING, NULL)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Map_swap arginfo_class_OxPHP_Shared_Map_setIfAbsent

#define arginfo_class_OxPHP_Shared_Map_pop arginfo_class_OxPHP_Shared_Map_get

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_remove, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_MASK(0, key, MAY_BE_LONG|MAY_BE_STRING, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_setMany, 0, 1, IS_LONG, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, entries, Traversable, MAY_BE_ARRAY, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_removeMany, 0, 1, IS_LONG, 0)
	ZEND_ARG_OBJ_TYPE_MASK(0, keys, Traversable, MAY_BE_ARRAY, NULL)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_clear, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_compareAndSet, 0, 3, _IS_BOOL, 0)
	ZEND_ARG_TYPE_MASK(0, key, MAY_BE_LONG|MAY_BE_STRING, NULL)
	ZEND_ARG_TYPE_INFO(0, expected, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, new, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_forEach, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, fn, IS_CALLABLE, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Map_count arginfo_class_OxPHP_Shared_Map_clear

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_maxEntries, 0, 0, IS_LONG, 1)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Map_id arginfo_class_OxPHP_Shared_Map_clear


ZEND_METHOD(OxPHP_Shared_Map, __construct);
ZEND_METHOD(OxPHP_Shared_Map, get);
ZEND_METHOD(OxPHP_Shared_Map, getMany);
ZEND_METHOD(OxPHP_Shared_Map, set);
ZEND_METHOD(OxPHP_Shared_Map, setIfAbsent);
ZEND_METHOD(OxPHP_Shared_Map, swap);
ZEND_METHOD(OxPHP_Shared_Map, pop);
ZEND_METHOD(OxPHP_Shared_Map, remove);
ZEND_METHOD(OxPHP_Shared_Map, setMany);
ZEND_METHOD(OxPHP_Shared_Map, removeMany);
ZEND_METHOD(OxPHP_Shared_Map, clear);
ZEND_METHOD(OxPHP_Shared_Map, compareAndSet);
ZEND_METHOD(OxPHP_Shared_Map, forEach);
ZEND_METHOD(OxPHP_Shared_Map, count);
ZEND_METHOD(OxPHP_Shared_Map, maxEntries);
ZEND_METHOD(OxPHP_Shared_Counter, id);


static const zend_function_entry class_OxPHP_Shared_Map_methods[] = {
	ZEND_ME(OxPHP_Shared_Map, __construct, arginfo_class_OxPHP_Shared_Map___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, get, arginfo_class_OxPHP_Shared_Map_get, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, getMany, arginfo_class_OxPHP_Shared_Map_getMany, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, set, arginfo_class_OxPHP_Shared_Map_set, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, setIfAbsent, arginfo_class_OxPHP_Shared_Map_setIfAbsent, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, swap, arginfo_class_OxPHP_Shared_Map_swap, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, pop, arginfo_class_OxPHP_Shared_Map_pop, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, remove, arginfo_class_OxPHP_Shared_Map_remove, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, setMany, arginfo_class_OxPHP_Shared_Map_setMany, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, removeMany, arginfo_class_OxPHP_Shared_Map_removeMany, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, clear, arginfo_class_OxPHP_Shared_Map_clear, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, compareAndSet, arginfo_class_OxPHP_Shared_Map_compareAndSet, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, forEach, arginfo_class_OxPHP_Shared_Map_forEach, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, count, arginfo_class_OxPHP_Shared_Map_count, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map, maxEntries, arginfo_class_OxPHP_Shared_Map_maxEntries, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Map_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Map(zend_class_entry *class_entry_OxPHP_Shared_Shareable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Map", class_OxPHP_Shared_Map_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_OxPHP_Shared_Shareable);

	return class_entry;
}
