/* The statements of pooled connections. Each keeps its connection on loan, and only its coroutine executes it. */
#ifndef VOLTAIC_PDO_STATEMENTS_H
#define VOLTAIC_PDO_STATEMENTS_H

#include "ext/pdo/connection.h"

/* Before the first pooled connection in this process. It needs a request. */
void vt_pdo_statements_prepare(zend_class_entry *statement_class);

void vt_pdo_statement_add(zend_object *statement, vt_pdo_connection *connection);

/* PDOStatement::execute(), of which NEXT is the stock handler. */
void vt_pdo_statement_execute(zif_handler next, INTERNAL_FUNCTION_PARAMETERS);

void vt_pdo_statements_after_request(void);

#endif
