/* What Future::iterate() returns. It behaves as the original's Generator does. */
#include "ext/amp/amp.h"
#include "ext/amp/completions.h"
#include "ext/engine/parameters.h"

#include "ext/amp/iterator_arginfo.h"

typedef struct {
    zend_object std;
    vt_completions *completions;
    bool is_advancing, is_past_first;
} future_iterator;

static zend_class_entry *iterator_class;
static zend_object_handlers handlers;

static zend_object *create(zend_class_entry *class)
{
    future_iterator *self = vt_object_new(sizeof(future_iterator), class, &handlers);
    self->completions = NULL;
    self->is_advancing = self->is_past_first = false;
    return &self->std;
}

zend_object *vt_iterator_new(vt_completions *completions)
{
    future_iterator *self = (future_iterator *)create(iterator_class);
    self->completions = completions;
    return &self->std;
}

static void destroy(zend_object *object)
{
    future_iterator *self = (future_iterator *)object;
    /* An iterator that is waiting for its next future is closed as its fiber unwinds. */
    if (self->completions && !self->is_advancing) {
        vt_completions_close(self->completions);
    }
}

static void free_iterator(zend_object *object)
{
    vt_object_free(object);
    vt_clear_object((zend_object **)&((future_iterator *)object)->completions);
}

static HashTable *get_gc(zend_object *object, zval **table, int *count)
{
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    vt_report_object(buffer, (zend_object *)((future_iterator *)object)->completions);
    return vt_report_done(buffer, table, count);
}

static void advance(future_iterator *self)
{
    if (self->is_advancing) {
        zend_throw_error(NULL, "Cannot resume an already running generator");
        return;
    }
    self->is_advancing = true;
    if (!self->completions->closed && !vt_completions_next(self->completions, NULL)) {
        vt_completions_close(self->completions);
    }
    self->is_advancing = false;
}

static vt_completions *started(future_iterator *self)
{
    if (!self->completions->started) {
        advance(self);
    }
    return self->completions;
}

static void rewind_to_first(future_iterator *self)
{
    if (self->is_past_first) {
        zend_throw_exception(NULL, "Cannot rewind a generator that was already run", 0);
    } else {
        started(self);
    }
}

static void move_on(future_iterator *self)
{
    started(self);
    if (!EG(exception)) {
        self->is_past_first = true;
        advance(self);
    }
}

static void copy_or_null(zval *target, zval *value)
{
    ZVAL_COPY(target, Z_ISUNDEF_P(value) ? &EG(uninitialized_zval) : value);
}

ZEND_METHOD(Voltaic_Internal_FutureIterator, rewind)
{
    VT_NO_PARAMETERS();
    rewind_to_first(VT_THIS);
}

ZEND_METHOD(Voltaic_Internal_FutureIterator, valid)
{
    VT_NO_PARAMETERS();
    RETURN_BOOL(!started(VT_THIS)->closed);
}

ZEND_METHOD(Voltaic_Internal_FutureIterator, current)
{
    VT_NO_PARAMETERS();
    copy_or_null(return_value, &started(VT_THIS)->current);
}

ZEND_METHOD(Voltaic_Internal_FutureIterator, key)
{
    VT_NO_PARAMETERS();
    copy_or_null(return_value, &started(VT_THIS)->key);
}

ZEND_METHOD(Voltaic_Internal_FutureIterator, next)
{
    VT_NO_PARAMETERS();
    move_on(VT_THIS);
}

/* The same for foreach, without the method calls. */

static future_iterator *subject_of(zend_object_iterator *cursor)
{
    return (future_iterator *)Z_OBJ(cursor->data);
}

static void cursor_destroy(zend_object_iterator *cursor)
{
    vt_clear_value(&cursor->data);
}

static vt_iterator_validity cursor_valid(zend_object_iterator *cursor)
{
    return started(subject_of(cursor))->closed ? FAILURE : SUCCESS;
}

static zval *cursor_current(zend_object_iterator *cursor)
{
    zval *current = &started(subject_of(cursor))->current;
    return Z_ISUNDEF_P(current) ? &EG(uninitialized_zval) : current;
}

static void cursor_key(zend_object_iterator *cursor, zval *key)
{
    copy_or_null(key, &started(subject_of(cursor))->key);
}

static void cursor_next(zend_object_iterator *cursor)
{
    move_on(subject_of(cursor));
}

static void cursor_rewind(zend_object_iterator *cursor)
{
    rewind_to_first(subject_of(cursor));
}

static HashTable *cursor_get_gc(zend_object_iterator *cursor, zval **table, int *count)
{
    *table = &cursor->data;
    *count = 1;
    return NULL;
}

static zend_object_iterator *get_cursor(ZEND_ATTRIBUTE_UNUSED zend_class_entry *class, zval *object, int by_reference)
{
    static const zend_object_iterator_funcs functions = {
        .dtor = cursor_destroy,
        .valid = cursor_valid,
        .get_current_data = cursor_current,
        .get_current_key = cursor_key,
        .move_forward = cursor_next,
        .rewind = cursor_rewind,
        .get_gc = cursor_get_gc,
    };
    if (by_reference || ((future_iterator *)Z_OBJ_P(object))->completions->closed) {
        zend_throw_exception(NULL,
                             by_reference ? "Cannot iterate over futures by reference"
                                          : "Cannot traverse an already closed generator",
                             0);
        return NULL;
    }
    zend_object_iterator *cursor = emalloc(sizeof(zend_object_iterator));
    zend_iterator_init(cursor);
    ZVAL_COPY(&cursor->data, object);
    cursor->funcs = &functions;
    return cursor;
}

void vt_iterator_startup(void)
{
    iterator_class = register_class_Voltaic_Internal_FutureIterator(zend_ce_iterator);
    iterator_class->get_iterator = get_cursor;
    vt_class_init(iterator_class, &handlers, create, free_iterator, get_gc);
    vt_forbid_construction(&handlers);
    handlers.dtor_obj = destroy;
}
