/* PDO's headers. Without them there is no pool. */
#ifndef VOLTAIC_PDO_HEADERS_H
#define VOLTAIC_PDO_HEADERS_H

#include "ext/compat.h"

#if __has_include(<ext/pdo/php_pdo_driver.h>)
#define VT_HAS_PDO 1
#include <ext/pdo/php_pdo_driver.h>
#include <ext/pdo/php_pdo_error.h>
#else
#define VT_HAS_PDO 0
typedef struct pdo_dbh pdo_dbh_t;
typedef struct pdo_stmt pdo_stmt_t;
typedef void *pdo_dbh_prepare_func;
struct pdo_dbh_methods {
    pdo_dbh_prepare_func preparer;
};
#endif

#endif
