#include "ext/offload/worker_memory.h"

void vt_worker_memory_init(vt_worker_memory *memory)
{
    size_t held = zend_memory_usage(true);
    *memory = (vt_worker_memory){.at_start = held, .last = held};
}

/* The next task gets room for the largest so far, and at least half of what a new worker would offer. */
static bool is_short(const vt_worker_memory *memory, size_t limit)
{
    size_t held = zend_memory_usage(true);
    size_t room = MAX(memory->largest_need, (limit - memory->at_start) / 2);
    return held > memory->at_start + ZEND_MM_CHUNK_SIZE && held + room > limit;
}

bool vt_worker_memory_is_short(vt_worker_memory *memory)
{
    size_t peak = zend_memory_peak_usage(true), limit = (size_t)PG(memory_limit);
    memory->largest_need = MAX(memory->largest_need, peak - MIN(peak, memory->last));
    bool answer = PG(memory_limit) > 0 && limit > memory->at_start && is_short(memory, limit);
    if (answer && !memory->was_short) {
        gc_collect_cycles();
        zend_mm_gc(zend_mm_get_heap());
        answer = is_short(memory, limit);
    }
    memory->was_short |= answer;
    memory->last = zend_memory_usage(true);
    zend_memory_reset_peak_usage();
    return answer;
}
