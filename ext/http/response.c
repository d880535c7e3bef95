#include "ext/http/response.h"

#include "ext/http/syntax.h"

#include <ext/date/php_date.h>
#include <ext/standard/php_string.h>

#define APPEND(output, literal) smart_str_appendl(output, ZEND_STRL(literal))
#define MAX_LENGTH_DIGITS 18

/* What the application's own headers say about the connection. */
typedef struct header_facts {
    const zend_string *length;
    bool asks_to_close, names_trailers;
} header_facts;

static bool is_text(const zend_string *string)
{
    return vt_http_span(ZSTR_VAL(string), ZSTR_LEN(string), VT_HTTP_TEXT) == ZSTR_LEN(string);
}

static ZEND_COLD bool refuse(const char *problem, zend_string *name)
{
    zend_string *printable = php_addcslashes(name, ZEND_STRL("\0..\37\"\177..\377"));
    zend_value_error("%s response header \"%s\"", problem, ZSTR_VAL(printable));
    zend_string_release(printable);
    return false;
}

static bool append_field(smart_str *output, zend_string *name, const zend_string *value)
{
    if (!vt_http_consists_of(ZSTR_VAL(name), ZSTR_LEN(name), VT_HTTP_TOKEN)) {
        return refuse("Invalid name of", name);
    }
    if (!is_text(value)) {
        return refuse("Control character in", name);
    }
    char *line = smart_str_extend(output, ZSTR_LEN(name) + ZSTR_LEN(value) + 4);
    line = mempcpy(line, ZSTR_VAL(name), ZSTR_LEN(name));
    line = mempcpy(line, ZEND_STRL(": "));
    line = mempcpy(line, ZSTR_VAL(value), ZSTR_LEN(value));
    line[0] = '\r';
    line[1] = '\n';
    return true;
}

/* Framing and the connection's fate are decided here, so the application's say about them is noted and not copied. */
static bool append_header(smart_str *output, zend_string *name, const zend_string *value,
                          const vt_http_response_head *head, header_facts *facts)
{
    if (zend_string_equals_literal_ci(name, "content-length")) {
        if (head->status < 200 || head->status == 204 || head->trailer_names) {
            return true;
        }
        if (facts->length) {
            return zend_string_equals(facts->length, value) || refuse("Differing values of", name);
        }
        if (ZSTR_LEN(value) > MAX_LENGTH_DIGITS ||
            !vt_http_consists_of(ZSTR_VAL(value), ZSTR_LEN(value), VT_HTTP_DIGIT)) {
            return refuse("Invalid value of", name);
        }
        facts->length = value;
    } else if (zend_string_equals_literal_ci(name, "transfer-encoding")) {
        return true;
    } else if (head->status < 200) {
        return append_field(output, name, value);
    } else if (zend_string_equals_literal_ci(name, "connection")) {
        facts->asks_to_close |= strcasestr(ZSTR_VAL(value), "close") != NULL;
        return true;
    } else if (zend_string_equals_literal_ci(name, "keep-alive") || zend_string_equals_literal_ci(name, "date")) {
        return true;
    }
    facts->names_trailers |= zend_string_equals_literal_ci(name, "trailer");
    return append_field(output, name, value);
}

