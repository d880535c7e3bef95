/* Busy-waiting for another participant, for as long as that is cheaper than sleeping. */
#ifndef VOLTAIC_IPC_SPIN_H
#define VOLTAIC_IPC_SPIN_H

#include <stdbool.h>

/*
 * Asks READY for some tens of microseconds, and returns its last answer. After a spin in vain, as when the other
 * side is slow or needs this very core, it declines a growing number of calls. With one core it declines them all.
 */
bool vt_spin_until(bool (*ready)(const void *subject), const void *subject);

/* The cores that this process may use, by its affinity and its control group's quota. At least 1. */
unsigned vt_usable_cores(void);

#endif
