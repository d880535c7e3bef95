/* What a task carries: a closure and its arguments on the way out, a result or a failure on the way back. */
#ifndef VOLTAIC_OFFLOAD_TASK_H
#define VOLTAIC_OFFLOAD_TASK_H

#include "ext/offload/task_queue.h"
#include "ext/transfer/linker.h"

typedef struct vt_task_arguments {
    zval *positional;
    uint32_t count;
    HashTable *named; /* May be NULL. */
} vt_task_arguments;

/* Returns one reference to the input, and lends CODE. NULL with an AsyncException. */
vt_blob *vt_task_encode(zend_object *closure, const vt_task_arguments *arguments, vt_blob **code);

vt_link_result vt_task_link(const vt_task *task, vt_template *template);

/* Leaves an exception or sets RESULT. */
void vt_task_call(const vt_task *task, const vt_template *template, zval *result);

/* Finishes the task with RESULT, which it takes over, or with the pending exception or exit(), which it catches. */
void vt_task_conclude(vt_task_queue *pool, vt_task *task, zval *result);

#endif
