/* What Revolt keeps for each fiber, ours or a user's, and for {main}. */
#ifndef VOLTAIC_REVOLT_FIBER_STATE_H
#define VOLTAIC_REVOLT_FIBER_STATE_H

#include "ext/compat.h"
#include "loop/list.h"

typedef struct vt_fiber_state {
    zend_fiber *fiber;   /* NULL for {main}. */
    vt_list suspensions; /* One for each driver; not owned unless pinned. */
    vt_list locals;      /* FiberLocal values. */
    bool is_runner;      /* Only a runner can report to the collector what it owns. */
} vt_fiber_state;

void vt_fiber_state_init(vt_fiber_state *state, zend_fiber *fiber, bool is_runner);
void vt_fiber_state_report(vt_fiber_state *state, zend_get_gc_buffer *buffer);
void vt_fiber_state_free(vt_fiber_state *state);

/* FIBER's state, or {main}'s for NULL. Unless told to CREATE it, may return NULL. */
vt_fiber_state *vt_fiber_state_of(zend_fiber *fiber, bool create);

/* fiber_local.c */
void vt_locals_report(vt_fiber_state *state, zend_get_gc_buffer *buffer);
void vt_locals_clear(vt_fiber_state *state);

#endif
