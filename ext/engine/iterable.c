#include "ext/engine/iterable.h"

#include "ext/engine/object.h"

/* Returns NULL after an exception. */
static zend_object_iterator *start(zval *slot)
{
    zend_object *traversable = Z_OBJ_P(slot);
    zend_object_iterator *iterator = traversable->ce->get_iterator(traversable->ce, slot, false);
    if (!iterator) {
        return NULL;
    }
    ZVAL_OBJ(slot, &iterator->std);
    vt_release_object(traversable);
    iterator->index = 0;
    if (iterator->funcs->rewind && !EG(exception)) {
        iterator->funcs->rewind(iterator);
    }
    return iterator;
}

bool vt_traversable_step(zval *slot, zval *key, zval *value)
{
    zend_object_iterator *iterator = zend_iterator_unwrap(slot);
    if (iterator) {
        iterator->index++;
        iterator->funcs->move_forward(iterator);
    } else {
        iterator = start(slot);
    }
    bool valid = iterator && !EG(exception) && iterator->funcs->valid(iterator) == SUCCESS && !EG(exception);
    zval *current = valid ? iterator->funcs->get_current_data(iterator) : NULL;
    if (!current || EG(exception)) {
        return false;
    }
    ZVAL_COPY_DEREF(value, current);
    ZVAL_LONG(key, (zend_long)iterator->index);
    if (iterator->funcs->get_current_key) {
        iterator->funcs->get_current_key(iterator, key);
    }
    return !EG(exception);
}

void vt_cursor_open(vt_cursor *cursor, zval *iterable)
{
    *cursor = (vt_cursor){.position = 0};
    ZVAL_COPY(&cursor->iterable, iterable);
}

static bool step_array(vt_cursor *cursor)
{
    HashTable *array = Z_ARR(cursor->iterable);
    zval *value = zend_hash_get_current_data_ex(array, &cursor->position);
    if (value) {
        zend_hash_get_current_key_zval_ex(array, &cursor->key, &cursor->position);
        zend_hash_move_forward_ex(array, &cursor->position);
        ZVAL_COPY_DEREF(&cursor->value, value);
    }
    return value != NULL;
}

bool vt_cursor_step(vt_cursor *cursor)
{
    vt_clear_value(&cursor->key);
    vt_clear_value(&cursor->value);
    if (EG(exception)) {
        return false;
    }
    if (Z_TYPE(cursor->iterable) == IS_ARRAY) {
        return step_array(cursor);
    }
    if (Z_ISUNDEF(cursor->iterator)) {
        ZVAL_COPY(&cursor->iterator, &cursor->iterable);
    }
    return vt_traversable_step(&cursor->iterator, &cursor->key, &cursor->value);
}

void vt_cursor_rewind(vt_cursor *cursor)
{
    cursor->position = 0;
    vt_clear_value(&cursor->iterator);
}

void vt_cursor_close(vt_cursor *cursor)
{
    vt_cursor_rewind(cursor);
    vt_clear_value(&cursor->key);
    vt_clear_value(&cursor->value);
    vt_clear_value(&cursor->iterable);
}