/* HEAD and FACTS are NULL for trailers. */
static bool append_values(smart_str *output, zend_string *name, zval *values, const vt_http_response_head *head,
                          header_facts *facts)
{
    ZVAL_DEREF(values);
    if (Z_TYPE_P(values) != IS_ARRAY) {
        return refuse("No list of values for", name);
    }
    zval *value;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(values), value)
        ZVAL_DEREF(value);
        if (Z_TYPE_P(value) != IS_STRING) {
            return refuse("Invalid value of", name);
        }
        if (head ? !append_header(output, name, Z_STR_P(value), head, facts)
                 : !append_field(output, name, Z_STR_P(value))) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static bool append_fields(smart_str *output, HashTable *fields, const vt_http_response_head *head, header_facts *facts)
{
    zend_ulong number;
    zend_string *key;
    zval *values;
    ZEND_HASH_FOREACH_KEY_VAL(fields, number, key, values)
        zend_string *name = key ? zend_string_copy(key) : zend_long_to_str((zend_long)number);
        bool is_valid = append_values(output, name, values, head, facts);
        zend_string_release(name);
        if (!is_valid) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static void append_date(smart_str *output)
{
    ZEND_TLS time_t formatted_at;
    ZEND_TLS char line[sizeof("date: Thu, 01 Jan 1970 00:00:00 GMT\r\n")];
    time_t now = time(NULL);
    if (now != formatted_at) {
        zend_string *date = php_format_date(ZEND_STRL("D, d M Y H:i:s"), now, false);
        snprintf(line, sizeof(line), "date: %s GMT\r\n", ZSTR_VAL(date));
        zend_string_release(date);
        formatted_at = now;
    }
    smart_str_appendl(output, line, sizeof(line) - 1);
}

/* Chooses for HEAD as for GET. Adds the length of a body that is known, where that spares chunks or a new connection.
 */
static void choose_framing(smart_str *output, vt_http_response *response, const vt_http_response_head *head,
                           const header_facts *facts)
{
    response->keeps_alive &= !facts->asks_to_close;
    if (head->status == 204 || head->status == 304) {
        response->framing = VT_HTTP_NO_BODY;
    } else if (facts->length) {
        response->framing = VT_HTTP_BY_LENGTH;
        response->remaining = strtoull(ZSTR_VAL(facts->length), NULL, 10);
        response->keeps_alive &= response->answers_head || !head->body || ZSTR_LEN(head->body) == response->remaining;
    } else if (head->body && response->keeps_alive && (ZSTR_LEN(head->body) || !response->answers_head)) {
        response->framing = VT_HTTP_BY_LENGTH;
        response->remaining = ZSTR_LEN(head->body);
        APPEND(output, "content-length: ");
        smart_str_append_unsigned(output, response->remaining);
        APPEND(output, "\r\n");
    } else if (response->is_1_1 && (response->keeps_alive || !head->body)) {
        response->framing = VT_HTTP_BY_CHUNKS;
    } else {
        response->framing = VT_HTTP_BY_CLOSING;
        response->keeps_alive = false;
    }
}

static void append_connection_headers(smart_str *output, const vt_http_response *response,
                                      const vt_http_response_head *head, const header_facts *facts)
{
    if (response->keeps_alive) {
        APPEND(output, "connection: keep-alive\r\nkeep-alive: timeout=");
        smart_str_append_unsigned(output, head->idle_seconds);
        APPEND(output, "\r\n");
    } else {
        APPEND(output, "connection: close\r\n");
    }
    append_date(output);
    if (response->framing != VT_HTTP_BY_CHUNKS) {
        return;
    }
    if (head->trailer_names && ZSTR_LEN(head->trailer_names) && !facts->names_trailers) {
        APPEND(output, "trailer: ");
        smart_str_append(output, head->trailer_names);
        APPEND(output, "\r\n");
    }
    APPEND(output, "transfer-encoding: chunked\r\n");
}

/* Takes back what was appended since OUTPUT had LENGTH. */
static bool undo(smart_str *output, size_t length)
{
    ZSTR_LEN(output->s) = length;
    return false;
}

bool vt_http_format_head(smart_str *output, vt_http_response *response, const vt_http_response_head *head)
{
    if (head->status < 100 || head->status > 599) {
        zend_value_error("The response status must be between 100 and 599");
        return false;
    }
    if (!is_text(head->reason) || (head->trailer_names && !is_text(head->trailer_names))) {
        zend_value_error("Control character in the response's reason phrase or trailer names");
        return false;
    }

    size_t start = smart_str_get_len(output);
    smart_str_appendl(output, response->is_1_1 ? "HTTP/1.1 " : "HTTP/1.0 ", 9);
    smart_str_append_long(output, head->status);
    smart_str_appendc(output, ' ');
    smart_str_append(output, head->reason);
    APPEND(output, "\r\n");
    header_facts facts = {0};
    if (!append_fields(output, head->headers, head, &facts)) {
        return undo(output, start);
    }

    if (head->status < 200) {
        response->keeps_alive = false; /* Whatever follows is not a response to the next request. */
    } else {
        choose_framing(output, response, head, &facts);
        append_connection_headers(output, response, head, &facts);
    }
    if (head->status < 200 || response->answers_head) {
        response->framing = VT_HTTP_NO_BODY;
    }
    APPEND(output, "\r\n");
    return true;
}

bool vt_http_format_last_chunk(smart_str *output, HashTable *trailers)
{
    size_t start = smart_str_get_len(output);
    APPEND(output, "0\r\n");
    if (!append_fields(output, trailers, NULL, NULL)) {
        return undo(output, start);
    }
    APPEND(output, "\r\n");
    return true;
}

void vt_http_format_chunk_size(smart_str *output, size_t size)
{
    char line[sizeof(size) * 2 + sizeof("\r\n")];
    smart_str_appendl(output, line, snprintf(line, sizeof(line), "%zx\r\n", size));
}
