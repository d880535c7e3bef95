#include "ext/pdo/source.h"

#if VT_HAS_PDO

#define DEFAULT_MAX 10
#define DEFAULT_TIMEOUT 10000

/* Pools that no PDO object uses are kept for the next one, up to this many. */
#define MAX_UNUSED_POOLS 16

static zend_object_handlers handlers;

ZEND_TLS zend_array *pools; /* By key_of(), oldest first. */

static void free_source(zend_object *object)
{
    vt_pdo_source *source = (vt_pdo_source *)object;
    zend_object_std_dtor(object);
    for (size_t i = 0; i < VT_PDO_ARGUMENT_COUNT; i++) {
        vt_clear_value(&source->arguments[i]);
    }
    vt_clear_value(&source->init_sql);
}

void vt_pdo_source_startup(void)
{
    handlers = std_object_handlers;
    handlers.free_obj = free_source; /* It holds only scalars and arrays of them, so it can be in no cycle. */
    handlers.clone_obj = NULL;
}

static void create(vt_pool *pool, zval *resource)
{
    vt_pdo_source *source = vt_pdo_source_of(pool);
    vt_pdo_connection *connection =
        vt_pdo_connect(source->driver, source->arguments, Z_ARR(source->init_sql), source->cache_size);
    if (connection) {
        ZVAL_OBJ(resource, &connection->std);
    }
}

static void check_health(zval *resource)
{
    vt_pdo_connection *connection = (vt_pdo_connection *)Z_OBJ_P(resource);
    if (!vt_pdo_connection_disown(connection)) {
        vt_pdo_connection_run(connection, "SELECT 1");
    }
}

static const vt_pool_backend backend = {create, check_health};

static bool read_number(zend_array *options, zend_long attribute, const char *name, zend_long least, zend_long *number)
{
    const zval *value = zend_hash_index_find_deref(options, attribute);
    if (!value) {
        return true;
    }
    if (Z_TYPE_P(value) == IS_LONG) {
        *number = Z_LVAL_P(value);
    } else if (Z_TYPE_P(value) != IS_STRING ||
               is_numeric_string(Z_STRVAL_P(value), Z_STRLEN_P(value), number, NULL, false) != IS_LONG) {
        zend_type_error("PDO::ATTR_POOL_%s must be of type int, %s given", name, zend_zval_type_name(value));
        return false;
    }
    if (*number < least) {
        zend_value_error("PDO::ATTR_POOL_%s must be >= " ZEND_LONG_FMT, name, least);
    }
    return *number >= least;
}

static bool add_init_sql(vt_pdo_source *source, zval *sql)
{
    ZVAL_DEREF(sql);
    if (Z_TYPE_P(sql) != IS_STRING) {
        zend_type_error("PDO::ATTR_POOL_INIT_SQL must be a string or a list of strings");
    } else if (!Z_STRLEN_P(sql) || strlen(Z_STRVAL_P(sql)) != Z_STRLEN_P(sql)) {
        zend_value_error("PDO::ATTR_POOL_INIT_SQL must not contain an empty statement or a null byte");
    } else {
        add_next_index_str(&source->init_sql, zend_string_copy(Z_STR_P(sql)));
    }
    return !EG(exception);
}

