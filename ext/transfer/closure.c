#include "ext/transfer/closure.h"

#include "ext/engine/op_array.h"
#include "ext/transfer/linker.h"

/* What precedes each variable. Below these, the number is the type of a variable that needs no more. */
enum {
    VARIABLE_VALUE = IS_LONG,
    VARIABLE_STATIC = IS_REFERENCE,
    VARIABLE_IN_CODE = IS_CONSTANT_AST,
};

void vt_throw_refusal(const vt_encoder *encoder, const char *name, const char *message, zend_class_entry *error)
{
    zend_throw_exception_ex(error, 0, "Cannot send %s to a worker: it holds %s", name, encoder->reason);
    if (encoder->refusal == VT_REFUSED_OBJECT || encoder->refusal == VT_REFUSED_RESOURCE) {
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
    if (!vt_encode(captures, object ? &value : &EG(uninitialized_zval))) {
        zend_throw_exception_ex(error, 0,
                                "Cannot send a closure that uses $this to a worker: $this holds %s. "
                                "Capture the values that it needs instead",
                                captures->reason);
        return false;
    }
    return true;
}

static const vt_code *encode_closure(zend_object *closure, vt_encoder *captures, bool with_code,
                                     zend_class_entry *error)
{
    zend_class_entry *called_scope;
    zend_function *function;
    zend_object *object;
    closure->handlers->get_closure(closure, &called_scope, &function, &object, true);
    if (function->type != ZEND_USER_FUNCTION) {
        zend_throw_exception(error, "Cannot send a built-in function to a worker: call it from a closure", 0);
        return NULL;
    }
    const vt_code *code = vt_code_of(function, called_scope, error);
    if (!code) {
        return NULL;
    }
    if (code->captured_reference) {
        zend_throw_exception_ex(error, 0,
                                "Cannot capture $%s by reference in an async closure: a worker would change only its "
                                "own copy. Return the value, or share it through OxPHP\\Shared\\*",
                                ZSTR_VAL(code->captured_reference));
        return NULL;
    }
    if (with_code) {
        vt_encode_bytes(captures, vt_blob_bytes(code->blob), code->blob->length);
    }
    if (!encode_this(captures, code->uses_this ? object : NULL, error)) {
        return NULL;
    }
    const HashTable *variables = vt_closure_variables(function);
    vt_encode_number(captures, variables ? variables->nNumUsed : 0);
    for (uint32_t i = 0; variables && i < variables->nNumUsed; i++) {
        if (!encode_variable(captures, &variables->arData[i], error)) {
            return NULL;
        }
    }
    return code;
}

const vt_code *vt_closure_encode(zend_object *closure, vt_encoder *captures, zend_class_entry *error)
{
    return encode_closure(closure, captures, false, error);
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
    zval_ptr_dtor(variable);
    ZVAL_COPY_VALUE(variable, &value);
    return true;
}

bool vt_closure_decode(const vt_template *template, vt_decoder *captures, zval *closure)
{
    zval object;
    if (!vt_decode(captures, &object)) {
        return false;
    }
    zend_create_closure(closure, (zend_function *)template->op_array, template->scope, template->called_scope,
                        Z_TYPE(object) == IS_OBJECT ? &object : NULL);
    zval_ptr_dtor(&object);
    HashTable *variables = vt_closure_variables(zend_get_closure_method_def(Z_OBJ_P(closure)));
    for (uint64_t i = 0, count = vt_decode_number(captures); i < count; i++) {
        if (!decode_variable(captures, &variables->arData[i].val)) {
            zval_ptr_dtor(closure);
            ZVAL_UNDEF(closure);
            return false;
        }
    }
    return true;
}

vt_blob *vt_closure_pack(zend_object *closure, zend_class_entry *error)
{
    vt_encoder encoder;
    vt_encoder_init(&encoder, VT_VALUE_MAX_SIZE);
    if (!encode_closure(closure, &encoder, true, error)) {
        vt_encoder_discard(&encoder);
        return NULL;
    }
    vt_blob *blob = vt_encoder_finish(&encoder, VT_KIND_MESSAGE);
    if (!blob) {
        zend_throw_exception_ex(error, 0, "Cannot send the closure to a worker: it holds %s", encoder.reason);
    }
    return blob;
}

bool vt_closure_unpack(const vt_blob *blob, zval *closure)
{
    vt_decoder captures;
    vt_decoder_init(&captures, blob);
    size_t length;
    const char *bytes = vt_decode_bytes(&captures, &length);
    vt_template template;
    vt_link_result result = vt_link(&(vt_decoder){.cursor = bytes, .end = bytes + length}, &template);
    if (result == VT_LINK_CONFLICT) {
        zend_throw_error(NULL, "The closure comes from another application, or another version of this one");
    }
    return result == VT_LINKED && vt_closure_decode(&template, &captures, closure);
}
