#include "ext/pdo/statements.h"

#if VT_HAS_PDO

#include "ext/pdo/loan.h"
#include "ext/pdo/use.h"
#include "ext/yield/address_table.h"
#include "ext/yield/extensions.h"

static zend_object_free_obj_t next_free;

ZEND_TLS HashTable *connections; /* Owned, by statement. */

static void free_statement(zend_object *statement)
{
    vt_pdo_connection *connection = vt_address_find(connections, (uintptr_t)statement);
    if (!connection) {
        next_free(statement);
        return;
    }
    vt_address_remove(connections, (uintptr_t)statement);
    if (EG(active) && !vt_pdo_connection_disown(connection) && connection->cache.numbers) {
        connection->driver->keep(&connection->cache, php_pdo_stmt_fetch_object(statement));
    }
    next_free(statement);
    if (!--connection->statements) {
        vt_pdo_review_later(connection);
    }
    vt_release_object(&connection->std);
}

void vt_pdo_statements_prepare(zend_class_entry *statement_class)
{
    zend_object_handlers *handlers = vt_builtin_handlers(statement_class);
    next_free = handlers->free_obj;
    __atomic_store_n(&handlers->free_obj, free_statement, __ATOMIC_RELEASE);
}

void vt_pdo_statement_add(zend_object *statement, vt_pdo_connection *connection)
{
    connection->statements++;
    vt_address_add(&connections, (uintptr_t)statement, vt_retain(&connection->std));
}

void vt_pdo_statement_execute(zif_handler next, INTERNAL_FUNCTION_PARAMETERS)
{
    const vt_pdo_connection *own = vt_address_find(connections, (uintptr_t)Z_OBJ(EX(This)));
    if (!own) {
        next(execute_data, return_value);
        return;
    }
    vt_pdo_lease *lease = own->lease;
    if (!own->pool) {
        vt_pdo_throw("08003", "This statement's connection has been closed; prepare it again");
        RETURN_THROWS();
    }
    if (!lease || !lease->borrower || lease->borrower->fiber != EG(active_fiber)) {
        vt_pdo_throw("HY010", "This statement belongs to another coroutine's pooled connection; prepare it in the "
                              "coroutine that executes it");
        RETURN_THROWS();
    }
    const zend_string *sql = php_pdo_stmt_fetch_object(Z_OBJ(EX(This)))->query_string;
    unsigned effects = vt_sql_effects(sql, own->driver->dialect) | VT_USE_STATEMENT;
    vt_pdo_connection *connection = vt_pdo_use_begin(lease, effects);
    if (!connection) {
        RETURN_THROWS();
    }
    if (connection == own) {
        next(execute_data, return_value);
    } else {
        vt_pdo_throw("08003", "This statement's connection belongs to the parent process; prepare it again");
    }
    vt_pdo_use_end(lease, connection, effects, EG(exception) || Z_TYPE_P(return_value) == IS_FALSE);
}

void vt_pdo_statements_after_request(void)
{
    vt_address_table_free(&connections);
}

#endif
