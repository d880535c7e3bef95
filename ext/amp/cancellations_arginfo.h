/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 16969aedb7585ee5d3e1c501041dd83a4bc2b2af */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_DeferredCancellation___construct, 0, 0, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_DeferredCancellation___destruct arginfo_class_Amp_DeferredCancellation___construct

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Amp_DeferredCancellation_getCancellation, 0, 0, Amp\\Cancellation, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredCancellation_isCancelled, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredCancellation_cancel, 0, 0, IS_VOID, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, previous, Throwable, 1, "null")
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_DeferredCancellation___clone arginfo_class_Amp_DeferredCancellation___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredCancellation___serialize, 0, 0, IS_NEVER, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_DeferredCancellation___unserialize, 0, 1, IS_NEVER, 0)
	ZEND_ARG_TYPE_INFO(0, data, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_TimeoutCancellation___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, timeout, IS_DOUBLE, 0)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, message, IS_STRING, 0, "\"Operation timed out\"")
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_TimeoutCancellation___destruct arginfo_class_Amp_DeferredCancellation___construct

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_TimeoutCancellation_subscribe, 0, 1, IS_STRING, 0)
	ZEND_ARG_OBJ_INFO(0, callback, Closure, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_TimeoutCancellation_unsubscribe, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, id, IS_STRING, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_TimeoutCancellation_isRequested arginfo_class_Amp_DeferredCancellation_isCancelled

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Amp_TimeoutCancellation_throwIfRequested, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_TimeoutCancellation___clone arginfo_class_Amp_DeferredCancellation___construct

#define arginfo_class_Amp_TimeoutCancellation___serialize arginfo_class_Amp_DeferredCancellation___serialize

#define arginfo_class_Amp_TimeoutCancellation___unserialize arginfo_class_Amp_DeferredCancellation___unserialize

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_SignalCancellation___construct, 0, 0, 1)
	ZEND_ARG_TYPE_MASK(0, signals, MAY_BE_LONG|MAY_BE_ARRAY, NULL)
	ZEND_ARG_TYPE_INFO_WITH_DEFAULT_VALUE(0, message, IS_STRING, 0, "\"Operation cancelled by signal\"")
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_SignalCancellation___destruct arginfo_class_Amp_DeferredCancellation___construct

#define arginfo_class_Amp_SignalCancellation_subscribe arginfo_class_Amp_TimeoutCancellation_subscribe

#define arginfo_class_Amp_SignalCancellation_unsubscribe arginfo_class_Amp_TimeoutCancellation_unsubscribe

#define arginfo_class_Amp_SignalCancellation_isRequested arginfo_class_Amp_DeferredCancellation_isCancelled

#define arginfo_class_Amp_SignalCancellation_throwIfRequested arginfo_class_Amp_TimeoutCancellation_throwIfRequested

#define arginfo_class_Amp_SignalCancellation___clone arginfo_class_Amp_DeferredCancellation___construct

#define arginfo_class_Amp_SignalCancellation___serialize arginfo_class_Amp_DeferredCancellation___serialize

