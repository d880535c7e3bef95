/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 1d1dfbf5ec2ceefaffc0d963ddaeebcbc5fd2bb5 */




static const zend_function_entry class_OxPHP_Shared_Shareable_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_SharedException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_StaleHandleException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_TypeException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_CycleException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_CapacityException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_ValueTooLargeException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_ClosedException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_PoisonedException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_UninitializedException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_InvalidOrderingException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_CorruptedMutexException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_OperationTimeoutException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_ContentionException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_OxPHP_Shared_DeadlockException_methods[] = {
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Shareable(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Shareable", class_OxPHP_Shared_Shareable_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_SharedException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "SharedException", class_OxPHP_Shared_SharedException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_StaleHandleException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "StaleHandleException", class_OxPHP_Shared_StaleHandleException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_TypeException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "TypeException", class_OxPHP_Shared_TypeException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_CycleException(zend_class_entry *class_entry_OxPHP_Shared_TypeException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "CycleException", class_OxPHP_Shared_CycleException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_TypeException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_CapacityException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "CapacityException", class_OxPHP_Shared_CapacityException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_ValueTooLargeException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "ValueTooLargeException", class_OxPHP_Shared_ValueTooLargeException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_ClosedException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "ClosedException", class_OxPHP_Shared_ClosedException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_PoisonedException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "PoisonedException", class_OxPHP_Shared_PoisonedException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_UninitializedException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "UninitializedException", class_OxPHP_Shared_UninitializedException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_InvalidOrderingException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "InvalidOrderingException", class_OxPHP_Shared_InvalidOrderingException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_CorruptedMutexException(zend_class_entry *class_entry_OxPHP_Shared_SharedException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "CorruptedMutexException", class_OxPHP_Shared_CorruptedMutexException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Shared_SharedException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_OperationTimeoutException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "OperationTimeoutException", class_OxPHP_Shared_OperationTimeoutException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Async_AsyncException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_ContentionException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "ContentionException", class_OxPHP_Shared_ContentionException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Async_AsyncException);

	return class_entry;
}

static zend_class_entry *register_class_OxPHP_Shared_DeadlockException(zend_class_entry *class_entry_OxPHP_Async_AsyncException)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "DeadlockException", class_OxPHP_Shared_DeadlockException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_OxPHP_Async_AsyncException);

	return class_entry;
}
