/* Busy-waiting for another participant, for as long as that is cheaper than sleeping. */
#ifndef VOLTAIC_IPC_SPIN_H
#define VOLTAIC_IPC_SPIN_H

#include "loop/clock.h"

#include <stdbool.h>

/* Longer than a sleeper takes to wake, or two sides that have both gone to sleep would never find each other again. */
#define VT_SPIN_NANOSECONDS 40000

/*
 * Asks READY for some tens of microseconds, and returns its last answer. After a spin in vain, as when the other
 * side is slow or needs this very core, it declines a growing number of calls. With one core it declines them all.
 */
bool vt_spin_until(bool (*ready)(const void *subject), const void *subject);

/* The same for a spin that is cut into slices: whether it may begin, one slice, and that all were in vain. */
bool vt_spin_allowed(void);
bool vt_spin_for(uint64_t nanoseconds, bool (*ready)(const void *subject), const void *subject);
void vt_spin_failed(void);

#endif
