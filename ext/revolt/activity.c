#include "ext/revolt/activity.h"

#include "ext/revolt/suspension.h"

TSRM_TLS vt_loop_activity vt_activity;
vt_inspector_hooks vt_inspector;

void vt_activity_mark(vt_driver *driver, uint64_t now)
{
    uint64_t lag = now - vt_activity.busy_since;
    vt_activity.busy_since = now;
    vt_activity.busy += lag;
    vt_activity.last_lag = lag;
    vt_activity.max_lag = MAX(vt_activity.max_lag, lag);
    size_t bucket = 0;
    for (uint64_t bound = VT_LEAST_LAG_BOUND; lag > bound && bucket < VT_LAG_BUCKETS - 1; bound *= 10) {
        bucket++;
    }
    vt_activity.lags[bucket]++;

    for (vt_list *node = driver->suspensions.prev; node != &driver->suspensions; node = node->prev) {
        vt_suspension *suspension = VT_CONTAINER(node, vt_suspension, driver_node);
        if (suspension->since) {
            break;
        }
        suspension->since = now;
    }
}
