/* HttpConnection's methods for reading requests, with their limits of size and time. */
#ifdef VOLTAIC_HAVE_LLHTTP

#include "ext/http/connection.h"
#include "ext/http/request.h"

/* Nothing after a bad request can be trusted, so the answer to it is the last. */
static void throw_failure(vt_http_connection *self)
{
    self->is_closing = true;
    if (!EG(exception)) {
        zend_throw_exception(vt_http_exception_class, self->parser.error, self->parser.error_status);
    }
}

static void parse_body(vt_http_connection *self)
{
    vt_http_transport *transport = &self->transport;
    vt_http_consume(transport,
                    vt_http_parse_body(&self->parser, vt_http_input(transport), vt_http_input_length(transport)));
}

static void accept_request(vt_http_connection *self, size_t head_length, zval *return_value)
{
    vt_http_parser *parser = &self->parser;
    vt_http_request_new(return_value, parser);
    self->response.is_1_1 = parser->head.is_1_1;
    self->response.keeps_alive = parser->head.keeps_alive;
    self->response.answers_head = VT_HTTP_IS(parser->head.method, "HEAD");
    self->body_limit = self->default_body_limit;
    vt_http_consume(&self->transport, head_length);

    uint64_t length = vt_http_parser_announced(parser);
    if (length && length <= MIN(self->body_limit, vt_http_input_length(&self->transport))) {
        parse_body(self);
    }
    if (parser->stage == VT_HTTP_COMPLETE) {
        vt_http_request_set_body(Z_OBJ_P(return_value), smart_str_extract(&parser->body));
    }

    if (parser->head.expects_continue && parser->head.is_1_1 && vt_http_claim(&self->is_writing, true)) {
        smart_str_appends(&self->transport.output, "HTTP/1.1 100 Continue\r\n\r\n");
        vt_http_flush(&self->transport);
        self->is_writing = false;
    }
}

/* Returns the length of the head, or 0 if there is none. */
static size_t read_head(vt_http_connection *self)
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
    vt_http_connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (!vt_check_constructed(&self->transport.std, self->is_constructed) || !vt_http_claim(&self->is_reading, true)) {
        RETURN_THROWS();
    }
    self->is_closing |=
        self->stage != VT_HTTP_NO_RESPONSE_DUE || self->parser.stage != VT_HTTP_COMPLETE || self->transport.is_broken;
    if (!self->is_closing) {
        vt_http_parser_reset(&self->parser);
        self->response = (vt_http_response){0};
        size_t length = read_head(self);
        if (self->parser.stage == VT_HTTP_FAILED) {
            self->stage = VT_HTTP_RESPONSE_DUE;
            throw_failure(self);
        } else if (length) {
            self->stage = VT_HTTP_RESPONSE_DUE;
            accept_request(self, length, return_value);
        }
    }
    self->is_reading = false;
}

/* Takes the decoded bytes that are within the limit, if there are any. The limit may yet grow for the rest. */
static zend_string *take_body(vt_http_connection *self)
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

static zend_string *read_body(vt_http_connection *self)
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
    vt_http_connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (!vt_http_claim(&self->is_reading, true)) {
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
    vt_http_connection *self = VT_THIS;
    zend_long limit;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_LONG(limit)
    ZEND_PARSE_PARAMETERS_END();
    self->body_limit = MAX((zend_long)self->body_limit, limit);
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, getTrailers)
{
    vt_http_connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (self->parser.stage == VT_HTTP_COMPLETE && !Z_ISUNDEF(self->parser.fields)) {
        RETURN_COPY(&self->parser.fields);
    }
    RETURN_EMPTY_ARRAY();
}

#endif
