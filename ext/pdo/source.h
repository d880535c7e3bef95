/* A database with its credentials and options, and the one pool that all PDO objects for it share. */
#ifndef VOLTAIC_PDO_SOURCE_H
#define VOLTAIC_PDO_SOURCE_H

#include "ext/pdo/connection.h"

/* PDO's constants. All but the last have TrueAsync's values. */
enum {
    VT_ATTR_POOL_ENABLED = 22,
    VT_ATTR_POOL_MIN,
    VT_ATTR_POOL_MAX,
    VT_ATTR_POOL_HEALTHCHECK_INTERVAL,
    VT_ATTR_POOL_STMT_CACHE_SIZE,
    VT_ATTR_POOL_INIT_SQL,
    VT_ATTR_POOL_TIMEOUT = 900,
};

/* The arguments of PDO's constructor. */
enum {
    VT_PDO_DSN,
    VT_PDO_USER,
    VT_PDO_PASSWORD,
    VT_PDO_OPTIONS,
    VT_PDO_ARGUMENT_COUNT
};

/* Its pool's backend_data. */
typedef struct vt_pdo_source {
    zend_object std;
    const vt_pdo_driver *driver;
    zval arguments[VT_PDO_ARGUMENT_COUNT]; /* Owned: for each connection's constructor. */
    zval init_sql;                         /* Owned: a list. */
    zend_long min, max, interval, cache_size, timeout;
} vt_pdo_source;

static inline vt_pdo_source *vt_pdo_source_of(const vt_pool *pool)
{
    return (vt_pdo_source *)pool->backend_data;
}

static inline bool vt_pdo_is_pool_attribute(zend_long attribute)
{
    return (attribute >= VT_ATTR_POOL_ENABLED && attribute <= VT_ATTR_POOL_INIT_SQL) ||
           attribute == VT_ATTR_POOL_TIMEOUT;
}

void vt_pdo_source_startup(void);

/* Returns a reference to the pool, which is made if need be, or NULL after an exception. USER and PASSWORD may be
 * NULL. */
vt_pool *vt_pdo_pool_for(const vt_pdo_driver *driver, zend_string *dsn, zend_string *user, zend_string *password,
                         zend_array *options);

void vt_pdo_source_get_attribute(const vt_pdo_source *source, zend_long attribute, zval *return_value);

void vt_pdo_sources_deactivate(void);
void vt_pdo_sources_after_request(void);

#endif
