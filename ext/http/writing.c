/* HttpConnection's methods for writing responses. */
#ifdef VOLTAIC_HAVE_LLHTTP

#include "ext/http/connection.h"

/* What a streamed body yields this soon after the head may share a write with it. Later bytes leave at once, so that a
 * source that blocks the process between its chunks still gets them out. */
#define JOINING_TIME VT_MILLISECOND

static bool begin_response(vt_http_connection *self, vt_http_response_head *head)
{
    head->idle_seconds = self->transport.timeout / VT_SECOND;
    self->response.keeps_alive &= !self->is_closing;
    if (!vt_http_format_head(&self->transport.output, &self->response, head)) {
        return false;
    }
    self->stage = VT_HTTP_RESPONSE_BEGUN;
    return true;
}

/* Returns whether more may follow. Bytes beyond the announced length would pass for the next response. */
static bool append_body(vt_http_connection *self, zend_string *bytes)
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

static bool end_response(vt_http_connection *self, HashTable *trailers)
{
    const vt_http_response *response = &self->response;
    if (EG(exception) ||
        (response->framing == VT_HTTP_BY_CHUNKS && !vt_http_format_last_chunk(&self->transport.output, trailers))) {
        return false;
    }
    self->is_closing |= !response->keeps_alive || (response->framing == VT_HTTP_BY_LENGTH && response->remaining);
    bool is_sent = vt_http_flush(&self->transport);
    self->stage = VT_HTTP_NO_RESPONSE_DUE;
    return is_sent;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, respond)
{
    vt_http_connection *self = VT_THIS;
    zend_long status;
    zend_string *reason, *body;
    HashTable *headers;
    ZEND_PARSE_PARAMETERS_START(4, 4)
        Z_PARAM_LONG(status)
        Z_PARAM_STR(reason)
        Z_PARAM_ARRAY_HT(headers)
        Z_PARAM_STR(body)
    ZEND_PARSE_PARAMETERS_END();
    if (!vt_http_claim(&self->is_writing, self->stage == VT_HTTP_RESPONSE_DUE)) {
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
    vt_http_connection *self = VT_THIS;
    zend_long status;
    zend_string *reason, *trailer_names;
    HashTable *headers;
    ZEND_PARSE_PARAMETERS_START(4, 4)
        Z_PARAM_LONG(status)
        Z_PARAM_STR(reason)
        Z_PARAM_ARRAY_HT(headers)
        Z_PARAM_STR_OR_NULL(trailer_names)
    ZEND_PARSE_PARAMETERS_END();
    if (!vt_http_claim(&self->is_writing, self->stage == VT_HTTP_RESPONSE_DUE)) {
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
    vt_http_connection *self = VT_THIS;
    zend_string *bytes;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_STR(bytes)
    ZEND_PARSE_PARAMETERS_END();
    if (!vt_http_claim(&self->is_writing, self->stage == VT_HTTP_RESPONSE_BEGUN)) {
        RETURN_THROWS();
    }
    RETVAL_BOOL(append_body(self, bytes) && (vt_time_left(self->joining_deadline) ? vt_http_flush_soon(&self->transport)
                                                                                  : vt_http_flush(&self->transport)));
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, endResponse)
{
    vt_http_connection *self = VT_THIS;
    HashTable *trailers;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_ARRAY_HT(trailers)
    ZEND_PARSE_PARAMETERS_END();
    if (!vt_http_claim(&self->is_writing, self->stage == VT_HTTP_RESPONSE_BEGUN)) {
        RETURN_THROWS();
    }
    RETVAL_BOOL(end_response(self, trailers));
    self->is_writing = false;
}

ZEND_METHOD(Voltaic_Internal_HttpConnection, abortResponse)
{
    vt_http_connection *self = VT_THIS;
    ZEND_PARSE_PARAMETERS_NONE();
    if (!vt_http_claim(&self->is_writing, true)) {
        RETURN_THROWS();
    }
    self->is_closing = true;
    self->stage = VT_HTTP_NO_RESPONSE_DUE;
    vt_http_flush(&self->transport);
    self->is_writing = false;
}

#endif
