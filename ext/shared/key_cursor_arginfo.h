/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 62c6991e953d52e85cb1c94121de2ed54d33dfca */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Map_KeyCursor___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_KeyCursor_current, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Map_KeyCursor_key arginfo_class_OxPHP_Shared_Map_KeyCursor_current

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_KeyCursor_next, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Map_KeyCursor_rewind arginfo_class_OxPHP_Shared_Map_KeyCursor_next

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Map_KeyCursor_valid, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, __construct);
ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, current);
ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, key);
ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, next);
ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, rewind);
ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, valid);


static const zend_function_entry class_OxPHP_Shared_Map_KeyCursor_methods[] = {
	ZEND_ME(OxPHP_Shared_Map_KeyCursor, __construct, arginfo_class_OxPHP_Shared_Map_KeyCursor___construct, ZEND_ACC_PRIVATE)
	ZEND_ME(OxPHP_Shared_Map_KeyCursor, current, arginfo_class_OxPHP_Shared_Map_KeyCursor_current, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map_KeyCursor, key, arginfo_class_OxPHP_Shared_Map_KeyCursor_key, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map_KeyCursor, next, arginfo_class_OxPHP_Shared_Map_KeyCursor_next, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map_KeyCursor, rewind, arginfo_class_OxPHP_Shared_Map_KeyCursor_rewind, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Map_KeyCursor, valid, arginfo_class_OxPHP_Shared_Map_KeyCursor_valid, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Map_KeyCursor(zend_class_entry *class_entry_Iterator)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared\\Map", "KeyCursor", class_OxPHP_Shared_Map_KeyCursor_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_Iterator);

	return class_entry;
}
