/* Voltaic\Internal\HttpConnection: the order of requests and responses, and their limits of size and time. */
#ifdef VOLTAIC_HAVE_LLHTTP

#include "ext/http/connection.h"

#include "ext/http/parser.h"
#include "ext/http/response.h"
#include "ext/http/syntax.h"
#include "ext/http/transport.h"

#include "ext/http/connection_arginfo.h"

/* What a streamed body yields this soon after the head may share a write with it. Later bytes leave at once, so that a
 * source that blocks the process between its chunks still gets them out. */
#define JOINING_TIME VT_MILLISECOND

typedef enum {
    NO_RESPONSE_DUE,
    RESPONSE_DUE,
    RESPONSE_BEGUN
} response_stage;

typedef struct connection {
    vt_http_transport transport;
    vt_http_parser parser;
    vt_http_response response;
    response_stage stage;
    uint64_t default_body_limit, body_limit;
    uint64_t joining_deadline;
    bool is_constructed, is_closing;
    bool is_reading, is_writing;
    bool awaits_head;
} connection;

/* In the order of HttpRequest's properties. */
enum {
    METHOD,
    TARGET,
    PROTOCOL,
    HOST,
    PORT,
    PATH,
    QUERY,
    HEADERS,
    BODY
};

static zend_class_entry *exception_class, *transport_interface, *request_class;
static zend_object_handlers handlers;
static zend_string *protocols[2], *common_methods[2];

static zend_object *create_connection(zend_class_entry *class)
{
    connection *self = vt_object_new(sizeof(connection), class, &handlers);
    *self = (connection){.transport.std = self->transport.std, .parser.stage = VT_HTTP_COMPLETE};
    vt_http_transport_init(&self->transport);
    return &self->transport.std;
}

