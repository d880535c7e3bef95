#include "ext/http/http.h"

#include <ext/standard/info.h>

#ifdef VOLTAIC_HAVE_LLHTTP
#include "ext/http/connection.h"
#include "ext/http/syntax.h"

#define PARSER "llhttp " ZEND_TOSTR(LLHTTP_VERSION_MAJOR) "." ZEND_TOSTR(LLHTTP_VERSION_MINOR)
#else
#define PARSER "none: built without llhttp"
#endif

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
#ifdef VOLTAIC_HAVE_LLHTTP
    vt_http_syntax_startup();
    vt_http_connection_register();
#endif
}

static void describe(void)
{
    php_info_print_table_row(2, "HTTP parser", PARSER);
}

const vt_component vt_http_component = {.startup = startup, .describe = describe};
