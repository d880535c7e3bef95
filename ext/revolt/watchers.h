/* The callbacks that have an identifier: defers, timers, stream watchers and signal watchers. */
#ifndef VOLTAIC_REVOLT_WATCHERS_H
#define VOLTAIC_REVOLT_WATCHERS_H

#include "ext/revolt/driver.h"

/* In the order of CallbackType's cases. */
typedef enum {
    VT_DEFER,
    VT_DELAY,
    VT_REPEAT,
    VT_READABLE,
    VT_WRITABLE,
    VT_SIGNAL,
} vt_watcher_kind;

typedef struct vt_watcher {
    vt_id_entry entry;
    vt_list node;            /* In the driver's lists until it is active, then in its stream's or the signal list. */
    zend_string *id;         /* Owned; NULL until someone asks. */
    zend_object *subject;    /* Owned. */
    const vt_job_type *type; /* NULL if the subject is a user's closure. */
    vt_watcher_kind kind : 8;
    bool enabled, referenced;
    bool active;        /* A tick has seen it since it was enabled. */
    bool scheduled;     /* Its timer is in the queue. */
    bool cancelled;     /* Only the list of due watchers still knows it. */
    uint16_t times_due; /* A signal may have come several times. */
    union {
        struct {
            vt_timer timer;
            uint64_t interval;
        };
        struct {
            zend_resource *resource; /* Owned. */
            struct vt_watched_stream *stream;
        };
        int signal;
    };
} vt_watcher;

/* Each takes its own reference to CLOSURE or SUBJECT. Those that check their input return NULL after an exception. */
vt_watcher *vt_watcher_defer(vt_driver *driver, zend_object *closure);
vt_watcher *vt_watcher_timer(vt_driver *driver, vt_watcher_kind kind, double seconds, const vt_job_type *type,
                             zend_object *subject);
vt_watcher *vt_watcher_stream(vt_driver *driver, vt_watcher_kind kind, zval *stream, const vt_job_type *type,
                              zend_object *subject);
vt_watcher *vt_watcher_signal(vt_driver *driver, zend_long signal, const vt_job_type *type, zend_object *subject);

static zend_always_inline vt_watcher *vt_watcher_find(const vt_driver *driver, uint64_t number)
{
    return (vt_watcher *)vt_ids_find(&driver->watchers, number);
}

static inline bool vt_watcher_is_stream(const vt_watcher *watcher)
{
    return watcher->kind == VT_READABLE || watcher->kind == VT_WRITABLE;
}

/* Borrowed. */
static zend_always_inline zend_string *vt_watcher_id(vt_watcher *watcher)
{
    if (!watcher->id) {
        watcher->id = vt_id_format(watcher->entry.number);
    }
    return watcher->id;
}

void vt_watcher_enable(vt_driver *driver, vt_watcher *watcher);
void vt_watcher_disable(vt_driver *driver, vt_watcher *watcher);
void vt_watcher_set_referenced(vt_driver *driver, vt_watcher *watcher, bool referenced);

/* May run PHP code, as its last step. */
void vt_watcher_cancel(vt_driver *driver, vt_watcher *watcher);

/* The first step of a tick. */
void vt_watchers_activate(vt_driver *driver);

void vt_watcher_mark_due(vt_driver *driver, vt_watcher *watcher);

/* The next due watcher that has not been disabled since, or NULL. May run destructors, and leave an exception. */
vt_watcher *vt_watchers_take_due(vt_driver *driver);

/* Fills the empty JOB with the watcher's callback and runs it. The caller releases the job. */
void vt_watcher_fire(vt_driver *driver, vt_watcher *watcher, vt_job *job);

/* The name of its CallbackType case. */
const char *vt_watcher_kind_name(vt_watcher_kind kind);

void vt_watchers_free(vt_driver *driver);

/* streams.c */
/* NULL if RESOURCE is closed, or is not a stream. */
php_stream *vt_open_stream(const zend_resource *resource);
struct vt_watched_stream *vt_stream_attach(vt_driver *driver, zend_resource *resource);
void vt_stream_detach(struct vt_watched_stream *stream);
void vt_stream_activate(vt_watcher *watcher);
void vt_stream_deactivate(vt_watcher *watcher);
/* Tells the reactor of changes. Returns true if some stream is ready already. May leave an exception. */
bool vt_streams_prepare(vt_driver *driver);
/* Marks due the watchers of those streams and of the reactor's list READY. */
void vt_streams_collect(vt_driver *driver, vt_io *ready);
void vt_streams_free(vt_driver *driver);

/* signals.c */
/* Returns false after an exception. */
bool vt_signal_prepare(vt_driver *driver, zend_long signal);
/* An eventfd, writing to which ends the driver's sleep from now on, or -1 with errno set. */
int vt_signals_wake_fd(vt_driver *driver);
/* False for the one tick in which it arranges for signals to end a sleep, since one may have come meanwhile. May leave
 * an exception. */
bool vt_signals_allow_sleep(vt_driver *driver);
void vt_signal_activate(vt_driver *driver, vt_watcher *watcher);
void vt_signal_deactivate(vt_driver *driver, vt_watcher *watcher);
/* Runs pcntl's handlers, and marks due the watchers of signals that have arrived. May leave an exception. */
void vt_signals_collect(vt_driver *driver);
/* Whether a signal that is not ours may need PHP code to run, and so must end a sleep. */
bool vt_signals_interrupt(void);
void vt_signals_free(vt_driver *driver);

#endif
