#ifdef VOLTAIC_HAVE_LLHTTP

#include "ext/http/parser.h"

#include "ext/http/syntax.h"

/* Each field costs far more memory as PHP values than on the wire. */
#define MAX_FIELDS 256

/* Chunk sizes and extensions may take this many bytes for each byte of body, beyond the limit of a section. */
#define MAX_FRAMING_RATIO 16

#define BAD_REQUEST_LINE "Bad Request: invalid request line"
#define BAD_FIELD "Bad Request: Invalid header syntax"
#define BAD_CODING "Bad Request: invalid transfer-encoding"
#define BAD_LENGTH "Bad Request: invalid content length"
#define BAD_CHUNK "Bad Request: invalid chunk"
#define TOO_LARGE "Bad Request: header size violation"

#define IS_ANY_CASE(bytes, literal)           \
    ((bytes).length == sizeof(literal) - 1 && \
     !zend_binary_strcasecmp((bytes).start, (bytes).length, ZEND_STRL(literal)))

/* These lists hold no objects. Going by the cycle collector could run destructors while the input is borrowed. */
static void clear_list(zval *list)
{
    zval_ptr_dtor_nogc(list);
    ZVAL_UNDEF(list);
}

void vt_http_parser_fail(vt_http_parser *parser, int status, const char *error)
{
    if (parser->stage != VT_HTTP_FAILED) {
        parser->stage = VT_HTTP_FAILED;
        parser->error_status = status;
        parser->error = error;
    }
}

static void note_header(vt_http_parser *parser, vt_http_bytes name, vt_http_bytes value)
{
    vt_http_head *head = &parser->head;
    if (IS_ANY_CASE(name, "host")) {
        if (head->host.start) {
            vt_http_parser_fail(parser, 400, "Bad Request: multiple host headers");
        } else if (!vt_http_split_host(value.start, value.length, &head->host.length, &head->port)) {
            vt_http_parser_fail(parser, 400, "Bad Request: invalid host header");
        }
        head->host.start = value.start;
    } else if (IS_ANY_CASE(name, "content-length")) {
        if (value.length > 1 && value.start[0] == '0') {
            vt_http_parser_fail(parser, 400, BAD_LENGTH);
        }
    } else if (IS_ANY_CASE(name, "transfer-encoding")) {
        if (head->is_chunked || value.length == 0) {
            vt_http_parser_fail(parser, 400, BAD_CODING);
        } else if (!IS_ANY_CASE(value, "chunked")) {
            vt_http_parser_fail(parser, 501, "Unsupported transfer-encoding");
        }
        head->is_chunked = true;
    } else if (IS_ANY_CASE(name, "expect")) {
        head->expects_continue |= IS_ANY_CASE(value, "100-continue");
    } else if (IS_ANY_CASE(name, "upgrade")) {
        head->upgrades_to_h2c |= IS_ANY_CASE(value, "h2c");
    } else if (IS_ANY_CASE(name, "http2-settings")) {
        head->has_http2_settings = true;
    }
}

static void extend(vt_http_bytes *bytes, const char *start, size_t length)
{
    if (!bytes->length) {
        bytes->start = start;
    }
    bytes->length = start + length - bytes->start;
}

static int on_name(llhttp_t *llhttp, const char *start, size_t length)
{
    extend(&((vt_http_parser *)llhttp)->name, start, length);
    return HPE_OK;
}

static int on_value(llhttp_t *llhttp, const char *start, size_t length)
{
    extend(&((vt_http_parser *)llhttp)->value, start, length);
    return HPE_OK;
}

/* Appends to the fields. Returns whether the last head had the same string in that place, which is then shared. */
static bool add_string(vt_http_parser *parser, vt_http_bytes bytes)
{
    HashTable *fields = Z_ARR(parser->fields);
    const zval *known = parser->stage == VT_HTTP_IN_HEAD && Z_TYPE(parser->changed_values) == IS_ARRAY
                            ? zend_hash_index_find(Z_ARR(parser->known_headers), zend_hash_num_elements(fields))
                            : NULL;
    bool is_known = known && zend_string_equals_cstr(Z_STR_P(known), bytes.start, bytes.length);
    zval string;
    if (is_known) {
        ZVAL_COPY(&string, known);
    } else {
        ZVAL_STRINGL_FAST(&string, bytes.start, bytes.length);
    }
    zend_hash_next_index_insert_new(fields, &string);
    return is_known;
}

