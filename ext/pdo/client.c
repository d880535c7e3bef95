#include "ext/pdo/client.h"

#if VT_HAS_PDO

#include "ext/pdo/loan.h"
#include "ext/pdo/statements.h"
#include "ext/yield/address_table.h"
#include "ext/yield/guard.h"
#include "ext/yield/pdo.h"

#include <pthread.h>

#define DRIVER_COUNT 3

static const vt_pdo_driver *const drivers[DRIVER_COUNT] = {&vt_pdo_mysql, &vt_pdo_pgsql, &vt_pdo_sqlite};

/* What a pooled handle shows as its driver. The name is NULL if the real one cannot be used. */
static pdo_driver_t stand_ins[DRIVER_COUNT];

static zif_handler forward_handler;
static zend_object_get_method_t next_get_method;

ZEND_BEGIN_ARG_INFO_EX(any_arguments, 0, 0, 0)
ZEND_ARG_VARIADIC_INFO(0, arguments)
ZEND_END_ARG_INFO()

/* get_method() gives each its handler. */
#define METHOD(name)                                             \
    {                                                            \
        .fname = #name, .arg_info = any_arguments, .num_args = 1 \
    }

static const zend_function_entry pgsql_methods[] = {
    METHOD(pgsqlCopyFromArray), METHOD(pgsqlCopyFromFile),
    METHOD(pgsqlCopyToArray),   METHOD(pgsqlCopyToFile),
    METHOD(pgsqlLOBCreate),     METHOD(pgsqlLOBOpen),
    METHOD(pgsqlLOBUnlink),     METHOD(pgsqlGetNotify),
    METHOD(pgsqlGetPid),        {0},
};

static const zend_function_entry sqlite_methods[] = {
    METHOD(sqliteCreateFunction),
    METHOD(sqliteCreateAggregate),
    METHOD(sqliteCreateCollation),
    {0},
};

static const zend_function_entry *get_driver_methods(pdo_dbh_t *handle, int kind)
{
    const vt_pdo_driver *driver = drivers[handle->driver - stand_ins];
    if (kind != PDO_DBH_DRIVER_METHOD_KIND_DBH || driver == &vt_pdo_mysql) {
        return NULL;
    }
    return driver == &vt_pdo_pgsql ? pgsql_methods : sqlite_methods;
}

/* As in plain PDO, a statement keeps working after its PDO object has gone. */
static void close_client(pdo_dbh_t *handle)
{
    vt_pdo_client *client = handle->driver_data;
    handle->driver_data = NULL;
    if (client->leases) {
        vt_pdo_lease *lease;
        ZEND_HASH_FOREACH_PTR(client->leases, lease)
            lease->client = NULL;
            if (!EG(active) && lease->connection) {
                vt_pdo_lease_detach(lease); /* The real PDO may have been freed already. */
            }
            if (!lease->connection || !lease->connection->statements) {
                vt_pdo_review_later(vt_pdo_lease_end(lease));
            }
        ZEND_HASH_FOREACH_END();
    }
    vt_address_table_free(&client->leases);
    zend_array_release(client->settings);
    vt_release_object(&client->pool->std);
    efree(client);
}

static void report_client(pdo_dbh_t *handle, zend_get_gc_buffer *buffer)
{
    vt_pdo_client *client = handle->driver_data;
    zval settings;
    ZVAL_ARR(&settings, client->settings);
    zend_get_gc_buffer_add_zval(buffer, &settings);
    vt_report_object(buffer, &client->pool->std);
}

static const struct pdo_dbh_methods methods = {
    .closer = close_client, .get_driver_methods = get_driver_methods, .get_gc = report_client};

vt_pdo_client *vt_pdo_client_of(zend_object *object)
{
    const pdo_dbh_t *handle = php_pdo_dbh_fetch_inner(object);
    return handle->methods == &methods ? handle->driver_data : NULL;
}

/* PDO makes a driver's own methods for each handle and frees them with it, so they are not hooks for engine/hooks.h.
 * This replaces the guard that yield/pdo.c gives them, which would make coroutines take turns on the pooled object. */
static zend_function *get_method(zend_object **object, zend_string *name, const zval *key)
{
    zend_function *method = next_get_method(object, name, key);
    if (method && method->type == ZEND_INTERNAL_FUNCTION && (method->common.fn_flags & ZEND_ACC_NEVER_CACHE) &&
        vt_pdo_client_of(*object)) {
        method->internal_function.handler = forward_handler;
    }
    return method;
}

static void hook_objects(void)
{
    zend_object_handlers *handlers = vt_builtin_handlers(vt_pdo_class);
    next_get_method = handlers->get_method;
    __atomic_store_n(&handlers->get_method, get_method, __ATOMIC_RELEASE);
    vt_pdo_statements_prepare(vt_builtin_class("pdostatement"));
}

void vt_pdo_client_startup(zif_handler forward)
{
    forward_handler = forward;
    for (size_t i = 0; i < DRIVER_COUNT; i++) {
        char name[sizeof("pdo_sqlite")];
        snprintf(name, sizeof(name), "pdo_%s", drivers[i]->name);
        const zend_module_entry *module = vt_module_find(name);
        if (module && drivers[i]->load(module)) {
            stand_ins[i] = (pdo_driver_t){.driver_name = drivers[i]->name, .driver_name_len = strlen(drivers[i]->name)};
        }
    }
}

