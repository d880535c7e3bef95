/* Voltaic\Internal\HttpConnection: its start and its end. reading.c and writing.c have the methods in between. */
#ifdef VOLTAIC_HAVE_LLHTTP

#include "ext/http/connection.h"

#include "ext/http/request.h"

#include "ext/http/connection_arginfo.h"

zend_class_entry *vt_http_exception_class;

static zend_class_entry *transport_interface;
static zend_object_handlers handlers;

static zend_object *create_connection(zend_class_entry *class)
{
    vt_http_connection *self = vt_object_new(sizeof(vt_http_connection), class, &handlers);
    *self = (vt_http_connection){.transport.std = self->transport.std, .parser.stage = VT_HTTP_COMPLETE};
    vt_http_transport_init(&self->transport);
    return &self->transport.std;
}

static void free_connection(zend_object *object)
{
    vt_http_parser_free(&((vt_http_connection *)object)->parser);
    vt_http_transport_free((vt_http_transport *)object);
    vt_object_free(object);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_http_transport_report((vt_http_transport *)object, buffer);
    return vt_report_done(buffer, table, count);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, __construct)
{
    vt_http_connection *self = VT_THIS;
    zval *peer;
    double timeout;
    zend_long header_limit, body_limit;
    bool allows_http2;
    ZEND_PARSE_PARAMETERS_START(5, 5)
        Z_PARAM_ZVAL(peer)
        Z_PARAM_DOUBLE(timeout)
        Z_PARAM_LONG(header_limit)
        Z_PARAM_LONG(body_limit)
        Z_PARAM_BOOL(allows_http2)
    ZEND_PARSE_PARAMETERS_END();
    if (Z_TYPE_P(peer) != IS_RESOURCE &&
        (Z_TYPE_P(peer) != IS_OBJECT || !instanceof_function(Z_OBJCE_P(peer), transport_interface))) {
        zend_argument_type_error(1, "must be a stream or an HttpTransport");
    } else if (!(timeout > 0)) {
        zend_argument_value_error(2, "must be > 0");
    } else if (header_limit < 1) {
        zend_argument_value_error(3, "must be >= 1");
    } else if (body_limit < 0) {
        zend_argument_value_error(4, "must be >= 0");
    } else if (vt_check_first_construction(&self->transport.std, self->is_constructed)) {
        self->is_constructed = true;
        ZVAL_COPY(&self->transport.peer, peer);
        self->transport.timeout = vt_duration(timeout);
        self->parser.section_limit = header_limit;
        self->parser.allows_http2 = allows_http2;
        self->default_body_limit = body_limit;
    }
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, stop)
{
    vt_http_connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    self->is_closing = true;
    if (self->awaits_head) {
        vt_http_interrupt(&self->transport);
    }
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, isClosing)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(((vt_http_connection *)VT_THIS)->is_closing);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, wantsHttp2)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(((vt_http_connection *)VT_THIS)->parser.stage == VT_HTTP_HTTP2);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, linger)
{
    vt_http_connection *self = VT_THIS;
    vt_http_transport *transport = &self->transport;
    double seconds;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_DOUBLE(seconds)
    ZEND_PARSE_PARAMETERS_END();
    bool is_between_requests = self->parser.stage == VT_HTTP_COMPLETE || self->parser.stage == VT_HTTP_IN_HEAD;
    if (!(seconds > 0) || transport->is_broken || (is_between_requests && !vt_http_input_length(transport)) ||
        !vt_http_claim(&self->is_reading, self->is_closing)) {
        return;
    }
    vt_http_parser_fail(&self->parser, 408, "Client disconnected");
    uint64_t deadline = vt_deadline(vt_duration(seconds));
    do {
        vt_http_consume(transport, vt_http_input_length(transport));
    } while (vt_time_left(deadline) && vt_http_receive(transport, deadline) == VT_HTTP_RECEIVED);
    self->is_reading = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, detach)
{
    vt_http_connection *self = VT_THIS;
    vt_http_transport *transport = &self->transport;
    ZEND_PARSE_PARAMETERS_NONE();
    self->is_closing = true;
    vt_http_parser_fail(&self->parser, 408, "Client disconnected"); /* Its offsets into the input end here. */
    RETVAL_STRINGL_FAST(vt_http_input(transport), vt_http_input_length(transport));
    vt_http_consume(transport, vt_http_input_length(transport));
    vt_http_transport_detach(transport);
}

void vt_http_connection_register(void)
{
    vt_http_exception_class = register_class_Voltaic_Internal_HttpException(zend_ce_exception);
    transport_interface = register_class_Voltaic_Internal_HttpTransport();
    vt_http_request_startup(register_class_Voltaic_Internal_HttpRequest());
    vt_class_init(register_class_Voltaic_Internal_HttpConnection(), &handlers, create_connection, free_connection,
                  get_gc);
}

#endif
