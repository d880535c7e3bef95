#include "ext/pdo/driver.h"

#if VT_HAS_PDO && __has_include(<ext/mysqlnd/mysqlnd.h>)

#include <ext/mysqlnd/mysqlnd.h>
#include <main/php_network.h>

enum {
    SERVER_SHUTDOWN = 1053,
    LOCK_DEADLOCK = 1213,
    CONNECTION_KILLED = 1927,
    INTERACTION_TIMEOUT = 4031,
};

static bool load(const zend_module_entry *module)
{
    const zend_module_dep *dependency = module->deps;
    while (dependency && dependency->name && strcmp(dependency->name, "mysqlnd") != 0) {
        dependency++;
    }
    return dependency && dependency->name;
}

static MYSQLND_CONN_DATA *data_of(pdo_dbh_t *handle)
{
    return ((MYSQLND *)VT_PDO_CLIENT_CONNECTION(handle))->data;
}

static vt_pdo_status status(pdo_dbh_t *handle)
{
    const MYSQLND_CONN_DATA *data = data_of(handle);
    if (data->state.state == CONN_QUIT_SENT) {
        return VT_PDO_BROKEN;
    }
    if (data->upsert_status->server_status & SERVER_STATUS_IN_TRANS) {
        return VT_PDO_IN_TRANSACTION;
    }
    return data->state.state == CONN_READY ? VT_PDO_IDLE : VT_PDO_BUSY;
}

static int socket_of(pdo_dbh_t *handle)
{
    const php_stream *stream = data_of(handle)->vio->data->stream;
    return stream ? ((php_netstream_data_t *)stream->abstract)->socket : -1;
}

/* An error packet carries no status. */
static void after_failure(pdo_dbh_t *handle)
{
    MYSQLND_CONN_DATA *data = data_of(handle);
    unsigned error = data->error_info->error_no;
    if (error == LOCK_DEADLOCK) {
        data->upsert_status->server_status &= ~SERVER_STATUS_IN_TRANS;
    } else if (error == SERVER_SHUTDOWN || error == CONNECTION_KILLED || error == INTERACTION_TIMEOUT) {
        shutdown(socket_of(handle), SHUT_RDWR);
    }
}

const vt_pdo_driver vt_pdo_mysql = {"mysql", "pdo\\mysql", VT_MYSQL, load, status, socket_of, after_failure};

#else

static bool load(ZEND_ATTRIBUTE_UNUSED const zend_module_entry *module)
{
    return false;
}

const vt_pdo_driver vt_pdo_mysql = {.name = "mysql", .class_name = "pdo\\mysql", .load = load};

#endif
