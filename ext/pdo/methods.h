/* PDO's methods. A pooled object runs the stock code on the coroutine's connection, or answers from its lease. */
#ifndef VOLTAIC_PDO_METHODS_H
#define VOLTAIC_PDO_METHODS_H

#include "ext/pdo/headers.h"

/* Once the methods have their guards. Returns false if they have none. */
bool vt_pdo_methods_hook(void);

#endif
