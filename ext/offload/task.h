/* What a task carries: a closure and its arguments on the way out, a result or a failure on the way back. */
#ifndef VOLTAIC_OFFLOAD_TASK_H
#define VOLTAIC_OFFLOAD_TASK_H

#include "ext/offload/task_queue.h"
#include "ext/transfer/linker.h"

typedef struct vt_task_arguments {
    zval *positional;
    uint32_t count;
    HashTable *named; /* May be NULL. */
    bool copies_objects;
} vt_task_arguments;

/* Returns one reference to the input, which refers to the code and the context. NULL with an AsyncException. */
vt_blob *vt_task_encode(zend_object *closure, const vt_task_arguments *arguments);

/* For the caller, before it reads the outcome: raises the task's warnings. False if the error handler threw. */
bool vt_task_report_warnings(const vt_task *task);

/* The rest is for a worker, with the task's scope in force. */

typedef struct vt_linked_task {
    vt_template template;
    vt_decoder input; /* After the context. */
    int error_level, handler_mask;
} vt_linked_task;

/* Takes over the caller's context, and loads the code. It may run autoloaders. */
vt_link_result vt_task_link(const vt_task *task, vt_linked_task *linked);

/* Leaves an exception or sets RESULT. */
void vt_task_call(vt_linked_task *linked, zval *result);

/* Finishes the task with RESULT, which it takes over, or with the pending exception or exit(), which it catches. */
void vt_task_conclude(vt_task_queue *pool, vt_task *task, zval *result);

#endif
