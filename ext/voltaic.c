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
#include "ext/pdo/component.h"
#include "ext/pool/pool.h"
#include "ext/revolt/revolt.h"
#include "ext/shared/shared.h"
#include "ext/transfer/transfer.h"
#include "ext/wait/component.h"
#include "ext/yield/yield.h"

#include <ext/standard/info.h>
#include <php_main.h>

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
    &vt_pdo_component,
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

static size_t component_count; /* Stays 0 while the extension is off. */
static const char *status = "enabled";
static bool has_started;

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

/* A php-fpm pool changes its settings after startup, when it is too late for this one. */
static ZEND_INI_MH(on_set_enabled)
{
    (void)mh_arg1, (void)mh_arg2, (void)mh_arg3, (void)stage;
    bool changes = has_started && entry->value && zend_ini_parse_bool(entry->value) != zend_ini_parse_bool(new_value);
    if (changes) {
        php_log_err("voltaic.enabled can be set only in php.ini, not for one php-fpm pool");
    }
    return changes ? FAILURE : SUCCESS;
}

PHP_INI_BEGIN()
    PHP_INI_ENTRY_EX("voltaic.enabled", "1", PHP_INI_SYSTEM, on_set_enabled, zend_ini_boolean_displayer_cb)
PHP_INI_END()

static zend_result module_startup(int type, int module_number)
{
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    REGISTER_INI_ENTRIES();
    has_started = true;
    const zend_ini_entry *enabled = zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("voltaic.enabled"));
    if (!zend_ini_parse_bool(enabled->value)) {
        status = "disabled";
    } else if (php_get_module_initialized()) {
        /* Each process of a php-fpm pool loads its extensions after the fork. They could share no memory of ours, and
         * code compiled with us would crash the other pools, which share opcache. */
        status = "disabled, because one php-fpm pool loaded it";
        php_log_err("Voltaic stays off: one php-fpm pool loaded it, but all pools share opcache and shared memory. "
                    "Put extension=voltaic in php.ini, and run a canary as a php-fpm of its own");
    } else {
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
    php_info_print_table_row(2, "Voltaic", status);
    php_info_print_table_row(2, "Version", VOLTAIC_VERSION);
    RUN_IN_ORDER(describe)
    php_info_print_table_end();
    DISPLAY_INI_ENTRIES();
}

/* The connection pool adds to the class PDO. */
static const zend_module_dep dependencies[] = {ZEND_MOD_OPTIONAL("pdo") ZEND_MOD_END};

zend_module_entry voltaic_module_entry = {
    STANDARD_MODULE_HEADER_EX,
    NULL,
    dependencies,
    "voltaic",
    NULL,
    module_startup,
    module_shutdown,
    request_startup,
    request_shutdown,
    describe,
    VOLTAIC_VERSION,
    NO_MODULE_GLOBALS,
    after_request,
    STANDARD_MODULE_PROPERTIES_EX,
};

/* A module that fails to start ends the script, but one that conflicts with another only makes dl() return false. */
static zend_module_entry *refuse_dl(void)
{
    static const zend_module_dep conflicts[] = {ZEND_MOD_CONFLICTS("Core") ZEND_MOD_END};
    static zend_module_entry refusal = {
        STANDARD_MODULE_HEADER_EX,  NULL, conflicts, "voltaic", NULL, NULL, NULL, NULL, NULL, NULL, VOLTAIC_VERSION,
        STANDARD_MODULE_PROPERTIES,
    };
    php_error_docref(NULL, E_WARNING, "Voltaic must be loaded as PHP starts: add extension=voltaic to php.ini");
    return &refusal;
}

ZEND_DLEXPORT zend_module_entry *get_module(void);

ZEND_DLEXPORT zend_module_entry *get_module(void)
{
#ifdef ZTS
    ZEND_TSRMLS_CACHE_UPDATE();
#endif
    return zend_is_executing() && !has_started ? refuse_dl() : &voltaic_module_entry;
}
