/* This is a generated file, edit the .stub.php file instead.
 * Stub hash: 65632495ee888a67f2b62d846a87dc82ae0da840 */

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpTransport_read, 0, 1, IS_STRING, 1)
	ZEND_ARG_TYPE_INFO(0, timeout, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpTransport_write, 0, 2, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, bytes, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, timeout, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpTransport_interrupt, 0, 0, IS_VOID, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection___construct, 0, 0, 5)
	ZEND_ARG_INFO(0, transport)
	ZEND_ARG_TYPE_INFO(0, timeout, IS_DOUBLE, 0)
	ZEND_ARG_TYPE_INFO(0, headerSizeLimit, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, bodySizeLimit, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, allowHttp2, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_OBJ_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_readRequest, 0, 0, Voltaic\\Internal\\HttpRequest, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_readBody, 0, 0, IS_STRING, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_increaseBodySizeLimit, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, limit, IS_LONG, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_getTrailers, 0, 0, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_respond, 0, 4, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, status, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, reason, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, headers, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, body, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_beginResponse, 0, 4, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, status, IS_LONG, 0)
	ZEND_ARG_TYPE_INFO(0, reason, IS_STRING, 0)
	ZEND_ARG_TYPE_INFO(0, headers, IS_ARRAY, 0)
	ZEND_ARG_TYPE_INFO(0, trailerNames, IS_STRING, 1)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_writeBody, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, bytes, IS_STRING, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_endResponse, 0, 1, _IS_BOOL, 0)
	ZEND_ARG_TYPE_INFO(0, trailers, IS_ARRAY, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_Internal_HttpConnection_abortResponse arginfo_class_Voltaic_Internal_HttpTransport_interrupt

#define arginfo_class_Voltaic_Internal_HttpConnection_stop arginfo_class_Voltaic_Internal_HttpTransport_interrupt

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_isClosing, 0, 0, _IS_BOOL, 0)
ZEND_END_ARG_INFO()

#define arginfo_class_Voltaic_Internal_HttpConnection_wantsHttp2 arginfo_class_Voltaic_Internal_HttpConnection_isClosing

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_linger, 0, 1, IS_VOID, 0)
	ZEND_ARG_TYPE_INFO(0, seconds, IS_DOUBLE, 0)
ZEND_END_ARG_INFO()

ZEND_BEGIN_ARG_WITH_RETURN_TYPE_INFO_EX(arginfo_class_Voltaic_Internal_HttpConnection_detach, 0, 0, IS_STRING, 0)
ZEND_END_ARG_INFO()


ZEND_METHOD(Voltaic_Internal_HttpConnection, __construct);
ZEND_METHOD(Voltaic_Internal_HttpConnection, readRequest);
ZEND_METHOD(Voltaic_Internal_HttpConnection, readBody);
ZEND_METHOD(Voltaic_Internal_HttpConnection, increaseBodySizeLimit);
ZEND_METHOD(Voltaic_Internal_HttpConnection, getTrailers);
ZEND_METHOD(Voltaic_Internal_HttpConnection, respond);
ZEND_METHOD(Voltaic_Internal_HttpConnection, beginResponse);
ZEND_METHOD(Voltaic_Internal_HttpConnection, writeBody);
ZEND_METHOD(Voltaic_Internal_HttpConnection, endResponse);
ZEND_METHOD(Voltaic_Internal_HttpConnection, abortResponse);
ZEND_METHOD(Voltaic_Internal_HttpConnection, stop);
ZEND_METHOD(Voltaic_Internal_HttpConnection, isClosing);
ZEND_METHOD(Voltaic_Internal_HttpConnection, wantsHttp2);
ZEND_METHOD(Voltaic_Internal_HttpConnection, linger);
ZEND_METHOD(Voltaic_Internal_HttpConnection, detach);


static const zend_function_entry class_Voltaic_Internal_HttpException_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Voltaic_Internal_HttpTransport_methods[] = {
	ZEND_ABSTRACT_ME_WITH_FLAGS(Voltaic_Internal_HttpTransport, read, arginfo_class_Voltaic_Internal_HttpTransport_read, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Voltaic_Internal_HttpTransport, write, arginfo_class_Voltaic_Internal_HttpTransport_write, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_ABSTRACT_ME_WITH_FLAGS(Voltaic_Internal_HttpTransport, interrupt, arginfo_class_Voltaic_Internal_HttpTransport_interrupt, ZEND_ACC_PUBLIC|ZEND_ACC_ABSTRACT)
	ZEND_FE_END
};


static const zend_function_entry class_Voltaic_Internal_HttpRequest_methods[] = {
	ZEND_FE_END
};


static const zend_function_entry class_Voltaic_Internal_HttpConnection_methods[] = {
	ZEND_ME(Voltaic_Internal_HttpConnection, __construct, arginfo_class_Voltaic_Internal_HttpConnection___construct, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, readRequest, arginfo_class_Voltaic_Internal_HttpConnection_readRequest, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, readBody, arginfo_class_Voltaic_Internal_HttpConnection_readBody, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, increaseBodySizeLimit, arginfo_class_Voltaic_Internal_HttpConnection_increaseBodySizeLimit, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, getTrailers, arginfo_class_Voltaic_Internal_HttpConnection_getTrailers, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, respond, arginfo_class_Voltaic_Internal_HttpConnection_respond, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, beginResponse, arginfo_class_Voltaic_Internal_HttpConnection_beginResponse, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, writeBody, arginfo_class_Voltaic_Internal_HttpConnection_writeBody, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, endResponse, arginfo_class_Voltaic_Internal_HttpConnection_endResponse, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, abortResponse, arginfo_class_Voltaic_Internal_HttpConnection_abortResponse, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, stop, arginfo_class_Voltaic_Internal_HttpConnection_stop, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, isClosing, arginfo_class_Voltaic_Internal_HttpConnection_isClosing, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, wantsHttp2, arginfo_class_Voltaic_Internal_HttpConnection_wantsHttp2, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, linger, arginfo_class_Voltaic_Internal_HttpConnection_linger, ZEND_ACC_PUBLIC)
	ZEND_ME(Voltaic_Internal_HttpConnection, detach, arginfo_class_Voltaic_Internal_HttpConnection_detach, ZEND_ACC_PUBLIC)
	ZEND_FE_END
};

static zend_class_entry *register_class_Voltaic_Internal_HttpException(zend_class_entry *class_entry_Exception)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "HttpException", class_Voltaic_Internal_HttpException_methods);
	class_entry = zend_register_internal_class_ex(&ce, class_entry_Exception);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES;

	return class_entry;
}