static void add_field(vt_http_parser *parser, vt_http_bytes name, vt_http_bytes value)
{
    zval *changed = &parser->changed_values;
    uint32_t offset = zend_hash_num_elements(Z_ARR(parser->fields));
    if (!add_string(parser, name)) {
        clear_list(changed);
    }
    if (!add_string(parser, value) && Z_TYPE_P(changed) == IS_ARRAY) {
        SEPARATE_ARRAY(changed);
        add_next_index_long(changed, offset);
    }
}

static int on_field_complete(llhttp_t *llhttp)
{
    vt_http_parser *parser = (vt_http_parser *)llhttp;
    vt_http_bytes name = parser->name, value = parser->value;
    parser->name.length = parser->value.length = 0;
    while (value.length && (value.start[value.length - 1] == ' ' || value.start[value.length - 1] == '\t')) {
        value.length--;
    }

    if (!name.length) {
        vt_http_parser_fail(parser, 400, BAD_FIELD);
    } else if (parser->stage == VT_HTTP_IN_HEAD) {
        note_header(parser, name, value);
    }
    add_field(parser, name, value);
    return parser->stage == VT_HTTP_FAILED ? -1 : HPE_OK;
}

static int on_chunk_header(llhttp_t *llhttp)
{
    if (llhttp->content_length) {
        return HPE_OK;
    }
    ((vt_http_parser *)llhttp)->stage = VT_HTTP_IN_TRAILERS;
    return HPE_PAUSED;
}

static int on_body(llhttp_t *llhttp, const char *start, size_t length)
{
    vt_http_parser *parser = (vt_http_parser *)llhttp;
    smart_str_appendl(&parser->body, start, length);
    parser->body_size += length;
    return HPE_OK;
}

static int on_message_complete(llhttp_t *llhttp)
{
    ((vt_http_parser *)llhttp)->stage = VT_HTTP_COMPLETE;
    return HPE_PAUSED;
}

static const llhttp_settings_t settings = {
    .on_header_field = on_name,
    .on_header_value = on_value,
    .on_header_value_complete = on_field_complete,
    .on_chunk_header = on_chunk_header,
    .on_body = on_body,
    .on_message_complete = on_message_complete,
};

static void release_request(vt_http_parser *parser)
{
    clear_list(&parser->fields);
    clear_list(&parser->changed_values);
    smart_str_free(&parser->body);
}

void vt_http_parser_free(vt_http_parser *parser)
{
    release_request(parser);
    clear_list(&parser->known_headers);
}

void vt_http_parser_reset(vt_http_parser *parser)
{
    release_request(parser);
    llhttp_init(&parser->llhttp, HTTP_REQUEST, &settings);
    parser->stage = VT_HTTP_IN_HEAD;
    parser->first_line = parser->next_line = parser->searched = parser->line_count = 0;
    parser->name.length = parser->value.length = 0;
    parser->head = (vt_http_head){0};
    parser->body_size = parser->coded_size = 0;
}

static const char *describe_error(const vt_http_parser *parser, llhttp_errno_t error)
{
    if (parser->stage == VT_HTTP_IN_BODY) {
        return BAD_CHUNK;
    }
    switch (error) {
    case HPE_INVALID_URL:
        if (VT_HTTP_IS(parser->head.method, "CONNECT")) {
            return "Bad Request: invalid connect target";
        }
        return memchr(parser->head.target.start, '/', parser->head.target.length)
                   ? "Bad Request: invalid target"
                   : "Bad Request: authority-form only valid for CONNECT requests";
    case HPE_INVALID_CONSTANT:
    case HPE_INVALID_VERSION:
        return BAD_REQUEST_LINE;
    case HPE_INVALID_CONTENT_LENGTH:
    case HPE_UNEXPECTED_CONTENT_LENGTH:
        return BAD_LENGTH;
    case HPE_INVALID_TRANSFER_ENCODING:
        return BAD_CODING;
    default:
        return BAD_FIELD;
    }
}

