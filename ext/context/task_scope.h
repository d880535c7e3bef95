/*
 * One task's view of its worker: its caller's context, and its own output buffers, handlers and later changes to
 * settings. At most one scope is in force. Whoever runs tasks enters the right one whenever other code starts to run.
 */
#ifndef VOLTAIC_CONTEXT_TASK_SCOPE_H
#define VOLTAIC_CONTEXT_TASK_SCOPE_H

#include "ext/context/context.h"
#include "ext/context/globals.h"
#include "ext/context/warnings.h"
#include "ext/engine/request_state.h"

typedef struct vt_task_scope {
    zend_array *sections[VT_SECTION_COUNT]; /* Owned; NULL until it has a context. */
    zend_array *settings;                   /* Owned, or NULL: the caller's, or as the task has changed them. */
    vt_globals globals;
    vt_warnings warnings;
    bool returns_copies;  /* Objects in its result are copied. */
    bool has_application; /* Composer has run in this worker, so that copies of autoloaders find their classes. */
    bool has_seeded;      /* It has called mt_srand(). */

    /* While the scope is in force, these two hold the worker's own. */
    vt_request_state state;
    zend_object *loop_error_handler; /* Owned, or NULL. */
} vt_task_scope;

/* NULL outside a task. */
extern TSRM_TLS vt_task_scope *vt_task_scope_current;

/* Makes a scope, which is not yet in force. */
vt_task_scope *vt_task_scope_new(void);

/*
 * SCOPE may be NULL, for code that belongs to no task: that has the worker's own buffers and handlers, and keeps the
 * latest task's settings. Runs no PHP code, and an exception may be pending.
 */
void vt_task_scope_enter(vt_task_scope *scope);

/* May run destructors. */
void vt_task_scope_free(vt_task_scope *scope);

/* For a caller: writes the CONTEXT from vt_context_capture(), and what may differ from one call to the next. */
void vt_task_scope_encode(vt_encoder *encoder, const vt_blob *context);

/*
 * The other three are for the scope in force. This one reads what vt_task_scope_encode() wrote and applies the
 * settings. False with an exception.
 */
bool vt_task_scope_decode(vt_decoder *decoder, int *error_level, int *handler_mask);

/* Shows the task its caller's globals. Takes over SENT, which has the values that came along and may be NULL. */
void vt_task_scope_show_globals(zend_array *sent);

/* After the task's closure: flushes its output buffers, and throws if it misused a global. May run PHP code. */
void vt_task_scope_finish(void);

void vt_task_scopes_wrap_builtins(void);
void vt_task_scopes_deactivate(void);

#endif
