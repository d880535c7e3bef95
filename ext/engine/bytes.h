/* Writing and reading the bytes in which code travels. Both ends are this same build, so nothing is validated. */
#ifndef VOLTAIC_ENGINE_BYTES_H
#define VOLTAIC_ENGINE_BYTES_H

#include "ext/compat.h"

#define VT_NO_STRING UINT32_MAX

static inline void vt_put(smart_str *out, const void *bytes, size_t length)
{
    if (length > 0) {
        smart_str_appendl(out, bytes, length);
    }
}

static inline void vt_put_number(smart_str *out, uint32_t number)
{
    vt_put(out, &number, sizeof(number));
}

/* STRING may be NULL. */
static inline void vt_put_string(smart_str *out, const zend_string *string)
{
    vt_put_number(out, string ? (uint32_t)ZSTR_LEN(string) : VT_NO_STRING);
    if (string) {
        vt_put(out, ZSTR_VAL(string), ZSTR_LEN(string));
    }
}

static inline void vt_get(const char **in, void *bytes, size_t length)
{
    memcpy(bytes, *in, length);
    *in += length;
}

static inline uint32_t vt_get_number(const char **in)
{
    uint32_t number;
    vt_get(in, &number, sizeof(number));
    return number;
}

static inline zend_string *vt_get_string(const char **in)
{
    uint32_t length = vt_get_number(in);
    if (length == VT_NO_STRING) {
        return NULL;
    }
    *in += length;
    return zend_string_init(*in - length, length, false);
}

#endif
