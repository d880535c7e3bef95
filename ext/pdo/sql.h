/* What a text of SQL does to its connection, judged by its words. When in doubt, it changes the session. */
#ifndef VOLTAIC_PDO_SQL_H
#define VOLTAIC_PDO_SQL_H

#include "ext/compat.h"

typedef enum {
    VT_MYSQL = 1 << 0,
    VT_PGSQL = 1 << 1,
    VT_SQLITE = 1 << 2,
} vt_sql_dialect;

enum {
    VT_SQL_CHANGES_SESSION = 1 << 0, /* It may leave something behind that outlasts the transaction. */
    VT_SQL_INSERTS = 1 << 1,         /* It may produce an id. */
    VT_SQL_READS_ID = 1 << 2,        /* It asks for the id that an earlier statement produced. */
    VT_SQL_READS_PREVIOUS = 1 << 3,  /* It asks something else about an earlier statement. */
    VT_SQL_USES_SAVEPOINT = 1 << 4,  /* In a transaction that it does not begin itself. */
    VT_SQL_BEGINS = 1 << 5,
    VT_SQL_COMMITS = 1 << 6,
    VT_SQL_ROLLS_BACK = 1 << 7, /* The whole transaction, and before it does anything else. */
    VT_SQL_OWN_FLAG = 1 << 8,   /* The first that callers may define. */
};

unsigned vt_sql_effects(const zend_string *sql, vt_sql_dialect dialect);

#endif
