/* A value that one coroutine computes while the others wait: Once, and each name in the Registry. */
#ifndef VOLTAIC_SHARED_ONCE_H
#define VOLTAIC_SHARED_ONCE_H

#include "ext/shared/cell.h"
#include "ext/shared/owner.h"

typedef enum vt_once_status {
    VT_ONCE_UNINITIALIZED,
    VT_ONCE_PENDING,
    VT_ONCE_READY,
    VT_ONCE_POISONED,
} vt_once_status;

/* Zeroes after its object header make an uninitialised one. */
typedef struct vt_once {
    vt_lockable lockable; /* It has an owner while it is pending. */
    uint64_t status;
    vt_cell value; /* Once poisoned: the message and code of the PoisonedException. */
    bool poisons;
    vt_wait_queue queue;
} vt_once;

/*
 * Waits for the once to be settled, or for the caller's turn to settle it, and returns the status that it found:
 * UNINITIALIZED, when the caller must call vt_once_settle(); READY or POISONED, with a cell for the caller to consume;
 * PENDING, after the deadline or with an exception. The caller has a hold.
 */
vt_once_status vt_once_claim(vt_once *once, const vt_wait_options *options, vt_cell *value);

/* Gives the caller a cell to consume if the once has its value. It needs no hold. */
bool vt_once_share_if_ready(vt_once *once, vt_cell *value);

/* Takes over the cell. Back to UNINITIALIZED, it lets the next in line try. */
void vt_once_settle(vt_once *once, vt_once_status status, vt_cell value);

#endif