/* Returns its index, or -1 after an exception. */
static int find_driver(const char *dsn)
{
    size_t length = strcspn(dsn, ":");
    for (int i = 0; i < DRIVER_COUNT; i++) {
        if (!dsn[length] || length != strlen(drivers[i]->name) || strncmp(dsn, drivers[i]->name, length) != 0) {
            continue;
        }
        const char *path = dsn + length + 1;
        if (!stand_ins[i].driver_name) {
            zend_throw_exception_ex(vt_pdo_exception_class, 0, "could not find driver: the pool needs pdo_%s%s",
                                    drivers[i]->name, drivers[i] == &vt_pdo_mysql ? ", built on mysqlnd" : "");
        } else if (drivers[i] == &vt_pdo_sqlite &&
                   (!*path || strstr(path, ":memory:") || strstr(path, "mode=memory"))) {
            zend_throw_exception(vt_pdo_exception_class,
                                 "A pool needs an SQLite database in a file, since each "
                                 "connection would have an in-memory or temporary one of its own",
                                 0);
        }
        return EG(exception) ? -1 : i;
    }
    zend_throw_exception(vt_pdo_exception_class,
                         "PDO::ATTR_POOL_ENABLED needs a DSN that starts with \"mysql:\", \"pgsql:\" or \"sqlite:\"",
                         0);
    return -1;
}

/* The class of the new object, or NULL if PDO refuses the combination. */
static zend_class_entry *class_for(const vt_pdo_driver *driver, zend_class_entry *called, bool is_constructor)
{
    zend_class_entry *own = vt_builtin_class(driver->class_name);
    if (!is_constructor && own) {
        return called == vt_pdo_class ? own : instanceof_function(called, own) ? called : NULL;
    }
    const zend_class_entry *builtin = called;
    while (builtin->type != ZEND_INTERNAL_CLASS) {
        builtin = builtin->parent;
    }
    return builtin == vt_pdo_class || builtin == own ? called : NULL;
}

bool vt_pdo_is_client_attribute(zend_long attribute)
{
    return attribute == PDO_ATTR_ERRMODE || attribute == PDO_ATTR_CASE || attribute == PDO_ATTR_ORACLE_NULLS ||
           attribute == PDO_ATTR_DEFAULT_FETCH_MODE || attribute == PDO_ATTR_STATEMENT_CLASS;
}

/* Takes over POOL. */
static void attach(zend_object *object, vt_pool *pool, pdo_driver_t *stand_in, zend_array *options)
{
    pdo_dbh_t *handle = php_pdo_dbh_fetch_inner(object);
    vt_pdo_client *client = emalloc(sizeof(*client));
    *client = (vt_pdo_client){.handle = handle, .pool = pool, .settings = zend_new_array(0)};
    handle->methods = &methods;
    handle->driver = stand_in;
    handle->driver_data = client;
    handle->error_mode = PDO_ERRMODE_EXCEPTION;
    handle->default_fetch_type = PDO_FETCH_BOTH;

    zend_function *set = zend_hash_str_find_ptr(&vt_pdo_class->function_table, ZEND_STRL("setattribute"));
    zend_ulong attribute;
    const zend_string *name;
    zval *value, arguments[2];
    ZEND_HASH_FOREACH_KEY_VAL(options, attribute, name, value)
        if (!name && vt_pdo_is_client_attribute((zend_long)attribute) && !EG(exception)) {
            ZVAL_LONG(&arguments[0], (zend_long)attribute);
            ZVAL_COPY_VALUE(&arguments[1], value);
            zend_call_known_instance_method(set, object, NULL, 2, arguments);
        }
    ZEND_HASH_FOREACH_END();
}

static bool asks_for_pool(zend_execute_data *frame)
{
    zval *option = vt_pdo_constructor_option(frame, VT_ATTR_POOL_ENABLED);
    return option && zend_is_true(option);
}

static bool check_unconstructed(zend_object *object)
{
    if (php_pdo_dbh_fetch_inner(object)->data_source || vt_pdo_client_of(object)) {
        zend_throw_error(NULL, "Cannot call constructor twice");
    }
    return !EG(exception);
}

static void construct_pooled(zif_handler next, zend_object *object, INTERNAL_FUNCTION_PARAMETERS)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    zend_string *dsn, *user, *password;
    zend_array *options;
    ZEND_PARSE_PARAMETERS_START(4, 4)
        Z_PARAM_STR(dsn)
        Z_PARAM_STR_OR_NULL(user)
        Z_PARAM_STR_OR_NULL(password)
        Z_PARAM_ARRAY_HT(options)
    ZEND_PARSE_PARAMETERS_END();
    int index = find_driver(ZSTR_VAL(dsn));
    if (index < 0) {
        RETURN_THROWS();
    }
    zend_class_entry *class = class_for(drivers[index], object ? object->ce : Z_CE(EX(This)), object);
    if (!class) {
        next(execute_data, return_value); /* It throws before it connects. */
        return;
    }
    vt_guards_activate();
    vt_guards_prepare();
    pthread_once(&once, hook_objects);
    vt_pool *pool = vt_pdo_pool_for(drivers[index], dsn, user, password, options);
    if (!pool) {
        RETURN_THROWS();
    }
    if (object ? !check_unconstructed(object) : object_init_ex(return_value, class) != SUCCESS) {
        vt_release_object(&pool->std);
        RETURN_THROWS();
    }
    attach(object ? object : Z_OBJ_P(return_value), pool, &stand_ins[index], options);
}

void vt_pdo_construct(zif_handler next, INTERNAL_FUNCTION_PARAMETERS)
{
    zend_object *object = Z_TYPE(EX(This)) == IS_OBJECT ? Z_OBJ(EX(This)) : NULL;
    if (object && vt_pdo_client_of(object)) {
        check_unconstructed(object);
    } else if (asks_for_pool(execute_data)) {
        construct_pooled(next, object, execute_data, return_value);
    } else {
        next(execute_data, return_value);
        return;
    }
    vt_pdo_hide_dsn();
}

#endif
