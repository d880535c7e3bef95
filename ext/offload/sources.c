#include "ext/offload/sources.h"

#include "ext/offload/clock.h"

#include <sys/stat.h>

void vt_sources_init(vt_sources *sources)
{
    *sources = (vt_sources){.since = vt_clock(CLOCK_REALTIME_COARSE)};
}

bool vt_sources_changed(vt_sources *sources)
{
    int64_t start = vt_clock(CLOCK_MONOTONIC);
    if (start < sources->next_check) {
        return false;
    }
    zend_string *path;
    ZEND_HASH_FOREACH_STR_KEY(&EG(included_files), path)
        struct stat status;
        if (ZSTR_VAL(path)[0] == '/' &&
            (stat(ZSTR_VAL(path), &status) != 0 || vt_nanoseconds(status.st_ctim) >= sources->since)) {
            return true;
        }
    ZEND_HASH_FOREACH_END();
    sources->next_check = start + 100 * (vt_clock(CLOCK_MONOTONIC) - start);
    return false;
}
