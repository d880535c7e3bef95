/* A pooled PDO object. Its handle has no connection, but keeps the attributes that PDO itself implements. */
#ifndef VOLTAIC_PDO_CLIENT_H
#define VOLTAIC_PDO_CLIENT_H

#include "ext/pdo/lease.h"

/* Once all extensions have started. FORWARD handles the drivers' own methods, such as pgsqlCopyToArray(). */
void vt_pdo_client_startup(zif_handler forward);

/* NULL unless OBJECT, a PDO, is pooled. */
vt_pdo_client *vt_pdo_client_of(zend_object *object);

/* PDO::__construct() and PDO::connect(), of which NEXT is the stock handler. */
void vt_pdo_construct(zif_handler next, INTERNAL_FUNCTION_PARAMETERS);

/* Whether the pooled object's own handle keeps the attribute. */
bool vt_pdo_is_client_attribute(zend_long attribute);

#endif
