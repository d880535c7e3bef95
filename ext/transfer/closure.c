#include "ext/transfer/closure.h"

#include "ext/engine/object.h"
#include "ext/engine/op_array.h"
#include "ext/transfer/linker.h"

/* The number that precedes each variable. For undefined, null, false and true it is the type, and nothing follows. */
enum {
    VARIABLE_VALUE = IS_LONG,
    VARIABLE_STATIC = IS_REFERENCE,
    VARIABLE_IN_CODE = IS_CONSTANT_AST,
};

void vt_throw_refusal(const vt_encoder *encoder, const char *name, const char *message, zend_class_entry *error)
{
    if (EG(exception)) {
        return; /* An exit or a cancellation. */
    }
    zend_throw_exception_ex(error, 0, "Cannot send %s to a worker: it holds %s", name, encoder->reason);
    if (message && encoder->mode < VT_ENCODE_COPIES &&
        (encoder->refusal == VT_REFUSED_OBJECT || encoder->refusal == VT_REFUSED_RESOURCE)) {
        zend_throw_exception(error, message, 0);
    }
}

static bool encode_variable(vt_encoder *captures, const Bucket *variable, zend_class_entry *error)
{
    const zval *value = &variable->val;
    if (Z_TYPE_P(value) <= IS_TRUE) {
        vt_encode_number(captures, Z_TYPE_INFO_P(value));
    } else if (Z_TYPE_P(value) == IS_CONSTANT_AST) {
        vt_encode_number(captures, VARIABLE_IN_CODE);
    } else {
        vt_encode_number(captures, Z_ISREF_P(value) ? VARIABLE_STATIC : VARIABLE_VALUE);
        vt_encode(captures, Z_ISREF_P(value) ? Z_REFVAL_P(value) : value);
    }
    if (captures->refusal == VT_REFUSED_NOTHING) {
        return true;
    }
    char name[128];
    snprintf(name, sizeof(name), "$%s", ZSTR_VAL(variable->key));
    vt_throw_refusal(captures, name, "Cannot pass object values in use-vars to async closure", error);
    return false;
}

static bool encode_this(vt_encoder *captures, zend_object *object, zend_class_entry *error)
{
    zval value;
    ZVAL_OBJ(&value, object);
    bool written = vt_encode(captures, object ? &value : &EG(uninitialized_zval));
    if (!written && !EG(exception)) {
        zend_throw_exception_ex(error, 0,
                                "Cannot send a closure that uses $this to a worker: $this holds %s. "
                                "Capture the values that it needs instead",
                                captures->reason);
    }
    return written;
}

typedef struct closure_parts {
    zend_function *function;
    zend_class_entry *called_scope;
    zend_object *object; /* May be NULL. */
} closure_parts;

static closure_parts parts_of(zend_object *closure)
{
    closure_parts parts;
    closure->handlers->get_closure(closure, &parts.called_scope, &parts.function, &parts.object, true);
    return parts;
}

static bool check_builtin(const zend_function *function, vt_encoding_mode mode, zend_class_entry *error)
{
    zend_string *name = function->common.function_name;
    if (!vt_linker_find_builtin(name, function->common.scope)) {
        zend_throw_exception_ex(error, 0, "Cannot send the magic method %s() to a worker: call it from a closure",
                                ZSTR_VAL(name));
    } else if (mode < VT_ENCODE_COPIES) {
        zend_throw_exception_ex(error, 0, "Cannot send the built-in function %s() to a worker: call it from a closure",
                                ZSTR_VAL(name));
    }
    return !EG(exception);
}

static const vt_code *code_of(closure_parts parts, vt_encoding_mode mode, bool is_value, zend_class_entry *error)
{
    if (parts.function->type != ZEND_USER_FUNCTION && !check_builtin(parts.function, mode, error)) {
        return NULL;
    }
    const vt_code *code = vt_code_of(parts.function, parts.called_scope, is_value, error);
    if (code && code->captured_reference) {
        zend_throw_exception_ex(error, 0,
                                "Cannot capture $%s by reference in an async closure: a worker would change only its "
                                "own copy. Return the value, or share it through OxPHP\\Shared\\*",
                                ZSTR_VAL(code->captured_reference));
        return NULL;
    }
    if (code && code->assigns_to_this && parts.object && mode >= VT_ENCODE_COPIES) {
        zend_throw_exception_ex(
            error, 0,
            "Cannot send the closure at %s:%u, which assigns to a property of $this: a worker would "
            "change only its own copy. Return the value instead",
            ZSTR_VAL(parts.function->op_array.filename), parts.function->op_array.line_start);
        return NULL;
    }
    return code;
}

const vt_code *vt_closure_code(zend_object *closure, vt_encoding_mode mode, zend_class_entry *error)
{
    return code_of(parts_of(closure), mode, false, error);
}

bool vt_closure_encode(zend_object *closure, bool uses_this, vt_encoder *captures, zend_class_entry *error)
{
    closure_parts parts = parts_of(closure);
    if (!encode_this(captures, uses_this ? parts.object : NULL, error)) {
        return false;
    }
    const HashTable *variables = vt_closure_variables(parts.function);
    vt_encode_number(captures, variables ? variables->nNumUsed : 0);
    for (uint32_t i = 0; variables && i < variables->nNumUsed; i++) {
        if (!encode_variable(captures, &variables->arData[i], error)) {
            return false;
        }
    }
    return true;
}

