/* Voltaic\NativeDriver. All loop state is here, so that drivers are independent of each other. */
#ifndef VOLTAIC_REVOLT_DRIVER_H
#define VOLTAIC_REVOLT_DRIVER_H

#include "ext/engine/ids.h"
#include "ext/revolt/held_values.h"
#include "ext/revolt/microtasks.h"
#include "loop/list.h"
#include "loop/reactor.h"
#include "loop/signals.h"
#include "loop/timers.h"

/* Why {main} must continue as soon as the current callback ends. */
typedef enum {
    VT_NO_WAKEUP,
    VT_WAKEUP_RESUME,
    VT_WAKEUP_THROW,
    VT_WAKEUP_UNCAUGHT,
} vt_wakeup_kind;

typedef struct vt_driver {
    zend_object std;

    /* scheduler.c and main_wakeup.c */
    vt_microtasks microtasks;
    struct vt_runner *in_charge; /* Owned by vt_driver_run(), not by this object. */
    vt_list idle_runners;        /* Owned. */
    uint32_t idle_count;
    vt_held_values held;
    vt_wakeup_kind main_wakeup;
    zval wakeup_value;
    vt_job wakeup_cause; /* For an uncaught exception: that exception, and what the job that threw it held. */
    bool in_run;         /* {main} is inside vt_driver_run(). */
    bool running;        /* isRunning(): stays true while {main} runs between two of its waits. */
    bool stopped;
    zend_object *error_handler;

    /* watchers.c */
    vt_id_table watchers;
    size_t keeping_alive;       /* Watchers that are both enabled and referenced. */
    vt_list deferred, enabling; /* Watchers that the next tick activates. */
    struct vt_watcher **due;    /* Those that this tick runs. */
    uint32_t due_taken, due_count, due_capacity;

    /* streams.c */
    HashTable streams;       /* By resource handle. */
    vt_list changed_streams; /* The only ones that a tick looks at. */
    vt_list checking_streams;
    uint64_t stream_order;

    /* raw_watch.c */
    vt_list raw_watches;

    /* signals.c */
    vt_list signal_watchers;
    vt_mailbox *mailbox;

    /* suspension.c */
    vt_list suspensions;
    struct vt_suspension *main_suspension;

    uint64_t trim_deadline; /* When spare memory is given back, or 0. */
    vt_list node;           /* Among this thread's drivers. */
    vt_reactor reactor;
    vt_timers timers;
} vt_driver;

extern zend_class_entry *vt_driver_class, *vt_event_loop_class;
extern zend_object_handlers vt_driver_handlers;

zend_object *vt_driver_new(void);

/* This thread's, linked by their `node`. */
vt_list *vt_drivers(void);

/* The slow half of vt_current_driver(), which may have to make one. */
zend_object *vt_find_driver(void);

/* EventLoop::$driver, where the original keeps it too, once that has been used; until then an undefined zval. */
extern TSRM_TLS const zval *vt_driver_slot;

static zend_always_inline vt_driver *vt_as_native(zend_object *driver)
{
    return driver->handlers == &vt_driver_handlers ? (vt_driver *)driver : NULL;
}

/* The current driver if it exists and is ours. */
static zend_always_inline vt_driver *vt_peek_native_driver(void)
{
    return EXPECTED(Z_TYPE_P(vt_driver_slot) == IS_OBJECT) ? vt_as_native(Z_OBJ_P(vt_driver_slot)) : NULL;
}

/* Borrowed. NULL after an exception, and once the request can run no more code. */
static zend_always_inline zend_object *vt_current_driver(void)
{
    vt_driver *native = vt_peek_native_driver();
    return EXPECTED(native) ? &native->std : vt_find_driver();
}

/* DriverFactory::create(). Returns NULL after an exception. */
zend_object *vt_factory_create(void);

/* Set at startup, and asked before each sleep: whether DRIVER waits only for workers that will never wake it. The loop
 * then ends, as it does when nothing keeps it alive. It runs no PHP code. */
extern bool (*vt_driver_waits_in_vain)(vt_driver *driver);

/* Activates new watchers, waits if there is nothing to do, and marks watchers due. May leave an exception. */
void vt_tick(vt_driver *driver);

#endif
