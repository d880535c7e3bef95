/* The state behind our cancellations.
 *
 * Amp's public objects are handles to a source, and close it when they are destroyed. What can cancel a source (a
 * timer, a signal watcher, another cancellation) keeps the source and its subscribers alive, but never the handle. */
#ifndef VOLTAIC_WAIT_CANCELLATION_SOURCE_H
#define VOLTAIC_WAIT_CANCELLATION_SOURCE_H

#include "ext/engine/ids.h"
#include "ext/wait/cancellation.h"

typedef enum {
    VT_SOURCE_DEFERRED,
    VT_SOURCE_TIMEOUT,
    VT_SOURCE_SIGNAL,
    VT_SOURCE_COMPOSITE,
} vt_source_kind;

typedef union vt_trigger {
    vt_watch watch;               /* A timeout's or a signal's. */
    vt_subscription subscription; /* A composite's. */
} vt_trigger;

typedef struct vt_source {
    zend_object std;
    vt_list subscribers;
    vt_id_table ids;        /* The subscribers that are users' closures. */
    zend_object *exception; /* Made when it is first needed. */
    zend_object *previous;
    zend_string *message; /* For a timeout's or a signal's exception. */
    zval trace;           /* Where that was made, if assertions are on. */
    vt_source_kind kind : 8;
    bool requested;
    uint32_t trigger_count; /* Those that have been set up. */
    vt_trigger triggers[];
} vt_source;

typedef struct vt_source_handle {
    zend_object std;
    vt_source *source; /* Owned; NULL until the constructor has run. */
} vt_source_handle;

extern zend_object_handlers vt_source_handle_handlers;
extern zend_class_entry *vt_null_cancellation_class;

vt_source *vt_source_new(vt_source_kind kind, uint32_t max_triggers);

/* PREVIOUS is borrowed and may be NULL. */
void vt_source_cancel(vt_source *source, zend_object *previous);

/* Cancels its watchers, or ends its subscriptions. The caller keeps the source alive. */
void vt_source_disconnect(vt_source *source);

#endif
