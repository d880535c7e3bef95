#include "ext/revolt/microtasks.h"

void vt_microtasks_resize(vt_microtasks *ring, uint32_t capacity)
{
    vt_job *jobs = safe_emalloc(capacity, sizeof(vt_job), 0);
    uint32_t count = vt_microtasks_count(ring);
    for (uint32_t i = 0; i < count; i++) {
        jobs[i] = *vt_microtasks_at(ring, i);
    }
    if (ring->jobs) {
        efree(ring->jobs);
    }
    *ring = (vt_microtasks){.jobs = jobs, .added = count, .capacity = capacity};
}

void vt_microtasks_free(vt_microtasks *ring)
{
    while (vt_microtasks_count(ring)) {
        vt_job job = *vt_microtasks_take(ring);
        vt_job_release(&job);
    }
    if (ring->jobs) {
        efree(ring->jobs);
    }
    *ring = (vt_microtasks){0};
}
