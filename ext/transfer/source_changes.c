#include "ext/transfer/source_changes.h"

#include "loop/clock.h"

#include <sys/stat.h>

void vt_sources_init(vt_sources *sources)
{
    sources->next_check = 0;
    clock_gettime(CLOCK_REALTIME_COARSE, &sources->since);
}

static bool is_before(struct timespec time, struct timespec other)
{
    return time.tv_sec < other.tv_sec || (time.tv_sec == other.tv_sec && time.tv_nsec < other.tv_nsec);
}

bool vt_sources_changed(vt_sources *sources)
{
    uint64_t start = vt_now();
    if (start < sources->next_check) {
        return false;
    }
    zend_string *path;
    ZEND_HASH_FOREACH_STR_KEY(&EG(included_files), path)
        struct stat status;
        if (ZSTR_VAL(path)[0] == '/' &&
            (stat(ZSTR_VAL(path), &status) != 0 || !is_before(status.st_ctim, sources->since))) {
            return true;
        }
    ZEND_HASH_FOREACH_END();
    sources->next_check = start + 100 * (vt_now() - start);
    return false;
}
