/* The character classes of RFC 9110 and RFC 3986 that are checked outside llhttp. */
#ifndef VOLTAIC_HTTP_SYNTAX_H
#define VOLTAIC_HTTP_SYNTAX_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef enum {
    VT_HTTP_TOKEN = 1,     /* Methods and field names. */
    VT_HTTP_TEXT = 2,      /* Field values and reason phrases. */
    VT_HTTP_HOST_NAME = 4, /* Names and IPv4 addresses. */
    VT_HTTP_URI = 8,       /* What a path or query may hold unescaped. */
    VT_HTTP_HEX = 16,
    VT_HTTP_DIGIT = 32,
} vt_http_class;

extern uint8_t vt_http_classes[256];

void vt_http_syntax_startup(void);

/* How many of the first bytes are of CLASS. */
static inline size_t vt_http_span(const char *bytes, size_t length, vt_http_class class)
{
    size_t count = 0;
    while (count < length && (vt_http_classes[(uint8_t)bytes[count]] & class)) {
        count++;
    }
    return count;
}

/* Whether there are bytes, and all are of CLASS. */
static inline bool vt_http_consists_of(const char *bytes, size_t length, vt_http_class class)
{
    return length && vt_http_span(bytes, length, class) == length;
}

/* Checks a Host header. PORT is 0 if it names none. */
bool vt_http_split_host(const char *value, size_t length, size_t *name_length, unsigned *port);

/* Whether a request target is a path and perhaps a query that no URI library would change. */
bool vt_http_is_plain_target(const char *target, size_t length);

#endif
