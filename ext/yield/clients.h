/* The functions and classes that are guarded, by extension. */
#ifndef VOLTAIC_YIELD_CLIENTS_H
#define VOLTAIC_YIELD_CLIENTS_H

#include "ext/yield/guard.h"

/* Once all extensions have started. Those that return false were built without that extension's headers. */
void vt_streams_guard(void);
void vt_sockets_guard(void);
void vt_curl_guard(void);
void vt_pgsql_guard(void);
void vt_sqlite3_guard(void);
void vt_caches_guard(void);
bool vt_pdo_guard(void);
bool vt_mysqli_guard(void);

/* Once in the process, before the first guarded call. */
void vt_pgsql_prepare(void);
void vt_sqlite3_prepare(void);
void vt_pdo_prepare(void);
void vt_mysqli_prepare(void);

void vt_curl_deactivate(void);

/* Runs a call whose connection cannot be known beforehand: it blocks, or throws if a connection of its kind is busy. */
void vt_guard_run_alone(const vt_guard *guard, const char *remedy, INTERNAL_FUNCTION_PARAMETERS);

/* For calls that find a persistent connection by NAME, which this takes over: key 0 is the name, and key 1 the
 * connection that is stored under it, if any. */
vt_turn_key vt_persistent_key(zend_string *name, unsigned index);

#endif
