/* The statements that a server keeps prepared for one connection while no PDOStatement uses them.
 *
 * PDO's own statement is always a new one. The cache holds only each driver's number for the server's, so it needs no
 * cleaning when the connection closes. */
#ifndef VOLTAIC_PDO_STATEMENT_CACHE_H
#define VOLTAIC_PDO_STATEMENT_CACHE_H

#include "ext/compat.h"

typedef struct vt_statement_cache {
    HashTable *numbers; /* By SQL, least recently used first. NULL if the connection has no cache. */
    zend_long size;
} vt_statement_cache;

/* Removes the number, and returns it; or 0. */
zend_long vt_statement_cache_take(vt_statement_cache *cache, zend_string *sql);

/* Returns the number of a statement that the caller must close on the server, which may be NUMBER itself; or 0. */
zend_long vt_statement_cache_put(vt_statement_cache *cache, zend_string *sql, zend_long number);

#endif
