#include "ext/revolt/microtasks.h"

#define MIN_CAPACITY 128

void vt_microtasks_make_room(vt_microtasks *queue, size_t minimum)
{
    size_t count = vt_microtasks_count(queue);
    size_t capacity = MAX(minimum, MIN_CAPACITY);
    while (capacity < count + count / 2 + 2) {
        capacity *= 2;
    }
    vt_job *old = queue->array;
    vt_job *array = capacity == vt_microtasks_capacity(queue) ? old : safe_emalloc(capacity, sizeof(vt_job), 0);
    if (count) {
        memmove(array + 1, queue->first, count * sizeof(vt_job));
    }
    if (old && old != array) {
        efree(old);
    }
    *queue = (vt_microtasks){.first = array + 1, .end = array + 1 + count, .limit = array + capacity, .array = array};
}

void vt_microtasks_free(vt_microtasks *queue)
{
    while (vt_microtasks_count(queue)) {
        vt_job job = *vt_microtasks_take(queue);
        vt_job_release(&job);
    }
    if (queue->array) {
        efree(queue->array);
    }
    *queue = (vt_microtasks){0};
}