static void free_connection(zend_object *object)
{
    vt_http_parser_free(&((connection *)object)->parser);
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
    connection *self = VT_THIS;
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

/* Claims one direction for the running call, or throws. */
static bool claim(bool *is_claimed, bool is_in_order)
{
    if (*is_claimed || !is_in_order) {
        zend_throw_error(NULL, "Cannot call HttpConnection::%s() %s", get_active_function_name(),
                         *is_claimed ? "while another such call waits" : "at this point of the exchange");
        return false;
    }
    *is_claimed = true;
    return true;
}

/* Nothing after a bad request can be trusted, so the answer to it is the last. */
static void throw_failure(connection *self)
{
    self->is_closing = true;
    if (!EG(exception)) {
        zend_throw_exception(exception_class, self->parser.error, self->parser.error_status);
    }
}

static void parse_body(connection *self)
{
    vt_http_transport *transport = &self->transport;
    vt_http_consume(transport,
                    vt_http_parse_body(&self->parser, vt_http_input(transport), vt_http_input_length(transport)));
}

static zend_string *method_name(vt_http_bytes method)
{
    for (size_t i = 0; i < sizeof(common_methods) / sizeof(common_methods[0]); i++) {
        if (zend_string_equals_cstr(common_methods[i], method.start, method.length)) {
            return common_methods[i];
        }
    }
    return zend_string_init(method.start, method.length, false);
}

/* Sets all properties but the body. */
static void describe_request(vt_http_parser *parser, zend_object *request)
{
    const vt_http_head *head = &parser->head;
    zval *target = OBJ_PROP_NUM(request, TARGET), *path = OBJ_PROP_NUM(request, PATH);
    ZVAL_STR(OBJ_PROP_NUM(request, METHOD), method_name(head->method));
    ZVAL_STRINGL_FAST(target, head->target.start, head->target.length);
    ZVAL_INTERNED_STR(OBJ_PROP_NUM(request, PROTOCOL), protocols[head->is_1_1]);
    ZVAL_STRINGL(OBJ_PROP_NUM(request, HOST), head->host.start, head->host.length);
    if (head->port) {
        ZVAL_LONG(OBJ_PROP_NUM(request, PORT), head->port);
    } else {
        ZVAL_NULL(OBJ_PROP_NUM(request, PORT));
    }

    const char *mark = memchr(head->target.start, '?', head->target.length);
    ZVAL_EMPTY_STRING(OBJ_PROP_NUM(request, QUERY));
    if (!vt_http_is_plain_target(head->target.start, head->target.length)) {
        ZVAL_NULL(path);
    } else if (mark) {
        ZVAL_STRINGL_FAST(path, head->target.start, mark - head->target.start);
        ZVAL_STRINGL_FAST(OBJ_PROP_NUM(request, QUERY), mark + 1, head->target.length - Z_STRLEN_P(path) - 1);
    } else {
        ZVAL_COPY(path, target);
    }
    ZVAL_COPY_VALUE(OBJ_PROP_NUM(request, HEADERS), &parser->fields);
    ZVAL_UNDEF(&parser->fields);
}

static void accept_request(connection *self, size_t head_length, zval *return_value)
{
    vt_http_parser *parser = &self->parser;
    object_init_ex(return_value, request_class);
    describe_request(parser, Z_OBJ_P(return_value));
    self->response.is_1_1 = parser->head.is_1_1;
    self->response.keeps_alive = parser->head.keeps_alive;
    self->response.answers_head =
        zend_string_equals_literal(Z_STR_P(OBJ_PROP_NUM(Z_OBJ_P(return_value), METHOD)), "HEAD");
    self->body_limit = self->default_body_limit;
    vt_http_consume(&self->transport, head_length);

    uint64_t length = vt_http_parser_announced(parser);
    if (length && length <= MIN(self->body_limit, vt_http_input_length(&self->transport))) {
        parse_body(self);
    }
    zval *body = OBJ_PROP_NUM(Z_OBJ_P(return_value), BODY);
    if (parser->stage == VT_HTTP_COMPLETE) {
        ZVAL_STR(body, smart_str_extract(&parser->body));
    } else {
        ZVAL_NULL(body);
    }

    if (parser->head.expects_continue && parser->head.is_1_1 && claim(&self->is_writing, true)) {
        smart_str_appends(&self->transport.output, "HTTP/1.1 100 Continue\r\n\r\n");
        vt_http_flush(&self->transport);
        self->is_writing = false;
    }
}

/* Returns the length of the head, or 0 if there is none. */
static size_t read_head(connection *self)
{
    vt_http_transport *transport = &self->transport;
    vt_http_parser *parser = &self->parser;
    uint64_t deadline = 0; /* One for the whole head, however it trickles in. */
    for (;;) {
        size_t available = vt_http_input_length(transport);
        size_t length = available ? vt_http_parse_head(parser, vt_http_input(transport), available) : 0;
        if (parser->stage != VT_HTTP_IN_HEAD) {
            return length;
        }
        vt_http_receipt receipt = VT_HTTP_TIMED_OUT;
        if (!deadline || vt_time_left(deadline)) {
            deadline = deadline ? deadline : vt_deadline(transport->timeout);
            self->awaits_head = true;
            receipt = vt_http_receive(transport, deadline);
            self->awaits_head = false;
        }
        if (receipt == VT_HTTP_RECEIVED) {
            continue;
        }
        if (vt_http_input_length(transport) > parser->first_line && receipt != VT_HTTP_ENDED) {
            bool is_late = receipt == VT_HTTP_TIMED_OUT;
            vt_http_parser_fail(parser, is_late ? 408 : 503, is_late ? "Request Timeout" : "Service Unavailable");
        }
        return 0;
    }
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, readRequest)
{
    connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (!vt_check_constructed(&self->transport.std, self->is_constructed) || !claim(&self->is_reading, true)) {
        RETURN_THROWS();
    }
    self->is_closing |=
        self->stage != NO_RESPONSE_DUE || self->parser.stage != VT_HTTP_COMPLETE || self->transport.is_broken;
    if (!self->is_closing) {
        vt_http_parser_reset(&self->parser);
        self->response = (vt_http_response){0};
        size_t length = read_head(self);
        if (self->parser.stage == VT_HTTP_FAILED) {
            self->stage = RESPONSE_DUE;
            throw_failure(self);
        } else if (length) {
            self->stage = RESPONSE_DUE;
            accept_request(self, length, return_value);
        }
    }
    self->is_reading = false;
}

/* Takes the decoded bytes that are within the limit, if there are any. The limit may yet grow for the rest. */
static zend_string *take_body(connection *self)
{
    vt_http_parser *parser = &self->parser;
    size_t decoded = smart_str_get_len(&parser->body);
    uint64_t room = self->body_limit - (parser->body_size - decoded);
    if (!room && (decoded || vt_http_parser_announced(parser))) {
        vt_http_parser_fail(parser, 413, "Payload too large");
    }
    if (!room || !decoded) {
        return NULL;
    }
    zend_string *bytes = smart_str_extract(&parser->body);
    if (decoded > room) {
        smart_str_appendl(&parser->body, ZSTR_VAL(bytes) + room, decoded - room);
        bytes = zend_string_truncate(bytes, room, false);
        ZSTR_VAL(bytes)[room] = '\0';
    }
    return bytes;
}

static zend_string *read_body(connection *self)
{
    vt_http_parser *parser = &self->parser;
    uint64_t deadline = vt_deadline(self->transport.timeout);
    for (;;) {
        if (vt_http_input_length(&self->transport) && !smart_str_get_len(&parser->body)) {
            parse_body(self);
        }
        zend_string *bytes = take_body(self);
        if (bytes || (parser->stage != VT_HTTP_IN_BODY && parser->stage != VT_HTTP_IN_TRAILERS)) {
            return bytes;
        }
        vt_http_receipt receipt =
            vt_time_left(deadline) ? vt_http_receive(&self->transport, deadline) : VT_HTTP_TIMED_OUT;
        if (receipt != VT_HTTP_RECEIVED) {
            vt_http_parser_fail(parser, 408, receipt == VT_HTTP_TIMED_OUT ? "Request Timeout" : "Client disconnected");
        }
    }
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, readBody)
{
    connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (!claim(&self->is_reading, true)) {
        RETURN_THROWS();
    }
    zend_string *bytes = read_body(self);
    self->is_reading = false;
    if (bytes) {
        RETURN_STR(bytes);
    }
    if (self->parser.stage == VT_HTTP_FAILED) {
        throw_failure(self);
    }
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, increaseBodySizeLimit)
{
    connection *self = VT_THIS;
    zend_long limit;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_LONG(limit)
    ZEND_PARSE_PARAMETERS_END();
    self->body_limit = MAX((zend_long)self->body_limit, limit);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, getTrailers)
{
    connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (self->parser.stage == VT_HTTP_COMPLETE && !Z_ISUNDEF(self->parser.fields)) {
        RETURN_COPY(&self->parser.fields);
    }
    RETURN_EMPTY_ARRAY();
}

static bool begin_response(connection *self, vt_http_response_head *head)
{
    head->idle_seconds = self->transport.timeout / VT_SECOND;
    self->response.keeps_alive &= !self->is_closing;
    if (!vt_http_format_head(&self->transport.output, &self->response, head)) {
        return false;
    }
    self->stage = RESPONSE_BEGUN;
    return true;
}

/* Returns whether more may follow. Bytes beyond the announced length would pass for the next response. */
static bool append_body(connection *self, zend_string *bytes)
{
    vt_http_response *response = &self->response;
    size_t length = ZSTR_LEN(bytes);
    if (response->framing == VT_HTTP_NO_BODY) {
        return false;
    }
    if (!length) {
        return true;
    }
    if (response->framing == VT_HTTP_BY_LENGTH) {
        length = MIN(length, response->remaining);
        response->remaining -= length;
        response->keeps_alive &= length == ZSTR_LEN(bytes);
    } else if (response->framing == VT_HTTP_BY_CHUNKS) {
        vt_http_format_chunk_size(&self->transport.output, length);
    }
    if (!vt_http_append(&self->transport, bytes, length)) {
        return false;
    }
    if (response->framing == VT_HTTP_BY_CHUNKS) {
        smart_str_appends(&self->transport.output, "\r\n");
    }
    return length == ZSTR_LEN(bytes);
}

static bool end_response(connection *self, HashTable *trailers)
{
    const vt_http_response *response = &self->response;
    if (EG(exception) ||
        (response->framing == VT_HTTP_BY_CHUNKS && !vt_http_format_last_chunk(&self->transport.output, trailers))) {
        return false;
    }
    self->is_closing |= !response->keeps_alive || (response->framing == VT_HTTP_BY_LENGTH && response->remaining);
    bool is_sent = vt_http_flush(&self->transport);
    self->stage = NO_RESPONSE_DUE;
    return is_sent;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, respond)
{
    connection *self = VT_THIS;
    zend_long status;
    zend_string *reason, *body;
    HashTable *headers;
    ZEND_PARSE_PARAMETERS_START(4, 4)
        Z_PARAM_LONG(status)
        Z_PARAM_STR(reason)
        Z_PARAM_ARRAY_HT(headers)
        Z_PARAM_STR(body)
    ZEND_PARSE_PARAMETERS_END();
    if (!claim(&self->is_writing, self->stage == RESPONSE_DUE)) {
        RETURN_THROWS();
    }
    if (begin_response(
            self, &(vt_http_response_head){.status = status, .reason = reason, .headers = headers, .body = body})) {
        append_body(self, body);
        RETVAL_BOOL(end_response(self, (HashTable *)&zend_empty_array));
    }
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, beginResponse)
{
    connection *self = VT_THIS;
    zend_long status;
    zend_string *reason, *trailer_names;
    HashTable *headers;
    ZEND_PARSE_PARAMETERS_START(4, 4)
        Z_PARAM_LONG(status)
        Z_PARAM_STR(reason)
        Z_PARAM_ARRAY_HT(headers)
        Z_PARAM_STR_OR_NULL(trailer_names)
    ZEND_PARSE_PARAMETERS_END();
    if (!claim(&self->is_writing, self->stage == RESPONSE_DUE)) {
        RETURN_THROWS();
    }
    vt_http_response_head head = {
        .status = status, .reason = reason, .headers = headers, .trailer_names = trailer_names};
    if (begin_response(self, &head)) {
        self->joining_deadline = vt_deadline(JOINING_TIME);
        RETVAL_BOOL(vt_http_flush_soon(&self->transport) && self->response.framing != VT_HTTP_NO_BODY);
    }
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, writeBody)
{
    connection *self = VT_THIS;
    zend_string *bytes;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_STR(bytes)
    ZEND_PARSE_PARAMETERS_END();
    if (!claim(&self->is_writing, self->stage == RESPONSE_BEGUN)) {
        RETURN_THROWS();
    }
    RETVAL_BOOL(append_body(self, bytes) && (vt_time_left(self->joining_deadline) ? vt_http_flush_soon(&self->transport)
                                                                                  : vt_http_flush(&self->transport)));
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, endResponse)
{
    connection *self = VT_THIS;
    HashTable *trailers;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_ARRAY_HT(trailers)
    ZEND_PARSE_PARAMETERS_END();
    if (!claim(&self->is_writing, self->stage == RESPONSE_BEGUN)) {
        RETURN_THROWS();
    }
    RETVAL_BOOL(end_response(self, trailers));
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, abortResponse)
{
    connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (!claim(&self->is_writing, true)) {
        RETURN_THROWS();
    }
    self->is_closing = true;
    self->stage = NO_RESPONSE_DUE;
    vt_http_flush(&self->transport);
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, stop)
{
    connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    self->is_closing = true;
    if (self->awaits_head) {
        vt_http_interrupt(&self->transport);
    }
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, isClosing)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(((connection *)VT_THIS)->is_closing);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, wantsHttp2)
{
    ZEND_PARSE_PARAMETERS_NONE();
    RETURN_BOOL(((connection *)VT_THIS)->parser.stage == VT_HTTP_HTTP2);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, linger)
{
    connection *self = VT_THIS;
    vt_http_transport *transport = &self->transport;
    double seconds;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_DOUBLE(seconds)
    ZEND_PARSE_PARAMETERS_END();
    bool is_between_requests = self->parser.stage == VT_HTTP_COMPLETE || self->parser.stage == VT_HTTP_IN_HEAD;
    if (!(seconds > 0) || transport->is_broken || (is_between_requests && !vt_http_input_length(transport)) ||
        !claim(&self->is_reading, self->is_closing)) {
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
    connection *self = VT_THIS;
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
    exception_class = register_class_Voltaic_Internal_HttpException(zend_ce_exception);
    transport_interface = register_class_Voltaic_Internal_HttpTransport();
    request_class = register_class_Voltaic_Internal_HttpRequest();
    vt_class_init(register_class_Voltaic_Internal_HttpConnection(), &handlers, create_connection, free_connection,
                  get_gc);
    protocols[0] = zend_string_init_interned(ZEND_STRL("1.0"), true);
    protocols[1] = zend_string_init_interned(ZEND_STRL("1.1"), true);
    common_methods[0] = zend_string_init_interned(ZEND_STRL("GET"), true);
    common_methods[1] = zend_string_init_interned(ZEND_STRL("POST"), true);
}

#endif
