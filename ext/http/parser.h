/* Reading requests with llhttp. It does no I/O and runs no PHP code.
 *
 * A head or trailer section goes to llhttp only when it is whole and its line ends have been checked. So fields arrive
 * in one piece, and bare LF and folded lines are refused whichever release of llhttp the system has. */
#ifndef VOLTAIC_HTTP_PARSER_H
#define VOLTAIC_HTTP_PARSER_H

#include "ext/compat.h"

#include <llhttp.h>

typedef struct vt_http_bytes {
    const char *start;
    size_t length;
} vt_http_bytes;

#define VT_HTTP_IS(bytes, literal) ((bytes).length == sizeof(literal) - 1 && !memcmp((bytes).start, ZEND_STRL(literal)))

typedef enum {
    VT_HTTP_IN_HEAD,
    VT_HTTP_IN_BODY,
    VT_HTTP_IN_TRAILERS,
    VT_HTTP_COMPLETE,
    VT_HTTP_HTTP2, /* The head starts HTTP/2, and was not consumed. */
    VT_HTTP_FAILED,
} vt_http_stage;

/* Its bytes are borrowed from the input. */
typedef struct vt_http_head {
    vt_http_bytes method, target, host;
    unsigned port;
    bool is_1_1, keeps_alive, expects_continue, is_chunked, upgrades_to_h2c, has_http2_settings;
} vt_http_head;

typedef struct vt_http_parser {
    llhttp_t llhttp;
    vt_http_stage stage;
    size_t section_limit;
    bool allows_http2;

    size_t first_line, next_line, searched; /* Offsets into the section that is being collected. */
    uint32_t line_count;                    /* Its lines that are not empty. */
    vt_http_bytes name, value;              /* The field that llhttp is reading. */
    vt_http_head head;
    zval fields;                    /* Owned: that section's, and in the end the trailers; or IS_UNDEF. */
    smart_str body;                 /* Decoded bytes, for the caller to take. */
    uint64_t body_size, coded_size; /* So far, without and with the chunks' framing. */

    /* A client repeats most of its headers, so each head is compared with the one before. Both are owned. */
    zval known_headers;  /* The latest head's names and values in turn, or IS_UNDEF. */
    zval changed_values; /* Offsets of its fields with new values, or IS_UNDEF unless all names were the same. */

    int error_status;
    const char *error;
} vt_http_parser;

/* Readies a parser, which is zeroed or has been used, for a request. Keeps section_limit and allows_http2. */
void vt_http_parser_reset(vt_http_parser *parser);
void vt_http_parser_free(vt_http_parser *parser);

/* Each returns how many bytes it has consumed. The next call must begin with the rest. */
size_t vt_http_parse_head(vt_http_parser *parser, const char *input, size_t length);
size_t vt_http_parse_body(vt_http_parser *parser, const char *input, size_t length);

/* The first failure counts. */
void vt_http_parser_fail(vt_http_parser *parser, int status, const char *error);

/* How many more bytes of body the client has announced. */
static inline uint64_t vt_http_parser_announced(const vt_http_parser *parser)
{
    return parser->stage == VT_HTTP_IN_BODY ? parser->llhttp.content_length : 0;
}

#endif
