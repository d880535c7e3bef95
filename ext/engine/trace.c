#include "ext/engine/trace.h"

#include "ext/engine/object.h"

#include <zend_builtin_functions.h>

void vt_trace_capture(zval *trace)
{
    zend_fetch_debug_backtrace(trace, 0, DEBUG_BACKTRACE_IGNORE_ARGS, 0);
}

/* A frame's entry, if isset() would say so. */
static zval *field(HashTable *frame, zend_known_string_id name)
{
    zval *value = zend_hash_find_deref(frame, ZSTR_KNOWN(name));
    return value && Z_TYPE_P(value) != IS_NULL ? value : NULL;
}

static void append(smart_str *text, zval *value, const char *suffix)
{
    if (value) {
        zend_string *string = zval_get_string(value);
        smart_str_append(text, string);
        zend_string_release(string);
    }
    smart_str_appends(text, suffix);
}

static void append_frame(smart_str *text, HashTable *frame)
{
    if (field(frame, ZEND_STR_FILE) && field(frame, ZEND_STR_LINE)) {
        append(text, field(frame, ZEND_STR_FILE), ":");
        append(text, field(frame, ZEND_STR_LINE), " ");
    }
    if (field(frame, ZEND_STR_CLASS) && field(frame, ZEND_STR_TYPE)) {
        append(text, field(frame, ZEND_STR_CLASS), "");
        append(text, field(frame, ZEND_STR_TYPE), "");
    }
    append(text, field(frame, ZEND_STR_FUNCTION), "()");
}

zend_string *vt_trace_format(HashTable *trace)
{
    smart_str text = {0};
    zend_ulong index;
    zend_string *key;
    zval *entry;
    ZEND_HASH_FOREACH_KEY_VAL(trace, index, key, entry)
        ZVAL_DEREF(entry);
        if (key || Z_TYPE_P(entry) != IS_ARRAY) {
            zend_type_error("A stack trace must be a list of arrays");
            break;
        }
        smart_str_append_printf(&text, "%s#" ZEND_LONG_FMT " ", text.s ? "\n" : "", (zend_long)index);
        zval frame; /* A __toString() could replace it through a reference. */
        ZVAL_COPY(&frame, entry);
        append_frame(&text, Z_ARR(frame));
        vt_clear_value(&frame);
    ZEND_HASH_FOREACH_END();
    if (EG(exception)) {
        smart_str_free(&text);
        return NULL;
    }
    return smart_str_extract(&text);
}

zend_string *vt_closure_describe(zend_object *closure)
{
    const zend_function *function = zend_get_closure_method_def(closure);
    smart_str text = {0};
    if (function->common.scope) {
        smart_str_append(&text, function->common.scope->name);
        smart_str_appends(&text, "::");
    }
    smart_str_append(&text, function->common.function_name);
    if (function->type == ZEND_USER_FUNCTION) {
        smart_str_append_printf(&text, " defined in %s:%u", ZSTR_VAL(function->op_array.filename),
                                function->op_array.line_start);
    }
    return smart_str_extract(&text);
}
