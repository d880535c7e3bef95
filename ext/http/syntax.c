#include "ext/http/syntax.h"

#include <arpa/inet.h>
#include <string.h>

#define DIGITS "0123456789"
#define ALPHANUMERICS DIGITS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"

uint8_t vt_http_classes[256];

static void define_class(vt_http_class class, const char *members)
{
    for (; *members; members++) {
        vt_http_classes[(uint8_t)*members] |= class;
    }
}

void vt_http_syntax_startup(void)
{
    for (unsigned byte = 0; byte < 256; byte++) {
        vt_http_classes[byte] = byte == '\t' || (byte >= ' ' && byte != 0x7f) ? VT_HTTP_TEXT : 0;
    }
    define_class(VT_HTTP_TOKEN, ALPHANUMERICS "!#$%&'*+-.^_`|~");
    define_class(VT_HTTP_HOST_NAME, ALPHANUMERICS "-._");
    define_class(VT_HTTP_URI, ALPHANUMERICS "-._~!$&'()*+,;=:@/?");
    define_class(VT_HTTP_HEX, DIGITS "abcdefABCDEF");
    define_class(VT_HTTP_DIGIT, DIGITS);
}

/* The length of the bracketed IPv6 address at the start of VALUE, or 0. */
static size_t span_ipv6(const char *value, size_t length)
{
    char address[INET6_ADDRSTRLEN] = {0};
    struct in6_addr parsed;
    const char *end = memchr(value, ']', length);
    if (!end || (size_t)(end - value) > sizeof(address)) {
        return 0;
    }
    memcpy(address, value + 1, end - value - 1);
    return inet_pton(AF_INET6, address, &parsed) == 1 ? end + 1 - value : 0;
}

bool vt_http_split_host(const char *value, size_t length, size_t *name_length, unsigned *port)
{
    size_t name = length && value[0] == '[' ? span_ipv6(value, length) : vt_http_span(value, length, VT_HTTP_HOST_NAME);
    *name_length = name;
    *port = 0;
    if (name == 0 || name == length) {
        return name > 0;
    }
    const char *digits = value + name + 1;
    size_t count = length - name - 1;
    if (value[name] != ':' || count > 5 || !vt_http_consists_of(digits, count, VT_HTTP_DIGIT) || digits[0] == '0') {
        return false;
    }
    for (size_t i = 0; i < count; i++) {
        *port = *port * 10 + (digits[i] - '0');
    }
    return *port <= UINT16_MAX;
}

bool vt_http_is_plain_target(const char *target, size_t length)
{
    /* Releases of league/uri disagree about a path that starts with two slashes. */
    if (length == 0 || target[0] != '/' || (length > 1 && target[1] == '/')) {
        return false;
    }
    for (size_t at = 0; (at += vt_http_span(target + at, length - at, VT_HTTP_URI)) < length; at += 3) {
        if (target[at] != '%' || length - at < 3 || !vt_http_consists_of(target + at + 1, 2, VT_HTTP_HEX)) {
            return false;
        }
    }
    return true;
}
