#include "ext/pdo/component.h"

#include "ext/pdo/borrower.h"
#include "ext/pdo/client.h"
#include "ext/pdo/loan.h"
#include "ext/pdo/methods.h"
#include "ext/pdo/statements.h"
#include "ext/yield/extensions.h"

#if VT_HAS_PDO

static zend_result (*next_post_startup)(void);

static ZEND_NAMED_FUNCTION(get_pool)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const vt_pdo_client *client = vt_pdo_client_of(Z_OBJ(EX(This)));
    if (client) {
        RETURN_OBJ_COPY(&client->pool->std);
    }
}

/* It has no return type, which a subclass's own getPool() would have to match. */
ZEND_BEGIN_ARG_INFO_EX(get_pool_arguments, 0, 0, 0)
ZEND_END_ARG_INFO()

static void extend(zend_class_entry *class)
{
    static const zend_function_entry methods[] = {
        {.fname = "getPool", .handler = get_pool, .arg_info = get_pool_arguments, .flags = ZEND_ACC_PUBLIC}, {0}};
    static const struct {
        const char *name;
        zend_long value;
    } constants[] = {
        {"ATTR_POOL_ENABLED", VT_ATTR_POOL_ENABLED},
        {"ATTR_POOL_MIN", VT_ATTR_POOL_MIN},
        {"ATTR_POOL_MAX", VT_ATTR_POOL_MAX},
        {"ATTR_POOL_HEALTHCHECK_INTERVAL", VT_ATTR_POOL_HEALTHCHECK_INTERVAL},
        {"ATTR_POOL_STMT_CACHE_SIZE", VT_ATTR_POOL_STMT_CACHE_SIZE},
        {"ATTR_POOL_INIT_SQL", VT_ATTR_POOL_INIT_SQL},
        {"ATTR_POOL_TIMEOUT", VT_ATTR_POOL_TIMEOUT},
    };
    zend_register_functions(class, methods, &class->function_table, MODULE_PERSISTENT);
    for (size_t i = 0; i < sizeof(constants) / sizeof(*constants); i++) {
        zend_declare_class_constant_long(class, constants[i].name, strlen(constants[i].name), constants[i].value);
    }
}

/* The guards are in place once the earlier callbacks have run. Opcache's comes later, and so preloads after this. */
static zend_result hook_methods(void)
{
    zend_result result = next_post_startup ? next_post_startup() : SUCCESS;
    if (!vt_pdo_methods_hook()) {
        zend_error(E_CORE_WARNING, "Voltaic cannot wrap PDO's methods, so PDO::ATTR_POOL_ENABLED has no effect");
    }
    return result;
}

static void startup(ZEND_ATTRIBUTE_UNUSED int module_number)
{
    vt_pdo_class = vt_builtin_class("pdo");
    vt_pdo_exception_class = vt_builtin_class("pdoexception");
    if (!vt_pdo_class || zend_hash_str_exists(&vt_pdo_class->function_table, ZEND_STRL("getpool"))) {
        return; /* An engine that has a pool of its own keeps it. */
    }
    /* The drivers that start later inherit from PDO as it is then. */
    zend_class_entry *class;
    ZEND_HASH_FOREACH_PTR(CG(class_table), class)
        if (instanceof_function(class, vt_pdo_class)) {
            extend(class);
        }
    ZEND_HASH_FOREACH_END();
    vt_pdo_connection_startup();
    vt_pdo_source_startup();
    vt_pdo_borrower_startup();
    next_post_startup = zend_post_startup_cb;
    zend_post_startup_cb = hook_methods;
}

static void deactivate(void)
{
    vt_pdo_borrowers_deactivate();
    vt_pdo_loans_deactivate();
    vt_pdo_sources_deactivate();
}

static void after_request(void)
{
    vt_pdo_borrowers_after_request();
    vt_pdo_loans_after_request();
    vt_pdo_sources_after_request();
    vt_pdo_statements_after_request();
}

const vt_component vt_pdo_component = {.startup = startup, .deactivate = deactivate, .after_request = after_request};

#else

const vt_component vt_pdo_component = {0};

#endif