/* Returns how many bytes llhttp has taken. */
static size_t feed(vt_http_parser *parser, const char *bytes, size_t length)
{
    if (parser->stage == VT_HTTP_FAILED) {
        return 0;
    }
    llhttp_errno_t error = llhttp_execute(&parser->llhttp, bytes, length);
    if (error == HPE_PAUSED) {
        llhttp_resume(&parser->llhttp);
        return llhttp_get_error_pos(&parser->llhttp) - bytes;
    }
    if (error != HPE_OK) {
        vt_http_parser_fail(parser, 400, describe_error(parser, error));
    }
    return length;
}

/* Looks for the empty line that ends a section, and returns the section's length once it is there. Empty lines before
 * a head are skipped, but count towards the limit. */
static size_t find_section_end(vt_http_parser *parser, const char *input, size_t length)
{
    size_t visible = MIN(length, parser->section_limit);
    for (const char *newline; (newline = memchr(input + parser->searched, '\n', visible - parser->searched));) {
        size_t line = parser->next_line, end = newline + 1 - input;
        bool is_request_line = parser->stage == VT_HTTP_IN_HEAD && line == parser->first_line;
        parser->next_line = parser->searched = end;
        if (end - line < 2 || newline[-1] != '\r') {
            vt_http_parser_fail(parser, 400, "Bad Request: line ends without CR");
            return 0;
        }
        if (!is_request_line && (input[line] == ' ' || input[line] == '\t')) {
            vt_http_parser_fail(parser, 400, BAD_FIELD ": Obsolete line folding");
            return 0;
        }
        if (end - line > 2) {
            parser->line_count++;
        } else if (is_request_line) {
            parser->first_line = end;
        } else {
            return end;
        }
    }
    parser->searched = visible;
    if (length >= parser->section_limit) {
        vt_http_parser_fail(parser, 431, TOO_LARGE);
    }
    return 0;
}

static void feed_fields(vt_http_parser *parser, const char *bytes, size_t length, uint32_t count)
{
    if (count > MAX_FIELDS) {
        vt_http_parser_fail(parser, 431, TOO_LARGE);
        return;
    }
    clear_list(&parser->fields);
    array_init_size(&parser->fields, 2 * count);
    zend_hash_real_init_packed(Z_ARR(parser->fields));
    feed(parser, bytes, length);
    parser->first_line = parser->next_line = parser->searched = parser->line_count = 0;
}

static void feed_headers(vt_http_parser *parser, const char *bytes, size_t length)
{
    uint32_t count = parser->line_count - 1;
    if (!Z_ISUNDEF(parser->known_headers) && zend_hash_num_elements(Z_ARR(parser->known_headers)) == 2 * count) {
        ZVAL_EMPTY_ARRAY(&parser->changed_values);
    }
    feed_fields(parser, bytes, length, count);
    clear_list(&parser->known_headers);
    ZVAL_COPY_VALUE(&parser->known_headers, &parser->fields);
    ZVAL_UNDEF(&parser->fields);
}

/* Finds the method and target in a line without its CRLF. */
static void split_request_line(vt_http_parser *parser, const char *line, size_t length)
{
    const size_t version_length = sizeof(" HTTP/1.1") - 1;
    vt_http_head *head = &parser->head;
    head->method = (vt_http_bytes){line, vt_http_span(line, length, VT_HTTP_TOKEN)};
    if (!head->method.length || length < head->method.length + 2 + version_length || line[head->method.length] != ' ') {
        vt_http_parser_fail(parser, 400, BAD_REQUEST_LINE);
        return;
    }
    head->target = (vt_http_bytes){line + head->method.length + 1, length - head->method.length - 1 - version_length};
    const char *version = line + length - 3;
    if (memchr(head->target.start, ' ', head->target.length) || memcmp(version - 6, ZEND_STRL(" HTTP/")) != 0 ||
        !vt_http_span(version, 1, VT_HTTP_DIGIT) || version[1] != '.' || !vt_http_span(version + 2, 1, VT_HTTP_DIGIT)) {
        vt_http_parser_fail(parser, 400, BAD_REQUEST_LINE);
    } else if (version[0] != '1' || version[2] > '1') {
        vt_http_parser_fail(parser, 505, "Unsupported version");
    }
    head->is_1_1 = version[2] == '1';
}

