/* A task's exception on its way back: its class, its message, and then the details of it and its predecessors. */
#ifndef VOLTAIC_OFFLOAD_FAILURE_H
#define VOLTAIC_OFFLOAD_FAILURE_H

#include "ext/ipc/value.h"

/* One reference, or NULL if the arena is full. This one has no details, and needs no PHP. */
vt_blob *vt_failure_create(const char *class_name, const char *message);

/* Copies every property that can cross, which may run PHP code. Only exit and a cancellation are left pending. */
vt_blob *vt_failure_capture(zend_object *exception);

/*
 * A new exception of the original class, made without its constructor, or an AsyncException if the class cannot be
 * loaded. If a property would stay uninitialised, it is of the nearest ancestor without that property. With WRAPPED,
 * an AsyncException that names it and has it as its previous. FAILURE may be NULL. It may autoload; NULL if that
 * throws.
 */
zend_object *vt_failure_restore(const vt_blob *failure, bool wrapped);

#endif