static bool decode_variable(vt_decoder *captures, zval *variable)
{
    uint32_t kind = vt_decode_number(captures);
    if (kind == VARIABLE_IN_CODE) {
        return true;
    }
    zval value;
    Z_TYPE_INFO(value) = kind;
    if (Z_TYPE(value) > IS_TRUE && !vt_decode(captures, &value)) {
        return false;
    }
    if (kind == VARIABLE_STATIC) {
        ZVAL_NEW_REF(&value, &value);
    }
    vt_clear_value(variable);
    ZVAL_COPY_VALUE(variable, &value);
    return true;
}

bool vt_closure_decode(const vt_template *template, vt_decoder *captures, zval *closure)
{
    zval object;
    if (!vt_decode(captures, &object)) {
        return false;
    }
    vt_closure_create(closure, template->function, template->scope, template->called_scope);
    if (Z_TYPE(object) == IS_OBJECT) {
        vt_closure_set_this(Z_OBJ_P(closure), Z_OBJ(object));
        vt_clear_value(&object);
    }
    HashTable *variables = vt_closure_variables(zend_get_closure_method_def(Z_OBJ_P(closure)));
    for (uint64_t i = 0, count = vt_decode_number(captures); i < count; i++) {
        if (!decode_variable(captures, &variables->arData[i].val)) {
            vt_clear_value(closure);
            return false;
        }
    }
    return true;
}

vt_blob *vt_closure_pack(zend_object *closure, zend_class_entry *error)
{
    const vt_code *code = vt_closure_code(closure, VT_ENCODE_SHAREABLE, error);
    if (!code) {
        return NULL;
    }
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    vt_encode_bytes(&encoder, vt_blob_bytes(code->blob), code->blob->length);
    if (!vt_closure_encode(closure, code->uses_this, &encoder, error)) {
        vt_encoder_discard(&encoder);
        return NULL;
    }
    vt_blob *blob = vt_encoder_finish(&encoder, VT_KIND_VALUE);
    if (!blob) {
        zend_throw_exception_ex(error, 0, "Cannot send the closure to a worker: it holds %s", encoder.reason);
    }
    return blob;
}

static bool link_bytes(const char *bytes, size_t length, vt_template *template)
{
    vt_link_result result = vt_link(&(vt_decoder){.cursor = bytes, .end = bytes + length}, template);
    if (result == VT_LINK_CONFLICT) {
        zend_throw_error(NULL, "The closure comes from another application, or another version of this one");
    }
    return result == VT_LINKED;
}

bool vt_closure_unpack(const vt_blob *blob, zval *closure)
{
    vt_decoder captures;
    vt_decoder_init(&captures, blob);
    size_t length;
    const char *bytes = vt_decode_bytes(&captures, &length);
    vt_template template;
    return link_bytes(bytes, length, &template) && vt_closure_decode(&template, &captures, closure);
}

/* A variable that the closure did not capture, because it was undefined, is left out. */
static bool describe_value(zend_object *closure, zend_string **bytes, zval *variables)
{
    closure_parts parts = parts_of(closure);
    const vt_code *code = code_of(parts, VT_ENCODE_COPIES, true, zend_ce_error);
    if (!code) {
        return false;
    }
    *bytes = zend_string_init(vt_blob_bytes(code->blob), code->blob->length, false);
    array_init(variables);
    if (code->uses_this && parts.object) {
        add_assoc_object(variables, "this", vt_retain(parts.object));
    }
    HashTable *own = vt_closure_variables(parts.function);
    zend_string *name;
    zval *value, copy;
    ZEND_HASH_FOREACH_STR_KEY_VAL(own ? own : (HashTable *)&zend_empty_array, name, value)
        if (Z_TYPE_P(value) != IS_CONSTANT_AST) {
            ZVAL_COPY(&copy, value);
            zend_hash_add_new(Z_ARR_P(variables), name, &copy);
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static bool create_value(const char *bytes, size_t length, zval *closure)
{
    vt_template template;
    if (!link_bytes(bytes, length, &template)) {
        return false;
    }
    vt_closure_create(closure, template.function, template.scope, template.called_scope);
    return true;
}

static bool bind_value(zend_object *closure, HashTable *variables)
{
    const zval *object = zend_hash_find(variables, ZSTR_KNOWN(ZEND_STR_THIS));
    if (object) {
        vt_closure_set_this(closure, Z_OBJ_P(object));
    }
    HashTable *own = vt_closure_variables(zend_get_closure_method_def(closure));
    for (uint32_t i = 0; own && i < own->nNumUsed; i++) {
        zval *slot = &own->arData[i].val, *value = zend_hash_find(variables, own->arData[i].key);
        if (Z_TYPE_P(slot) != IS_CONSTANT_AST || value) {
            vt_clear_value(slot);
        }
        if (value) {
            ZVAL_COPY(slot, value);
        }
    }
    return true;
}

void vt_closures_startup(void)
{
    vt_closure_codec = (vt_closure_codec_hooks){describe_value, create_value, bind_value};
}