/* llhttp knows a fixed list of methods, and refuses the raw UTF-8 that clients such as curl leave in a query. Neither
 * affects framing, so it is shown GET, and a letter for each such byte. */
static void feed_method_and_target(vt_http_parser *parser)
{
    const char *method = VT_HTTP_IS(parser->head.method, "CONNECT") ? "CONNECT " : "GET ";
    feed(parser, method, strlen(method));
    const char *run = parser->head.target.start, *end = run + parser->head.target.length;
    for (const char *at = run; at < end; at++) {
        if ((uint8_t)*at >= 0x80) {
            feed(parser, run, at - run);
            feed(parser, "x", 1);
            run = at + 1;
        } else if ((uint8_t)*at < ' ') {
            vt_http_parser_fail(parser, 400, BAD_REQUEST_LINE); /* llhttp would take a CR for HTTP/0.9. */
        }
    }
    feed(parser, run, end - run);
}

static void check_head(vt_http_parser *parser)
{
    vt_http_head *head = &parser->head;
    bool has_body = head->is_chunked || parser->llhttp.content_length;
    if (!head->host.start) {
        vt_http_parser_fail(parser, 400, "Bad Request: missing host header");
    } else if (head->is_chunked != !!(parser->llhttp.flags & F_CHUNKED)) {
        vt_http_parser_fail(parser, 400, BAD_CODING);
    } else if (has_body != (parser->stage == VT_HTTP_IN_HEAD)) {
        vt_http_parser_fail(parser, 400, "Bad Request: unexpected body"); /* llhttp skips that of a CONNECT. */
    } else if (parser->allows_http2 && head->is_1_1 && head->upgrades_to_h2c && head->has_http2_settings) {
        parser->stage = VT_HTTP_HTTP2;
    } else if (has_body) {
        parser->stage = VT_HTTP_IN_BODY;
    }
    /* An HTTP/1.0 proxy on the way may not have understood the chunks: RFC 9112, section 6.1. */
    head->keeps_alive = llhttp_should_keep_alive(&parser->llhttp) && (head->is_1_1 || !head->is_chunked);
}

size_t vt_http_parse_head(vt_http_parser *parser, const char *input, size_t length)
{
    size_t end = parser->stage == VT_HTTP_IN_HEAD ? find_section_end(parser, input, length) : 0;
    if (!end) {
        return 0;
    }
    vt_http_bytes section = {input + parser->first_line, end - parser->first_line};
    if (parser->allows_http2 && VT_HTTP_IS(section, "PRI * HTTP/2.0\r\n\r\n")) {
        parser->stage = VT_HTTP_HTTP2;
        return 0;
    }

    const char *line_end = memchr(section.start, '\n', section.length);
    split_request_line(parser, section.start, line_end - 1 - section.start);
    if (parser->stage != VT_HTTP_FAILED) {
        feed_method_and_target(parser);
        const char *rest = parser->head.target.start + parser->head.target.length;
        feed_headers(parser, rest, input + end - rest);
    }
    if (parser->stage != VT_HTTP_FAILED) {
        check_head(parser);
    }
    return parser->stage == VT_HTTP_HTTP2 ? 0 : end;
}

size_t vt_http_parse_body(vt_http_parser *parser, const char *input, size_t length)
{
    size_t consumed = 0;
    if (parser->stage == VT_HTTP_IN_BODY) {
        consumed = feed(parser, input, length);
        parser->coded_size += consumed;
        if (parser->coded_size > parser->section_limit + MAX_FRAMING_RATIO * parser->body_size) {
            vt_http_parser_fail(parser, 400, "Bad Request: chunk extensions too large");
        }
    }
    if (parser->stage == VT_HTTP_IN_TRAILERS) {
        size_t end = find_section_end(parser, input + consumed, length - consumed);
        if (end) {
            feed_fields(parser, input + consumed, end, parser->line_count);
            consumed += end;
        }
        if (end && parser->stage != VT_HTTP_COMPLETE) {
            vt_http_parser_fail(parser, 400, BAD_FIELD);
        }
    }
    return consumed;
}

#endif
