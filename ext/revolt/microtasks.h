/* A first-in, first-out ring of jobs. */
#ifndef VOLTAIC_REVOLT_MICROTASKS_H
#define VOLTAIC_REVOLT_MICROTASKS_H

#include "ext/revolt/job.h"

/* All zeros is an empty ring. The two counters run freely; the capacity is a power of two. */
typedef struct vt_microtasks {
    vt_job *jobs;
    uint32_t taken, added, capacity;
} vt_microtasks;

void vt_microtasks_resize(vt_microtasks *ring, uint32_t capacity);
void vt_microtasks_free(vt_microtasks *ring);

static zend_always_inline uint32_t vt_microtasks_count(const vt_microtasks *ring)
{
    return ring->added - ring->taken;
}

static zend_always_inline vt_job *vt_microtasks_at(const vt_microtasks *ring, uint32_t position)
{
    return &ring->jobs[(ring->taken + position) & (ring->capacity - 1)];
}

/* Takes over SUBJECT and VALUE, which may be NULL. */
static zend_always_inline void vt_microtasks_add(vt_microtasks *ring, const vt_job_type *type, zend_object *subject,
                                                 zval *value)
{
    if (UNEXPECTED(vt_microtasks_count(ring) == ring->capacity)) {
        vt_microtasks_resize(ring, MAX(64, 2 * ring->capacity));
    }
    vt_job *job = &ring->jobs[ring->added++ & (ring->capacity - 1)];
    job->type = type;
    job->subject = subject;
    if (value) {
        ZVAL_COPY_VALUE(&job->value, value);
        Z_EXTRA(job->value) = Z_EXTRA_P(value);
    } else {
        ZVAL_UNDEF(&job->value);
        Z_EXTRA(job->value) = 0;
    }
}

/* Takes over the job's references. */
static zend_always_inline void vt_microtasks_add_first(vt_microtasks *ring, const vt_job *job)
{
    vt_microtasks_add(ring, NULL, NULL, NULL); /* Makes room. */
    ring->added--;
    ring->taken--;
    *vt_microtasks_at(ring, 0) = *job;
}

/* The oldest job, whose references are now the caller's. The pointer is good until the next addition. */
static zend_always_inline vt_job *vt_microtasks_take(vt_microtasks *ring)
{
    return &ring->jobs[ring->taken++ & (ring->capacity - 1)];
}

#endif
