#include "ext/engine/exception.h"

#include "ext/engine/call_stack.h"
#include "ext/engine/object.h"

zend_object *vt_catch(void)
{
    zend_object *exception = EG(exception);
    if (!exception || vt_is_exiting()) {
        return NULL;
    }
    /* Not zend_clear_exception(): its release may start a collection, which runs destructors. */
    EG(exception) = NULL;
    if (EG(current_execute_data)) {
        EG(current_execute_data)->opline = EG(opline_before_exception);
    }
    return exception;
}

void vt_catch_and_ignore(void)
{
    zend_object *exception = vt_catch();
    vt_clear_object(&exception);
}

void vt_throw(zend_object *exception)
{
    zend_throw_exception_internal(exception);
}

vt_stash vt_exception_stash(void)
{
    zend_execute_data *frame = EG(exception) && vt_is_in_php_code() ? EG(current_execute_data) : NULL;
    if (frame) {
        zend_rethrow_exception(frame);
    }
    vt_stash stash = {EG(exception), EG(opline_before_exception), frame ? frame->opline : NULL};
    EG(exception) = NULL;
    return stash;
}

void vt_exception_restore(vt_stash stash)
{
    if (!stash.exception) {
        return;
    }
    if (vt_is_exiting()) {
        vt_release_object(stash.exception);
    } else if (EG(exception)) {
        zend_exception_set_previous(EG(exception), stash.exception);
    } else {
        EG(exception) = stash.exception;
    }
    EG(opline_before_exception) = stash.opline;
    if (stash.frame_opline) {
        ZEND_ASSERT(vt_is_in_php_code() && "an exception is restored in the frame that stashed it");
        EG(current_execute_data)->opline = stash.frame_opline;
    }
}

static void set_property(zend_object *exception, zend_known_string_id name, zval *value)
{
    zend_update_property_ex(zend_get_exception_base(exception), exception, ZSTR_KNOWN(name), value);
}

void vt_exception_init(zend_object *exception, zend_string *message, zend_long code, zend_object *previous)
{
    zval value;
    ZVAL_STR(&value, message);
    set_property(exception, ZEND_STR_MESSAGE, &value);
    zend_string_release(message);
    if (code) {
        ZVAL_LONG(&value, code);
        set_property(exception, ZEND_STR_CODE, &value);
    }
    if (previous) {
        ZVAL_OBJ(&value, previous);
        set_property(exception, ZEND_STR_PREVIOUS, &value);
    }
}

zend_object *vt_exception_new(zend_class_entry *class, zend_string *message, zend_long code, zend_object *previous)
{
    zend_object *exception = class->create_object(class);
    vt_exception_init(exception, message, code, previous);
    return exception;
}

zval *vt_exception_slot(zend_object *exception, zend_known_string_id name)
{
    const HashTable *properties = &zend_get_exception_base(exception)->properties_info;
    const zend_property_info *info = zend_hash_find_ptr(properties, ZSTR_KNOWN(name));
    zval *slot = OBJ_PROP(exception, info->offset);
    ZVAL_DEREF(slot);
    return slot;
}

/* Not zend_update_property(): called from a destructor during an assignment, that overwrites the assignment's result
 * if it has to free the old value. */
void vt_exception_locate(zend_object *exception, zend_string *file, zend_long line)
{
    zval *slot = vt_exception_slot(exception, ZEND_STR_FILE);
    zval_ptr_dtor(slot);
    ZVAL_STR_COPY(slot, file);
    ZVAL_LONG(vt_exception_slot(exception, ZEND_STR_LINE), line);
}

zend_object *vt_exception_wrap(zend_class_entry *class, zend_string *message, zend_object *cause)
{
    static const zend_known_string_id origin[] = {ZEND_STR_FILE, ZEND_STR_LINE, ZEND_STR_TRACE};
    zend_object *exception = zend_objects_new(class);
    exception->handlers = cause->handlers;
    object_properties_init(exception, class);
    for (size_t i = 0; i < sizeof(origin) / sizeof(*origin); i++) {
        ZVAL_COPY(vt_exception_slot(exception, origin[i]), vt_exception_slot(cause, origin[i]));
    }
    vt_exception_init(exception, message, 0, cause);
    return exception;
}

zend_string *vt_exception_message(zend_object *exception)
{
    zval storage;
    ZVAL_UNDEF(&storage);
    zend_string *message = zval_get_string(zend_read_property_ex(zend_get_exception_base(exception), exception,
                                                                 ZSTR_KNOWN(ZEND_STR_MESSAGE), true, &storage));
    zval_ptr_dtor(&storage);
    return message;
}
