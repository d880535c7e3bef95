/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 0743d29cc53fffb372e6fefc165d6c1ec31c5da5 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Closable_close, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Closable_isClosed, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_Closable_onClose, 0, 1, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO(0, onClose, Closure, 0)
ZEND_END_ARG_INFO()




static const zend_function_entry class_Amp_Closable_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Amp_Closable, close, arginfo_class_Amp_Closable_close, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Amp_Closable, isClosed, arginfo_class_Amp_Closable_isClosed, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Amp_Closable, onClose, arginfo_class_Amp_Closable_onClose, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_Closable(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "Closable", class_Amp_Closable_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}
