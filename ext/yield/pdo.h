/* PDO, for a pool that lends its connections. */
#ifndef VOLTAIC_YIELD_PDO_H
#define VOLTAIC_YIELD_PDO_H

#include "ext/yield/blocking_call.h"

/* Few systems install the drivers' headers. Each one's data begins with its client library's connection. */
#define VT_PDO_CLIENT_CONNECTION(handle) (*(void **)(handle)->driver_data)

/* The option ATTRIBUTE of the call of PDO's constructor in FRAME, or NULL. */
static inline zval *vt_pdo_constructor_option(zend_execute_data *frame, zend_long attribute)
{
    const zval *options = vt_frame_argument(frame, 3);
    return Z_TYPE_P(options) == IS_ARRAY ? zend_hash_index_find_deref(Z_ARR_P(options), attribute) : NULL;
}

/* Says that only one coroutine at a time uses OBJECT, a PDO that is not persistent and may be unconstructed yet. From
 * then on its calls and its statements' yield without an opt-in, also inside a database layer's transaction. They
 * still block inside Voltaic\blocking() and wherever yielding is unsafe, and obey their scope's cancellation. */
void vt_pdo_set_exclusive(zend_object *object);

/* The key, for turns.h, of the connection behind a PDO or a PDOStatement. */
vt_turn_key vt_pdo_key(zend_object *object);

void vt_pdo_after_request(void);

#endif
