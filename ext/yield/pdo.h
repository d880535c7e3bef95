/* PDO, for a pool that lends its connections. */
#ifndef VOLTAIC_YIELD_PDO_H
#define VOLTAIC_YIELD_PDO_H

#include "ext/compat.h"

/* Says that only one coroutine at a time uses OBJECT, a PDO that is not persistent and may be unconstructed yet. From
 * then on its calls and its statements' yield without an opt-in, also inside a database layer's transaction. They
 * still block inside Voltaic\blocking() and wherever yielding is unsafe, and obey their scope's cancellation. */
void vt_pdo_set_exclusive(zend_object *object);

/* The key, for turns.h, of the connection behind a PDO or a PDOStatement. */
uintptr_t vt_pdo_key(zend_object *object);

void vt_pdo_after_request(void);

#endif
