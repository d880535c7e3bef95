/* A first-in, first-out queue of jobs. */
#ifndef VOLTAIC_REVOLT_MICROTASKS_H
#define VOLTAIC_REVOLT_MICROTASKS_H

#include "ext/revolt/job.h"

/* The jobs lie from `first` up to `end`, in an array that ends at `limit`. All zeros is an empty queue. */
typedef struct vt_microtasks {
    vt_job *first, *end, *limit, *array;
} vt_microtasks;

/* Moves the jobs to the start of an array of at least MINIMUM slots, which has free ones on both sides of them. */
void vt_microtasks_make_room(vt_microtasks *queue, size_t minimum);
void vt_microtasks_free(vt_microtasks *queue);

static zend_always_inline size_t vt_microtasks_count(const vt_microtasks *queue)
{
    return (size_t)(queue->end - queue->first);
}

static zend_always_inline size_t vt_microtasks_capacity(const vt_microtasks *queue)
{
    return (size_t)(queue->limit - queue->array);
}

/* Takes over SUBJECT and VALUE, which may be NULL. */
static zend_always_inline void vt_microtasks_add(vt_microtasks *queue, const vt_job_type *type, zend_object *subject,
                                                 const zval *value)
{
    if (UNEXPECTED(queue->end == queue->limit)) {
        vt_microtasks_make_room(queue, vt_microtasks_capacity(queue));
    }
    vt_job *job = queue->end++;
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
static zend_always_inline void vt_microtasks_add_first(vt_microtasks *queue, const vt_job *job)
{
    if (queue->first == queue->array) {
        vt_microtasks_make_room(queue, vt_microtasks_capacity(queue));
    }
    *--queue->first = *job;
}

/* The oldest job, whose references are now the caller's. The pointer is good until the next addition. */
static zend_always_inline vt_job *vt_microtasks_take(vt_microtasks *queue)
{
    ZEND_ASSERT(vt_microtasks_count(queue) && "The queue is not empty");
    return queue->first++;
}

#endif
