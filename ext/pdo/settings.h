/* Calls that configure a connection, such as setAttribute(), recorded so that others can be given the same.
 * They are in an array that is copied on write, oldest first. Each value lists the method's name and its arguments. */
#ifndef VOLTAIC_PDO_SETTINGS_H
#define VOLTAIC_PDO_SETTINGS_H

#include "ext/pdo/connection.h"

/* Records the running built-in's call, which has succeeded. */
void vt_pdo_settings_record(zend_array **settings, zend_execute_data *frame);

/* Whether the connection has no setting that SETTINGS would leave in place. */
bool vt_pdo_settings_fit(const vt_pdo_connection *connection, const zend_array *settings);

/* Makes the calls from the first one that the connection lacks. Returns false after an exception. */
bool vt_pdo_settings_apply(vt_pdo_connection *connection, zend_array *settings);

#endif
