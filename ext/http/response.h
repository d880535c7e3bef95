/* Writing responses: the head, and the choice of how the body is framed. It does no I/O. */
#ifndef VOLTAIC_HTTP_RESPONSE_H
#define VOLTAIC_HTTP_RESPONSE_H

#include "ext/compat.h"

typedef enum {
    VT_HTTP_NO_BODY,
    VT_HTTP_BY_LENGTH,
    VT_HTTP_BY_CHUNKS,
    VT_HTTP_BY_CLOSING,
} vt_http_framing;

typedef struct vt_http_response {
    /* From the request. */
    bool is_1_1, answers_head;
    bool keeps_alive; /* The head may clear it. */

    vt_http_framing framing;
    uint64_t remaining; /* With VT_HTTP_BY_LENGTH. */
} vt_http_response;

/* All of it is borrowed. */
typedef struct vt_http_response_head {
    zend_long status;
    const zend_string *reason;
    HashTable *headers;               /* Lists of values, by name. */
    const zend_string *body;          /* NULL unless it is known already. */
    const zend_string *trailer_names; /* NULL unless trailers will follow. */
    uint64_t idle_seconds;            /* For the Keep-Alive header. */
} vt_http_response_head;

/* Each appends to OUTPUT. For anything that could split the response it throws instead, and returns false. */
bool vt_http_format_head(smart_str *output, vt_http_response *response, const vt_http_response_head *head);
bool vt_http_format_last_chunk(smart_str *output, HashTable *trailers);

void vt_http_format_chunk_size(smart_str *output, size_t size);

#endif