static bool read_init_sql(vt_pdo_source *source, zval *value)
{
    if (!value || Z_TYPE_P(value) != IS_ARRAY || !zend_array_is_list(Z_ARR_P(value))) {
        return !value || add_init_sql(source, value);
    }
    zval *sql;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(value), sql)
        if (!add_init_sql(source, sql)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static int compare_attributes(Bucket *left, Bucket *right)
{
    return ZEND_THREEWAY_COMPARE(left->h, right->h);
}

/* The statement class stays with each PDO object. */
static bool read_driver_options(vt_pdo_source *source, zend_array *options)
{
    zend_array *own = Z_ARR(source->arguments[VT_PDO_OPTIONS]);
    zend_ulong attribute;
    const zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_KEY_VAL(options, attribute, name, value)
        ZVAL_DEREF(value);
        if (name || vt_pdo_is_pool_attribute((zend_long)attribute) || attribute == PDO_ATTR_STATEMENT_CLASS) {
            continue;
        }
        if (Z_TYPE_P(value) > IS_STRING) {
            zend_type_error("Option " ZEND_LONG_FMT " of a pooled PDO must be a scalar, %s given", (zend_long)attribute,
                            zend_zval_type_name(value));
            return false;
        }
        if (attribute == PDO_ATTR_PERSISTENT && zend_is_true(value)) {
            zend_throw_exception(vt_pdo_exception_class,
                                 "PDO::ATTR_POOL_ENABLED cannot be used with PDO::ATTR_PERSISTENT", 0);
            return false;
        }
        Z_TRY_ADDREF_P(value);
        zend_hash_index_add_new(own, attribute, value);
    ZEND_HASH_FOREACH_END();
    zend_hash_sort(own, compare_attributes, false);
    return true;
}

static bool read_options(vt_pdo_source *source, zend_array *options)
{
    if (!read_number(options, VT_ATTR_POOL_MIN, "MIN", 0, &source->min) ||
        !read_number(options, VT_ATTR_POOL_MAX, "MAX", 1, &source->max) ||
        !read_number(options, VT_ATTR_POOL_HEALTHCHECK_INTERVAL, "HEALTHCHECK_INTERVAL", 0, &source->interval) ||
        !read_number(options, VT_ATTR_POOL_STMT_CACHE_SIZE, "STMT_CACHE_SIZE", 0, &source->cache_size) ||
        !read_number(options, VT_ATTR_POOL_TIMEOUT, "TIMEOUT", 0, &source->timeout)) {
        return false;
    }
    if (source->min > source->max) {
        zend_value_error("PDO::ATTR_POOL_MIN must be <= PDO::ATTR_POOL_MAX");
        return false;
    }
    return read_init_sql(source, zend_hash_index_find_deref(options, VT_ATTR_POOL_INIT_SQL)) &&
           read_driver_options(source, options);
}

static void append_scalar(smart_str *key, zend_ulong label, zval *value)
{
    zend_string *text = zval_get_string(value);
    const size_t header[] = {label, Z_TYPE_P(value), ZSTR_LEN(text)};
    smart_str_appendl(key, (const char *)header, sizeof(header));
    smart_str_append(key, text);
    zend_string_release(text);
}

static zend_string *key_of(vt_pdo_source *source)
{
    smart_str key = {0};
    const zend_long numbers[] = {source->min,        source->max,     source->interval,
                                 source->cache_size, source->timeout, zend_hash_num_elements(Z_ARR(source->init_sql))};
    smart_str_appendl(&key, (const char *)numbers, sizeof(numbers));
    for (size_t i = 0; i < VT_PDO_OPTIONS; i++) {
        append_scalar(&key, i, &source->arguments[i]);
    }
    zend_array *const lists[] = {Z_ARR(source->init_sql), Z_ARR(source->arguments[VT_PDO_OPTIONS])};
    for (size_t i = 0; i < 2; i++) {
        zend_ulong index;
        zval *value;
        ZEND_HASH_FOREACH_NUM_KEY_VAL(lists[i], index, value)
            append_scalar(&key, index, value);
        ZEND_HASH_FOREACH_END();
    }
    return smart_str_extract(&key);
}

/* The DSN's parts that say where the database is. A password may look like anything, so nothing after one is read. */
static zend_string *name_of(const vt_pdo_driver *driver, const char *dsn)
{
    static const char *const public_keys[] = {"host=", "port=", "unix_socket=", "dbname="};
    if (driver == &vt_pdo_sqlite) {
        return zend_string_init(dsn, strcspn(dsn, "?"), false);
    }
    smart_str name = {0};
    smart_str_appends(&name, driver->name);
    const char *password = strcasestr(dsn, "password"), *part = strchr(dsn, ':') + 1;
    char separator = ':';
    while (*part && !strstr(dsn, "://")) {
        size_t length = strcspn(part, "; ");
        if (password && part + length > password) {
            break;
        }
        for (size_t i = 0; i < sizeof(public_keys) / sizeof(*public_keys); i++) {
            if (strncmp(part, public_keys[i], strlen(public_keys[i])) == 0) {
                smart_str_appendc(&name, separator);
                smart_str_appendl(&name, part, length);
                separator = ';';
            }
        }
        part += length + (part[length] != '\0');
    }
    return smart_str_extract(&name);
}

static bool is_unused(zval *entry)
{
    return Z_REFCOUNT_P(entry) == 1;
}

/* Closing a pool may run destructors, so the table is searched anew each time. */
static void close_unused_pools(void)
{
    for (;;) {
        size_t count = 0;
        zend_string *key, *oldest = NULL;
        zval *entry;
        ZEND_HASH_FOREACH_STR_KEY_VAL(pools, key, entry)
            if (is_unused(entry) && !count++) {
                oldest = key;
            }
        ZEND_HASH_FOREACH_END();
        if (count < MAX_UNUSED_POOLS) {
            return;
        }
        zend_object *pool = vt_retain(Z_OBJ_P(zend_hash_find(pools, oldest)));
        zend_hash_del(pools, oldest);
        vt_pool_close((vt_pool *)pool);
        vt_release_object(pool);
    }
}

static vt_pool *open_pool(vt_pdo_source *source, zend_string *key)
{
    pools = pools ? pools : zend_new_array(0);
    close_unused_pools();
    zend_string *name = name_of(source->driver, Z_STRVAL(source->arguments[VT_PDO_DSN]));
    vt_pool *pool = vt_pool_new(&backend, vt_retain(&source->std), name, source->min, source->max);
    zval entry;
    ZVAL_OBJ_COPY(&entry, &pool->std);
    zend_hash_update(pools, key, &entry);
    vt_blocking_call *call = vt_pdo_begin_own_call();
    vt_pool_start(pool, source->interval);
    vt_blocking_call_end(call, NULL);
    if (EG(exception)) {
        vt_release_object(&pool->std);
        return NULL;
    }
    return pool;
}

vt_pool *vt_pdo_pool_for(const vt_pdo_driver *driver, zend_string *dsn, zend_string *user, zend_string *password,
                         zend_array *options)
{
    vt_pdo_source *source = vt_object_new(sizeof(*source), zend_standard_class_def, &handlers);
    *source = (vt_pdo_source){.std = source->std, .driver = driver, .max = DEFAULT_MAX, .timeout = DEFAULT_TIMEOUT};
    zend_string *const texts[] = {dsn, user, password};
    for (size_t i = 0; i < VT_PDO_OPTIONS; i++) {
        if (texts[i]) {
            ZVAL_STR_COPY(&source->arguments[i], texts[i]);
        } else {
            ZVAL_NULL(&source->arguments[i]);
        }
    }
    array_init(&source->arguments[VT_PDO_OPTIONS]);
    array_init(&source->init_sql);

    vt_pool *pool = NULL;
    if (read_options(source, options)) {
        zend_string *key = key_of(source);
        const zval *entry = pools ? zend_hash_find(pools, key) : NULL;
        bool is_open = entry && !((vt_pool *)Z_OBJ_P(entry))->closed;
        pool = is_open ? (vt_pool *)vt_retain(Z_OBJ_P(entry)) : open_pool(source, key);
        zend_string_release(key);
    }
    vt_release_object(&source->std);
    return pool;
}

void vt_pdo_source_get_attribute(const vt_pdo_source *source, zend_long attribute, zval *return_value)
{
    switch (attribute) {
    case VT_ATTR_POOL_ENABLED:
        RETURN_TRUE;
    case VT_ATTR_POOL_MIN:
        RETURN_LONG(source->min);
    case VT_ATTR_POOL_MAX:
        RETURN_LONG(source->max);
    case VT_ATTR_POOL_HEALTHCHECK_INTERVAL:
        RETURN_LONG(source->interval);
    case VT_ATTR_POOL_STMT_CACHE_SIZE:
        RETURN_LONG(source->cache_size);
    case VT_ATTR_POOL_TIMEOUT:
        RETURN_LONG(source->timeout);
    default:
        RETURN_COPY(&source->init_sql);
    }
}

void vt_pdo_sources_deactivate(void)
{
    zend_array *all = pools;
    pools = NULL;
    if (all) {
        zend_array_destroy(all);
    }
}

/* If another extension's shutdown made a pool, that has been freed with every other object. */
void vt_pdo_sources_after_request(void)
{
    pools = NULL;
}

#endif
