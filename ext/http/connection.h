/* Voltaic\Internal\HttpConnection, which joins a transport, a parser and the response being written. */
#ifndef VOLTAIC_HTTP_CONNECTION_H
#define VOLTAIC_HTTP_CONNECTION_H

#include "ext/http/parser.h"
#include "ext/http/response.h"
#include "ext/http/transport.h"

typedef enum {
    VT_HTTP_NO_RESPONSE_DUE,
    VT_HTTP_RESPONSE_DUE,
    VT_HTTP_RESPONSE_BEGUN,
} vt_http_response_stage;

typedef struct vt_http_connection {
    vt_http_transport transport;
    vt_http_parser parser;
    vt_http_response response;
    vt_http_response_stage stage;
    uint64_t default_body_limit, body_limit;
    uint64_t joining_deadline;   /* Until when a body's bytes may share a write with the head. */
    bool is_reading, is_writing; /* A method is running, or waiting, in that direction. */
    bool is_constructed, is_closing, awaits_head;
} vt_http_connection;

extern zend_class_entry *vt_http_exception_class;

/* Registers the class, and those in its signatures. */
void vt_http_connection_register(void);

/* Sets is_reading or is_writing for the running method, which clears it as it returns. Throws if it cannot. */
static inline bool vt_http_claim(bool *is_claimed, bool is_in_order)
{
    if (*is_claimed || !is_in_order) {
        zend_throw_error(NULL, "Cannot call HttpConnection::%s() %s", get_active_function_name(),
                         *is_claimed ? "while another such call waits" : "at this point of the exchange");
        return false;
    }
    *is_claimed = true;
    return true;
}

#endif
