/* The ipc component: where the extension's code enters the arena. */
#ifndef VOLTAIC_IPC_H
#define VOLTAIC_IPC_H

#include "ext/engine/component.h"

#include "ext/ipc/participant.h"

/* After each request it drops the holds that are left, as after a fatal error. The slot and the arena stay. */
extern const vt_component vt_ipc_component;

/* Makes the caller a participant, creating the arena on first use. Throws an ERROR and returns false if it cannot. */
bool vt_ipc_open(zend_class_entry *error);

/* Whether the pending exception is an exit, a cancellation, or one that was thrown in answer to a cancellation. */
bool vt_is_interrupted(void);

#endif
