/* Freeing a statement or a link talks to the server. While another call is using that connection, such an object is
 * kept alive, and freed in a later turn. */
#ifndef VOLTAIC_YIELD_DISPOSAL_H
#define VOLTAIC_YIELD_DISPOSAL_H

#include "ext/yield/blocking_call.h"

typedef struct vt_disposal_kind {
    /* Names the object's connection, or returns 0. */
    vt_turn_key (*key)(zend_object *object);
    /* Optional: the same as the object is being freed, if that waits for a reply and may yield meanwhile. */
    vt_turn_key (*key_if_slow)(zend_object *object);
    /* Freeing a link may close its connection or roll it back, whereas freeing a statement leaves it as it is. */
    bool is_link;
} vt_disposal_kind;

/* From a client's prepare(). CLASS may be NULL. */
void vt_disposal_watch(zend_class_entry *class, vt_disposal_kind kind);

/* For a call that has the turn and is about to send a new statement, so that the old ones do not pile up. */
void vt_disposal_free_statements(vt_turn_key key);

void vt_disposal_deactivate(void);

#endif
