#ifdef VOLTAIC_HAVE_LLHTTP

#include "ext/http/request.h"

#include "ext/http/syntax.h"

/* In the order of HttpRequest's properties. */
enum {
    METHOD,
    TARGET,
    PROTOCOL,
    HOST,
    PORT,
    PATH,
    QUERY,
    HEADERS,
    CHANGED_HEADERS,
    BODY
};

static zend_class_entry *request_class;
static zend_string *protocols[2], *common_methods[2];

static zend_string *method_name(vt_http_bytes method)
{
    for (size_t i = 0; i < sizeof(common_methods) / sizeof(common_methods[0]); i++) {
        if (zend_string_equals_cstr(common_methods[i], method.start, method.length)) {
            return common_methods[i];
        }
    }
    return zend_string_init(method.start, method.length, false);
}

void vt_http_request_new(zval *result, const vt_http_parser *parser)
{
    object_init_ex(result, request_class);
    zend_object *request = Z_OBJ_P(result);
    const vt_http_head *head = &parser->head;
    zval *target = OBJ_PROP_NUM(request, TARGET), *path = OBJ_PROP_NUM(request, PATH);
    ZVAL_STR(OBJ_PROP_NUM(request, METHOD), method_name(head->method));
    ZVAL_STRINGL_FAST(target, head->target.start, head->target.length);
    ZVAL_INTERNED_STR(OBJ_PROP_NUM(request, PROTOCOL), protocols[head->is_1_1]);
    ZVAL_STRINGL(OBJ_PROP_NUM(request, HOST), head->host.start, head->host.length);
    if (head->port) {
        ZVAL_LONG(OBJ_PROP_NUM(request, PORT), head->port);
    } else {
        ZVAL_NULL(OBJ_PROP_NUM(request, PORT));
    }

    const char *mark = memchr(head->target.start, '?', head->target.length);
    ZVAL_EMPTY_STRING(OBJ_PROP_NUM(request, QUERY));
    if (!vt_http_is_plain_target(head->target.start, head->target.length)) {
        ZVAL_NULL(path);
    } else if (mark) {
        ZVAL_STRINGL_FAST(path, head->target.start, mark - head->target.start);
        ZVAL_STRINGL_FAST(OBJ_PROP_NUM(request, QUERY), mark + 1, head->target.length - Z_STRLEN_P(path) - 1);
    } else {
        ZVAL_COPY(path, target);
    }
    ZVAL_COPY(OBJ_PROP_NUM(request, HEADERS), &parser->known_headers);
    ZVAL_COPY(OBJ_PROP_NUM(request, CHANGED_HEADERS),
              Z_ISUNDEF(parser->changed_values) ? &EG(uninitialized_zval) : &parser->changed_values);
    ZVAL_NULL(OBJ_PROP_NUM(request, BODY));
}

void vt_http_request_set_body(zend_object *request, zend_string *body)
{
    ZVAL_STR(OBJ_PROP_NUM(request, BODY), body);
}

void vt_http_request_startup(zend_class_entry *class)
{
    ZEND_ASSERT(class->default_properties_count == BODY + 1 && "the enum follows the stub");
    request_class = class;
    protocols[0] = zend_string_init_interned(ZEND_STRL("1.0"), true);
    protocols[1] = zend_string_init_interned(ZEND_STRL("1.1"), true);
    common_methods[0] = zend_string_init_interned(ZEND_STRL("GET"), true);
    common_methods[1] = zend_string_init_interned(ZEND_STRL("POST"), true);
}

#endif
