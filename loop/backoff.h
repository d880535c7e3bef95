/* Spinning ever more rarely while it finds nothing. */
#ifndef VOLTAIC_LOOP_BACKOFF_H
#define VOLTAIC_LOOP_BACKOFF_H

#include <stdbool.h>

/* All zeros allows the next spin. */
typedef struct vt_backoff {
    unsigned penalty, to_skip;
} vt_backoff;

static inline bool vt_backoff_allows(vt_backoff *backoff)
{
    if (backoff->to_skip) {
        backoff->to_skip--;
        return false;
    }
    return true;
}

static inline void vt_backoff_succeeded(vt_backoff *backoff)
{
    backoff->penalty /= 2;
}

/* One failure costs nothing; each further one doubles the spins that are skipped, up to 255. */
static inline void vt_backoff_failed(vt_backoff *backoff)
{
    backoff->to_skip = backoff->penalty;
    backoff->penalty = (2 * backoff->penalty + 1) & 255;
}

#endif
