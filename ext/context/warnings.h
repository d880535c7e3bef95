/* A task's warnings, notices and deprecations, on their way to the caller's error handler. */
#ifndef VOLTAIC_CONTEXT_WARNINGS_H
#define VOLTAIC_CONTEXT_WARNINGS_H

#include "ext/ipc/value.h"

typedef struct vt_warnings {
    int mask;         /* The kinds that the caller's handler takes. */
    zend_array *list; /* Owned, or NULL. */
} vt_warnings;

/* Where the running task's warnings go, or NULL outside a task. */
extern TSRM_TLS vt_warnings *vt_warnings_current;

void vt_warnings_startup(void);

/* As a task starts: makes the collector its error handler, if it has anything to do. */
void vt_warnings_collect(int mask);

/* Empties the list into a blob. NULL if there are none, or no memory for them: they are then shown here. */
vt_blob *vt_warnings_pack(vt_warnings *warnings);

/* Empties the list by showing or logging it here, for a task whose caller is no longer listening. */
void vt_warnings_show(vt_warnings *warnings);

/* In the caller: raises each in turn. False if the error handler threw. */
bool vt_warnings_raise(const vt_blob *blob);

/* In the caller, for a result that is dropped: logs them. It runs no PHP code, and an exception may be pending. */
void vt_warnings_log(const vt_blob *blob);

#endif