static zend_class_entry *register_class_Voltaic_Internal_HttpTransport(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "HttpTransport", class_Voltaic_Internal_HttpTransport_methods);
	class_entry = zend_register_internal_interface(&ce);

	return class_entry;
}

static zend_class_entry *register_class_Voltaic_Internal_HttpRequest(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "HttpRequest", class_Voltaic_Internal_HttpRequest_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	zval property_method_default_value;
	ZVAL_UNDEF(&property_method_default_value);
	zend_string *property_method_name = zend_string_init("method", sizeof("method") - 1, 1);
	zend_declare_typed_property(class_entry, property_method_name, &property_method_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_method_name);

	zval property_target_default_value;
	ZVAL_UNDEF(&property_target_default_value);
	zend_string *property_target_name = zend_string_init("target", sizeof("target") - 1, 1);
	zend_declare_typed_property(class_entry, property_target_name, &property_target_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_target_name);

	zval property_protocol_default_value;
	ZVAL_UNDEF(&property_protocol_default_value);
	zend_string *property_protocol_name = zend_string_init("protocol", sizeof("protocol") - 1, 1);
	zend_declare_typed_property(class_entry, property_protocol_name, &property_protocol_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_protocol_name);

	zval property_host_default_value;
	ZVAL_UNDEF(&property_host_default_value);
	zend_string *property_host_name = zend_string_init("host", sizeof("host") - 1, 1);
	zend_declare_typed_property(class_entry, property_host_name, &property_host_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_host_name);

	zval property_port_default_value;
	ZVAL_UNDEF(&property_port_default_value);
	zend_string *property_port_name = zend_string_init("port", sizeof("port") - 1, 1);
	zend_declare_typed_property(class_entry, property_port_name, &property_port_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_LONG|MAY_BE_NULL));
	zend_string_release(property_port_name);

	zval property_path_default_value;
	ZVAL_UNDEF(&property_path_default_value);
	zend_string *property_path_name = zend_string_init("path", sizeof("path") - 1, 1);
	zend_declare_typed_property(class_entry, property_path_name, &property_path_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_path_name);

	zval property_query_default_value;
	ZVAL_UNDEF(&property_query_default_value);
	zend_string *property_query_name = zend_string_init("query", sizeof("query") - 1, 1);
	zend_declare_typed_property(class_entry, property_query_name, &property_query_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING));
	zend_string_release(property_query_name);

	zval property_headers_default_value;
	ZVAL_UNDEF(&property_headers_default_value);
	zend_string *property_headers_name = zend_string_init("headers", sizeof("headers") - 1, 1);
	zend_declare_typed_property(class_entry, property_headers_name, &property_headers_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY));
	zend_string_release(property_headers_name);

	zval property_changedHeaders_default_value;
	ZVAL_UNDEF(&property_changedHeaders_default_value);
	zend_string *property_changedHeaders_name = zend_string_init("changedHeaders", sizeof("changedHeaders") - 1, 1);
	zend_declare_typed_property(class_entry, property_changedHeaders_name, &property_changedHeaders_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_ARRAY|MAY_BE_NULL));
	zend_string_release(property_changedHeaders_name);

	zval property_body_default_value;
	ZVAL_UNDEF(&property_body_default_value);
	zend_string *property_body_name = zend_string_init("body", sizeof("body") - 1, 1);
	zend_declare_typed_property(class_entry, property_body_name, &property_body_default_value, ZEND_ACC_PUBLIC|ZEND_ACC_READONLY, NULL, (zend_type) ZEND_TYPE_INIT_MASK(MAY_BE_STRING|MAY_BE_NULL));
	zend_string_release(property_body_name);

	return class_entry;
}

static zend_class_entry *register_class_Voltaic_Internal_HttpConnection(void)
{
	zend_class_entry ce, *class_entry;

	INIT_NS_CLASS_ENTRY(ce, "Voltaic\\Internal", "HttpConnection", class_Voltaic_Internal_HttpConnection_methods);
	class_entry = zend_register_internal_class_ex(&ce, NULL);
	class_entry->ce_flags |= ZEND_ACC_FINAL|ZEND_ACC_NO_DYNAMIC_PROPERTIES|ZEND_ACC_NOT_SERIALIZABLE;

	return class_entry;
}
