#include "ext/shared/key_cursor.h"

#include "ext/engine/iterable.h"
#include "ext/engine/object.h"
#include "ext/shared/errors.h"
#include "ext/shared/map.h"

#include "ext/shared/key_cursor_arginfo.h"

typedef struct key_cursor {
    zend_object std;
    vt_cursor keys;
    zval map;
    zval value; /* IS_UNDEF unless it stands on a key that is present. */
    bool started, moved, busy;
} key_cursor;

static zend_class_entry *key_cursor_ce;
static zend_object_handlers handlers;

static zend_object *create(zend_class_entry *class)
{
    key_cursor *cursor = vt_object_new(sizeof(key_cursor), class, &handlers);
    memset(&cursor->keys, 0, sizeof(key_cursor) - offsetof(key_cursor, keys));
    ZVAL_EMPTY_ARRAY(&cursor->keys.iterable);
    return &cursor->std;
}

zend_object *vt_key_cursor_new(zval *map, zval *keys)
{
    key_cursor *cursor = (key_cursor *)create(key_cursor_ce);
    vt_cursor_open(&cursor->keys, keys);
    ZVAL_COPY(&cursor->map, map);
    return &cursor->std;
}

/* Moves to the next key that is present, from the start if REWIND. */
static void advance(key_cursor *cursor, bool rewind)
{
    if (cursor->busy) {
        vt_shared_throw(vt_shared_exception_ce, "the cursor is moving already");
        return;
    }
    cursor->busy = cursor->started = true;
    cursor->moved = !rewind;
    vt_clear_value(&cursor->value);
    if (rewind) {
        vt_cursor_rewind(&cursor->keys);
    }
    zval value;
    while (vt_cursor_step(&cursor->keys) && vt_map_get(&cursor->map, &cursor->keys.value, &value)) {
        if (Z_TYPE(value) != IS_NULL) {
            ZVAL_COPY_VALUE(&cursor->value, &value);
            break;
        }
    }
    cursor->busy = false;
}

/* The cursor of a method without parameters, if it stands on a key. Like a generator, it starts when first asked. */
static key_cursor *current(zend_execute_data *execute_data)
{
    key_cursor *cursor = VT_THIS;
    if (zend_parse_parameters_none() == SUCCESS && !cursor->started) {
        advance(cursor, true);
    }
    return EG(exception) || Z_ISUNDEF(cursor->value) ? NULL : cursor;
}

ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, valid)
{
    RETURN_BOOL(current(execute_data));
}

ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, current)
{
    key_cursor *cursor = current(execute_data);
    if (cursor) {
        RETURN_COPY(&cursor->value);
    }
}

ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, key)
{
    key_cursor *cursor = current(execute_data);
    if (cursor) {
        RETURN_COPY(&cursor->keys.value);
    }
}

ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, next)
{
    key_cursor *cursor = current(execute_data);
    if (cursor) {
        advance(cursor, false);
    }
}

ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, rewind)
{
    ZEND_PARSE_PARAMETERS_NONE();
    key_cursor *cursor = VT_THIS;
    if (!cursor->started || cursor->moved) {
        advance(cursor, true);
    }
}

ZEND_METHOD(OxPHP_Shared_Map_KeyCursor, __construct)
{
}

static void free_cursor(zend_object *object)
{
    key_cursor *cursor = (key_cursor *)object;
    zend_object_std_dtor(object);
    vt_cursor_close(&cursor->keys);
    vt_clear_value(&cursor->value);
    vt_clear_value(&cursor->map);
}

static HashTable *report(zend_object *object, zval **table, int *count)
{
    key_cursor *cursor = (key_cursor *)object;
    zend_get_gc_buffer *buffer = zend_get_gc_buffer_create();
    zval *owned[] = {&cursor->keys.iterable, &cursor->keys.iterator, &cursor->keys.key,
                     &cursor->keys.value,    &cursor->map,           &cursor->value};
    for (size_t i = 0; i < sizeof(owned) / sizeof(owned[0]); i++) {
        zend_get_gc_buffer_add_zval(buffer, owned[i]);
    }
    return vt_report_done(buffer, table, count);
}

void vt_key_cursor_startup(void)
{
    key_cursor_ce = register_class_OxPHP_Shared_Map_KeyCursor(zend_ce_iterator);
    vt_class_init(key_cursor_ce, &handlers, create, free_cursor, report);
}
