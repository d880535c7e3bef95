#ifndef VOLTAIC_REVOLT_SUSPENSION_H
#define VOLTAIC_REVOLT_SUSPENSION_H

#include "ext/revolt/driver.h"
#include "ext/revolt/fiber_state.h"

typedef struct vt_suspension {
    zend_object std;
    vt_driver *driver;     /* Owned. */
    vt_fiber_state *state; /* Its fiber's; NULL for {main}, and once that fiber is gone. */
    vt_list fiber_node, driver_node;
    zend_object *parked_fiber; /* Owned while it is pending. */
    zend_object *error;        /* Why the last suspend() failed, which resume() repeats. */
    uint64_t since; /* When it last suspended. 0, and last in the driver's list, until a tick reads the clock. */
    bool pending;
    bool is_main;
    bool is_dead; /* {main}'s, after a deadlock or an uncaught exception. */
    /* Its runner, or for {main} its driver, owns a reference, which saves making one for each wait. PHP code never sees
     * a pinned suspension, so the cache still looks weak. */
    bool pinned;
} vt_suspension;

extern zend_class_entry *vt_suspension_class;

/* The running fiber's, owned by the caller. */
vt_suspension *vt_suspension_get(vt_driver *driver, bool for_user);

/* The one on which FIBER, or {main} for NULL, is waiting, or NULL. */
vt_suspension *vt_suspension_pending_in(zend_fiber *fiber);

/* After vt_prepare_to_park(). */
void vt_suspension_suspend(vt_suspension *suspension, zval *result);

/* Borrows VALUE. */
void vt_suspension_resume(vt_suspension *suspension, zval *value, bool is_exception);

/* SUSPENSION may be NULL. */
void vt_suspension_unpin(vt_suspension *suspension);

/* Unlinks it from its fiber, as if that had ended. */
void vt_suspension_detach(vt_suspension *suspension);

/* After {main}'s wait has failed: its Suspension can never be used again, and a pending resumption is dropped. */
void vt_suspension_kill_main(vt_driver *driver);

/* For a driver that is being freed before its suspensions are. */
void vt_suspensions_orphan(vt_driver *driver);

#endif
