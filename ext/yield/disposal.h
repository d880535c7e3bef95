/* Freeing a statement or a link talks to the server. While another call is using that connection, such an object is
 * kept alive, and freed in a later turn. */
#ifndef VOLTAIC_YIELD_DISPOSAL_H
#define VOLTAIC_YIELD_DISPOSAL_H

#include "ext/yield/blocking_call.h"

/* From a client's prepare(). CLASS may be NULL. KEY names an object's connection, or returns 0. Freeing a statement
 * leaves the connection as it is, whereas freeing a link may close it or roll it back. */
void vt_disposal_watch(zend_class_entry *class, vt_turn_key (*key)(zend_object *object), bool is_link);

/* For a call that has the turn and is about to send a new statement, so that the old ones do not pile up. */
void vt_disposal_free_statements(vt_turn_key key);

void vt_disposal_deactivate(void);

#endif
