#include "ext/yield/iteration.h"

#include "ext/yield/waiting.h"

#include <pthread.h>

#define MAX_CLASSES 2

typedef struct {
    zend_object_iterator_funcs functions; /* First, so that an iterator leads here. */
    const zend_object_iterator_funcs *originals;
    zend_object_iterator *(*get_iterator)(zend_class_entry *class, zval *object, int by_reference);
    const zend_class_entry *class;
    const vt_call_kind *kind;
    unsigned flags;
} iterated_class;

static iterated_class classes[MAX_CLASSES];
static size_t class_count;
static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static void step(zend_object_iterator *iterator, void (*original)(zend_object_iterator *))
{
    const iterated_class *self = (const iterated_class *)iterator->funcs;
    if (!vt_guards_are_active) {
        original(iterator);
        return;
    }
    vt_blocking_call *call = vt_blocking_call_begin(self->kind, self->flags, &iterator->data);
    if (call) {
        original(iterator);
        vt_blocking_call_end(call, NULL);
    }
}

static void move_forward(zend_object_iterator *iterator)
{
    step(iterator, ((const iterated_class *)iterator->funcs)->originals->move_forward);
}

static void rewind_iterator(zend_object_iterator *iterator)
{
    step(iterator, ((const iterated_class *)iterator->funcs)->originals->rewind);
}

/* An extension's iterator functions are private, and can be found only through its first iterator. */
static void learn_functions(iterated_class *self, const zend_object_iterator_funcs *originals)
{
    pthread_mutex_lock(&lock);
    if (!self->originals) {
        self->functions = *originals;
        self->functions.move_forward = move_forward;
        self->functions.rewind = originals->rewind ? rewind_iterator : NULL;
        __atomic_store_n(&self->originals, originals, __ATOMIC_RELEASE);
    }
    pthread_mutex_unlock(&lock);
}

static zend_object_iterator *get_iterator(zend_class_entry *class, zval *object, int by_reference)
{
    iterated_class *self = classes;
    while (!instanceof_function(Z_OBJCE_P(object), self->class)) {
        self++;
    }
    /* PDO fetches the first row here. */
    vt_blocking_call *call = vt_guards_are_active ? vt_blocking_call_begin(self->kind, self->flags, object) : NULL;
    if (vt_guards_are_active && !call) {
        return NULL;
    }
    zend_object_iterator *iterator = self->get_iterator(class, object, by_reference);
    if (iterator) {
        if (!__atomic_load_n(&self->originals, __ATOMIC_ACQUIRE)) {
            learn_functions(self, iterator->funcs);
        }
        iterator->funcs = &self->functions;
    }
    if (call && !vt_blocking_call_end(call, NULL) && iterator) {
        zend_iterator_dtor(iterator);
        return NULL;
    }
    return iterator;
}

void vt_guard_iteration(zend_class_entry *class, const vt_call_kind *kind, unsigned flags)
{
    if (class && class->get_iterator) {
        ZEND_ASSERT(class_count < MAX_CLASSES && "the clients are a fixed set");
        classes[class_count++] =
            (iterated_class){.get_iterator = class->get_iterator, .class = class, .kind = kind, .flags = flags};
        class->get_iterator = get_iterator;
    }
}
