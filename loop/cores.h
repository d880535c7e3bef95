#ifndef VOLTAIC_LOOP_CORES_H
#define VOLTAIC_LOOP_CORES_H

/* The cores that this process may use, by its affinity and its control groups' quotas. At least 1. */
unsigned vt_usable_cores(void);

/* The tightest quota in cores, rounded up, or UINT_MAX. ROOT goes before each path that it reads, and may be empty. */
unsigned vt_cpu_quota(const char *root);

#endif
