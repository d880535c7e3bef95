/* A unit of work for the loop: a C struct where the originals would allocate a closure. */
#ifndef VOLTAIC_REVOLT_JOB_H
#define VOLTAIC_REVOLT_JOB_H

#include "ext/engine/object.h"

typedef struct vt_job vt_job;

typedef struct vt_job_type {
    /* Runs as a coroutine, so it may wait. An exception that it leaves goes to the loop's error handler. It may take
     * the job's subject or value by leaving NULL or IS_UNDEF there; what stays is visible to the cycle collector. */
    void (*run)(vt_job *job);
    const char *name; /* Stands for the callback in error messages, unless the subject is a closure. */
    /* As a subscriber's type: the job's value points to the subscriber instead of holding the outcome. */
    bool takes_subscriber;
} vt_job_type;

struct vt_job {
    const vt_job_type *type;
    zend_object *subject; /* Owned, or NULL. */
    zval value;           /* Owned, or IS_UNDEF. Its Z_EXTRA means what the type says. */
};

/* Calls the subject, a closure, with the value: arguments from vt_arguments_pack(). */
extern const vt_job_type vt_call_job;

/* How an async worker, which lies above this layer, follows which task the running code belongs to: its owner. */
typedef struct vt_owner_hooks {
    void (*register_callback)(zend_object *closure); /* The running code has given the loop a user's callback. */
    void (*begin_job)(const vt_job *job);            /* JOB is NULL as the loop ticks. */
    void (*job_threw)(void);                         /* It may clear the exception before that is reported. */
    uint64_t (*current)(void);
    void (*restore)(uint64_t owner); /* A fiber continues, for which current() gave OWNER when it parked. */
} vt_owner_hooks;

/* NULL except in a worker. None of the hooks suspends or throws. */
extern TSRM_TLS const vt_owner_hooks *vt_job_owners;

static zend_always_inline void vt_job_register_callback(zend_object *closure)
{
    if (UNEXPECTED(vt_job_owners)) {
        vt_job_owners->register_callback(closure);
    }
}

static zend_always_inline void vt_job_begin(const vt_job *job)
{
    if (UNEXPECTED(vt_job_owners)) {
        vt_job_owners->begin_job(job);
    }
}

static inline void vt_job_report(vt_job *job, zend_get_gc_buffer *buffer)
{
    vt_report_object(buffer, job->subject);
    zend_get_gc_buffer_add_zval(buffer, &job->value);
}

/* Field by field, as it was written: a wider load would have to wait for those stores. */
static zend_always_inline void vt_job_move(vt_job *target, const volatile vt_job *source)
{
    target->type = source->type;
    target->subject = source->subject;
    target->value.value.lval = source->value.value.lval;
    Z_TYPE_INFO(target->value) = Z_TYPE_INFO(source->value);
    Z_EXTRA(target->value) = Z_EXTRA(source->value);
}

static zend_always_inline void vt_job_release(vt_job *job)
{
    vt_clear_object(&job->subject);
    vt_clear_value(&job->value);
}

#endif
