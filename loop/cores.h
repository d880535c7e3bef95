#ifndef VOLTAIC_LOOP_CORES_H
#define VOLTAIC_LOOP_CORES_H

/* The cores that this process may use, by its affinity and its control group's quota. At least 1. */
unsigned vt_usable_cores(void);

#endif
