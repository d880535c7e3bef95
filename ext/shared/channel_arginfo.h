/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: ff7481068e8212685da0cb3d24925a107b006a6b */

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_OxPHP_Shared_Channel___construct, 0, 0, 1)
	ZEND_ARG_TYPE_INFO(0, capacity, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_send, 0, 1, OxPHP\\Shared\\Channel\\SendResult, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_trySend, 0, 1, OxPHP\\Shared\\Channel\\SendResult, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_sendTimeout, 0, 2, OxPHP\\Shared\\Channel\\SendResult, 0)
	ZEND_ARG_TYPE_INFO(0, value, IS_MIXED, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_sendMany, 0, 2, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, values, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_recv, 0, 0, OxPHP\\Shared\\Channel\\RecvResult, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_tryRecv, 0, 0, OxPHP\\Shared\\Channel\\RecvResult, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_OxPHP_Shared_Channel_recvTimeout, 0, 1, OxPHP\\Shared\\Channel\\RecvResult, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_recvMany, 0, 2, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, max, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_select, 0, 1, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, channels, IS_ARRAY, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_selectTimeout, 0, 2, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, channels, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, ms, IS_LONG, 0)
	ZEND_ARG_OBJ_INFO_WITH_DEFAULT_VALUE(0, cancellation, Amp\\Cancellation, 1, "null")
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_close, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Channel_isClosed arginfo_class_OxPHP_Shared_Channel_close

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_OxPHP_Shared_Channel_count, 0, 0, IS_LONG, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_OxPHP_Shared_Channel_id arginfo_class_OxPHP_Shared_Channel_count


ZEND_METHOD(OxPHP_Shared_Channel, __construct);
ZEND_METHOD(OxPHP_Shared_Channel, send);
ZEND_METHOD(OxPHP_Shared_Channel, trySend);
ZEND_METHOD(OxPHP_Shared_Channel, sendTimeout);
ZEND_METHOD(OxPHP_Shared_Channel, sendMany);
ZEND_METHOD(OxPHP_Shared_Channel, recv);
ZEND_METHOD(OxPHP_Shared_Channel, tryRecv);
ZEND_METHOD(OxPHP_Shared_Channel, recvTimeout);
ZEND_METHOD(OxPHP_Shared_Channel, recvMany);
ZEND_METHOD(OxPHP_Shared_Channel, select);
ZEND_METHOD(OxPHP_Shared_Channel, selectTimeout);
ZEND_METHOD(OxPHP_Shared_Channel, close);
ZEND_METHOD(OxPHP_Shared_Channel, isClosed);
ZEND_METHOD(OxPHP_Shared_Channel, count);
ZEND_METHOD(OxPHP_Shared_Counter, id);


static const zend_function_entry class_OxPHP_Shared_Channel_methods[] = {
	ZEND_ME(OxPHP_Shared_Channel, __construct, arginfo_class_OxPHP_Shared_Channel___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, send, arginfo_class_OxPHP_Shared_Channel_send, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, trySend, arginfo_class_OxPHP_Shared_Channel_trySend, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, sendTimeout, arginfo_class_OxPHP_Shared_Channel_sendTimeout, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, sendMany, arginfo_class_OxPHP_Shared_Channel_sendMany, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, recv, arginfo_class_OxPHP_Shared_Channel_recv, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, tryRecv, arginfo_class_OxPHP_Shared_Channel_tryRecv, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, recvTimeout, arginfo_class_OxPHP_Shared_Channel_recvTimeout, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, recvMany, arginfo_class_OxPHP_Shared_Channel_recvMany, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, select, arginfo_class_OxPHP_Shared_Channel_select, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Channel, selectTimeout, arginfo_class_OxPHP_Shared_Channel_selectTimeout, ZEND_ACC_PUBLIC|ZEND_ACC_STATIC)
	ZEND_ME(OxPHP_Shared_Channel, close, arginfo_class_OxPHP_Shared_Channel_close, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, isClosed, arginfo_class_OxPHP_Shared_Channel_isClosed, ZEND_ACC_PUBLIC)
	ZEND_ME(OxPHP_Shared_Channel, count, arginfo_class_OxPHP_Shared_Channel_count, ZEND_ACC_PUBLIC)
	ZEND_MALIAS(OxPHP_Shared_Counter, id, id, arginfo_class_OxPHP_Shared_Channel_id, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_OxPHP_Shared_Channel(zend_class_entry *class_entry_OxPHP_Shared_Shareable, zend_class_entry *class_entry_Countable)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "OxPHP\\Shared", "Channel", class_OxPHP_Shared_Channel_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;
	zend_class_implements(class_entry, 2, class_entry_OxPHP_Shared_Shareable, class_entry_Countable);

	return class_entry;
}
