/* Recognising the database layers that keep state of their own around PDO's calls.
 *
 * Doctrine DBAL, Illuminate and their like count transactions in a property, and connect on first use. If another
 * coroutine could use such an object in between, the count would be wrong before any call of theirs reached us, and
 * a transaction could report success without being committed. So there their calls block, as they expect. */
#ifndef VOLTAIC_YIELD_TRANSACTIONS_H
#define VOLTAIC_YIELD_TRANSACTIONS_H

#include "ext/yield/blocking_call.h"

typedef enum {
    VT_NOT_COUNTED,    /* The call begins no transaction, or the program makes it directly. */
    VT_COUNTED_AFTER,  /* Its layer counts the transaction once the call has returned. */
    VT_COUNTED_BEFORE, /* Its layer may have counted it already. */
} vt_counting;

vt_counting vt_call_counting(const vt_blocking_call *call);

bool vt_sql_selects(const zend_string *sql);

/* Whether the call's SQL is a SELECT, or a ROLLBACK. */
bool vt_call_selects(const vt_blocking_call *call);
bool vt_call_rolls_back(const vt_blocking_call *call);

/* True while such a layer opens its connection, since a second coroutine would open another in its place. Also true in
 * DBAL's mysqli and pgsql drivers, since a transaction can overtake only PDO's calls (turns.c). */
bool vt_layer_must_block(void);

#endif