#define arginfo_class_Amp_SignalCancellation___unserialize arginfo_class_Amp_DeferredCancellation___unserialize

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Amp_CompositeCancellation___construct, 0, 0, 0)
	ZEND_ARG_VARIADIC_OBJ_INFO(0, cancellations, Amp\\Cancellation, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Amp_CompositeCancellation___destruct arginfo_class_Amp_DeferredCancellation___construct

#define arginfo_class_Amp_CompositeCancellation_subscribe arginfo_class_Amp_TimeoutCancellation_subscribe

#define arginfo_class_Amp_CompositeCancellation_unsubscribe arginfo_class_Amp_TimeoutCancellation_unsubscribe

#define arginfo_class_Amp_CompositeCancellation_isRequested arginfo_class_Amp_DeferredCancellation_isCancelled

#define arginfo_class_Amp_CompositeCancellation_throwIfRequested arginfo_class_Amp_TimeoutCancellation_throwIfRequested

#define arginfo_class_Amp_CompositeCancellation___clone arginfo_class_Amp_DeferredCancellation___construct

#define arginfo_class_Amp_CompositeCancellation___serialize arginfo_class_Amp_DeferredCancellation___serialize

#define arginfo_class_Amp_CompositeCancellation___unserialize arginfo_class_Amp_DeferredCancellation___unserialize


ZEND_METHOD(Amp_DeferredCancellation, __construct);
ZEND_METHOD(Amp_DeferredCancellation, __destruct);
ZEND_METHOD(Amp_DeferredCancellation, getCancellation);
ZEND_METHOD(Voltaic_Internal_CancellationSource, isRequested);
ZEND_METHOD(Amp_DeferredCancellation, cancel);
ZEND_METHOD(Amp_ForbidCloning, __clone);
ZEND_METHOD(Amp_ForbidSerialization, __serialize);
ZEND_METHOD(Amp_ForbidSerialization, __unserialize);
ZEND_METHOD(Amp_TimeoutCancellation, __construct);
ZEND_METHOD(Voltaic_Internal_CancellationSource, subscribe);
ZEND_METHOD(Voltaic_Internal_CancellationSource, unsubscribe);
ZEND_METHOD(Voltaic_Internal_CancellationSource, throwIfRequested);
ZEND_METHOD(Amp_SignalCancellation, __construct);
ZEND_METHOD(Amp_CompositeCancellation, __construct);


static const zend_function_entry class_Amp_DeferredCancellation_methods[] = {
	ZEND_ME(Amp_DeferredCancellation, __construct, arginfo_class_Amp_DeferredCancellation___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredCancellation, __destruct, arginfo_class_Amp_DeferredCancellation___destruct, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredCancellation, getCancellation, arginfo_class_Amp_DeferredCancellation_getCancellation, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, isCancelled, isRequested, arginfo_class_Amp_DeferredCancellation_isCancelled, ZEND_ACC_PUBLIC)
	ZEND_ME(Amp_DeferredCancellation, cancel, arginfo_class_Amp_DeferredCancellation_cancel, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_DeferredCancellation___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_DeferredCancellation___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_DeferredCancellation___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_TimeoutCancellation_methods[] = {
	ZEND_ME(Amp_TimeoutCancellation, __construct, arginfo_class_Amp_TimeoutCancellation___construct, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_DeferredCancellation, __destruct, __destruct, arginfo_class_Amp_TimeoutCancellation___destruct, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, subscribe, subscribe, arginfo_class_Amp_TimeoutCancellation_subscribe, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, unsubscribe, unsubscribe, arginfo_class_Amp_TimeoutCancellation_unsubscribe, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, isRequested, isRequested, arginfo_class_Amp_TimeoutCancellation_isRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, throwIfRequested, throwIfRequested, arginfo_class_Amp_TimeoutCancellation_throwIfRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_TimeoutCancellation___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_TimeoutCancellation___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_TimeoutCancellation___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_SignalCancellation_methods[] = {
	ZEND_ME(Amp_SignalCancellation, __construct, arginfo_class_Amp_SignalCancellation___construct, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_DeferredCancellation, __destruct, __destruct, arginfo_class_Amp_SignalCancellation___destruct, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, subscribe, subscribe, arginfo_class_Amp_SignalCancellation_subscribe, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, unsubscribe, unsubscribe, arginfo_class_Amp_SignalCancellation_unsubscribe, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, isRequested, isRequested, arginfo_class_Amp_SignalCancellation_isRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, throwIfRequested, throwIfRequested, arginfo_class_Amp_SignalCancellation_throwIfRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_SignalCancellation___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_SignalCancellation___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_SignalCancellation___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};


static const zend_function_entry class_Amp_CompositeCancellation_methods[] = {
	ZEND_ME(Amp_CompositeCancellation, __construct, arginfo_class_Amp_CompositeCancellation___construct, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_DeferredCancellation, __destruct, __destruct, arginfo_class_Amp_CompositeCancellation___destruct, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, subscribe, subscribe, arginfo_class_Amp_CompositeCancellation_subscribe, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, unsubscribe, unsubscribe, arginfo_class_Amp_CompositeCancellation_unsubscribe, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, isRequested, isRequested, arginfo_class_Amp_CompositeCancellation_isRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Voltaic_Internal_CancellationSource, throwIfRequested, throwIfRequested, arginfo_class_Amp_CompositeCancellation_throwIfRequested, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(Amp_ForbidCloning, __clone, __clone, arginfo_class_Amp_CompositeCancellation___clone, ZEND_ACC_PROTECTED|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __serialize, __serialize, arginfo_class_Amp_CompositeCancellation___serialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_MALIAS(Amp_ForbidSerialization, __unserialize, __unserialize, arginfo_class_Amp_CompositeCancellation___unserialize, ZEND_ACC_PUBLIC|ZEND_ACC_FINAL)
	ZEND_FE_END
};

static zend_class_entry *register_class_Amp_DeferredCancellation(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "DeferredCancellation", class_Amp_DeferredCancellation_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;

	return class_entry;
}

static zend_class_entry *register_class_Amp_TimeoutCancellation(zend_class_entry *class_entry_Amp_Cancellation)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "TimeoutCancellation", class_Amp_TimeoutCancellation_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;
	zend_class_implements(class_entry, 1, class_entry_Amp_Cancellation);

	return class_entry;
}

static zend_class_entry *register_class_Amp_SignalCancellation(zend_class_entry *class_entry_Amp_Cancellation)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "SignalCancellation", class_Amp_SignalCancellation_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;
	zend_class_implements(class_entry, 1, class_entry_Amp_Cancellation);

	return class_entry;
}

static zend_class_entry *register_class_Amp_CompositeCancellation(zend_class_entry *class_entry_Amp_Cancellation)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Amp", "CompositeCancellation", class_Amp_CompositeCancellation_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;
	zend_class_implements(class_entry, 1, class_entry_Amp_Cancellation);

	return class_entry;
}
