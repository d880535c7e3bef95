/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 6f7102749acb46db78e702fff3cce08b0e2d01eb */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_FutureIterator_rewind, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_FutureIterator_valid, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_FutureIterator_current, 0, 0, IS_MIXED, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_Internal_FutureIterator_key arginfo_class_Voltaic_Internal_FutureIterator_current

#define arginfo_class_Voltaic_Internal_FutureIterator_next arginfo_class_Voltaic_Internal_FutureIterator_rewind


ZEND_METHOD(Voltaic_Internal_FutureIterator, rewind);
ZEND_METHOD(Voltaic_Internal_FutureIterator, valid);
ZEND_METHOD(Voltaic_Internal_FutureIterator, current);
ZEND_METHOD(Voltaic_Internal_FutureIterator, key);
ZEND_METHOD(Voltaic_Internal_FutureIterator, next);


static const zend_function_entry class_Voltaic_Internal_FutureIterator_methods[] = {
	ZEND_ME(Voltaic_Internal_FutureIterator, rewind, arginfo_class_Voltaic_Internal_FutureIterator_rewind, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_FutureIterator, valid, arginfo_class_Voltaic_Internal_FutureIterator_valid, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_FutureIterator, current, arginfo_class_Voltaic_Internal_FutureIterator_current, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_FutureIterator, key, arginfo_class_Voltaic_Internal_FutureIterator_key, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_FutureIterator, next, arginfo_class_Voltaic_Internal_FutureIterator_next, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_FutureIterator(zend_class_entry *class_entry_Iterator)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "FutureIterator", class_Voltaic_Internal_FutureIterator_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 1, class_entry_Iterator);

	return class_entry;
}
