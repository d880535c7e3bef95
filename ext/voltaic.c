/* The module entry: it starts and stops the components. */
#include "ext/engine/component.h"

#include "ext/amp/amp.h"
#include "ext/context/context.h"
#include "ext/engine/engine.h"
#include "ext/engine/hooks.h"
#include "ext/engine/loading.h"
#include "ext/http/http.h"
#include "ext/inspect/inspect.h"
#include "ext/ipc/ipc.h"
#include "ext/offload/offload.h"
#include "ext/pool/pool.h"
#include "ext/revolt/revolt.h"
#include "ext/shared/shared.h"
#include "ext/transfer/transfer.h"
#include "ext/wait/component.h"
#include "ext/yield/yield.h"

#include <ext/standard/info.h>

#ifdef ZTS
ZEND_TSRMLS_CACHE_DEFINE()
#endif

static const vt_component *const components[] = {
    // clang-format off
    &vt_engine_component,
    &vt_revolt_component,
    &vt_wait_component,
    &vt_amp_component,
    &vt_yield_component,
    &vt_pool_component,
    &vt_http_component,
    &vt_ipc_component,
    &vt_transfer_component,
    &vt_context_component,
    &vt_offload_component,
    &vt_shared_component,
    &vt_inspect_component,
    &vt_loading_component,
    // clang-format on
};

static size_t component_count; /* Stays 0 under voltaic.enabled=0. */

#define RUN_IN_ORDER(hook, ...)                    \
    for (size_t i = 0; i < component_count; i++) { \
        if (components[i]->hook) {                 \
            components[i]->hook(__VA_ARGS__);      \
        }                                          \
    }

#define RUN_IN_REVERSE(hook)                     \
    for (size_t i = component_count; i-- > 0;) { \
        if (components[i]->hook) {               \
            components[i]->hook();               \
        }                                        \
    }

PHP_INI_BEGIN()
    PHP_INI_ENTRY_EX("voltaic.enabled", "1", PHP_INI_SYSTEM, NULL, zend_ini_boolean_displayer_cb)
PHP_INI_END()

static zend_result module_startup(int type, int module_number)
{
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    REGISTER_INI_ENTRIES();
    const zend_ini_entry *enabled = zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("voltaic.enabled"));
    if (zend_ini_parse_bool(enabled->value)) {
        component_count = sizeof(components) / sizeof(components[0]);
    }
    RUN_IN_ORDER(startup, module_number)
    return SUCCESS;
}

static zend_result module_shutdown(int type, int module_number)
{
    RUN_IN_REVERSE(shutdown)
    vt_hooks_shutdown();
    UNREGISTER_INI_ENTRIES();
    return SUCCESS;
}

static zend_result request_startup(ZEND_ATTRIBUTE_UNUSED int type, ZEND_ATTRIBUTE_UNUSED int module_number)
{
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    vt_hooks_activate();
    RUN_IN_ORDER(activate)
    return SUCCESS;
}

static zend_result request_shutdown(ZEND_ATTRIBUTE_UNUSED int type, ZEND_ATTRIBUTE_UNUSED int module_number)
{
    RUN_IN_REVERSE(deactivate)
    return SUCCESS;
}

static zend_result after_request(void)
{
    RUN_IN_REVERSE(after_request)
    return SUCCESS;
}

static void describe(zend_module_entry *zend_module)
{
    php_info_print_table_start();
    php_info_print_table_row(2, "Voltaic", component_count ? "enabled" : "disabled");
    php_info_print_table_row(2, "Version", VOLTAIC_VERSION);
    RUN_IN_ORDER(describe)
    php_info_print_table_end();
    DISPLAY_INI_ENTRIES();
}

zend_module_entry voltaic_module_entry = {
    STANDARD_MODULE_HEADER, "voltaic",       NULL,
    module_startup,         module_shutdown, request_startup,
    request_shutdown,       describe,        VOLTAIC_VERSION,
    NO_MODULE_GLOBALS,      after_request,   STANDARD_MODULE_PROPERTIES_EX,
};

ZEND_GET_MODULE(voltaic)
