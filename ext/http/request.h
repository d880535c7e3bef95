/* Voltaic\Internal\HttpRequest: a parsed head as PHP values. */
#ifndef VOLTAIC_HTTP_REQUEST_H
#define VOLTAIC_HTTP_REQUEST_H

#include "ext/http/parser.h"

void vt_http_request_startup(zend_class_entry *class);

/* Copies the parser's head, whose bytes must still be in the input. The body starts as null. */
void vt_http_request_new(zval *result, const vt_http_parser *parser);

/* Takes over BODY. Only for a request that PHP code has not seen. */
void vt_http_request_set_body(zend_object *request, zend_string *body);

#endif
