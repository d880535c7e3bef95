/* Watching a raw descriptor or a deadline for C code. On our driver this spends no Revolt id, and PHP code cannot see
 * it; another driver is given an ordinary watcher. */
#ifndef VOLTAIC_REVOLT_RAW_WATCH_H
#define VOLTAIC_REVOLT_RAW_WATCH_H

#include "ext/revolt/loop.h"

/* All zeros watches nothing. It must not move while it is started. */
typedef struct vt_raw_watch {
    vt_watch watch; /* Its driver is owned either way: report that in get_gc. */
    vt_list node;   /* Among our driver's. */
    const vt_job_type *type;
    zend_object *subject; /* Owned on the driver's behalf, or NULL. */
    bool is_timer, referenced;
    union {
        vt_io io;
        vt_timer timer;
        zval stream; /* Owned; what another driver is given in place of the descriptor. */
    };
} vt_raw_watch;

/* Both start a referenced watch that queues a job of TYPE on SUBJECT, or throw and return false. Every watch that was
 * started needs vt_raw_watch_stop(). */

/* In each tick in which FD is ready or has an error. Stop it before closing FD. */
bool vt_raw_watch_descriptor(vt_raw_watch *watch, int fd, vt_direction direction, const vt_job_type *type,
                             zend_object *subject);

/* Once, at a time by vt_now(). */
bool vt_raw_watch_deadline(vt_raw_watch *watch, uint64_t deadline, const vt_job_type *type, zend_object *subject);

void vt_raw_watch_set_referenced(vt_raw_watch *watch, bool referenced);

/* False for a watch that is not started, or whose driver has been replaced. */
bool vt_raw_watch_is_current(const vt_raw_watch *watch);

/* As vt_watch_cancel() and vt_watch_abandon(). A job that is already queued still runs. */
void vt_raw_watch_stop(vt_raw_watch *watch);
void vt_raw_watch_abandon(vt_raw_watch *watch);

/* For the driver. */
void vt_raw_io_fire(vt_io *io);
void vt_raw_timer_fire(vt_timer *timer);
void vt_raw_watches_free(vt_driver *driver);

#endif
