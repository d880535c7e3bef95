/* Questions about compiled code. */
#include "ext/engine/op_array.h"

#include "ext/engine/jit_settings.h"

const zend_op *vt_op_array_find(const zend_op_array *op_array, bool (*matches)(const zend_op *opline))
{
    for (uint32_t i = 0; i < op_array->last; i++) {
        if (matches(&op_array->opcodes[i])) {
            return &op_array->opcodes[i];
        }
    }
    const zend_op *found = NULL;
    for (uint32_t i = 0; !found && i < op_array->num_dynamic_func_defs; i++) {
        found = vt_op_array_find(op_array->dynamic_func_defs[i], matches);
    }
    return found;
}

static bool fetches_own_class(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_GET_CALLED_CLASS:
        return true;
    case ZEND_NEW:
    case ZEND_INIT_STATIC_METHOD_CALL:
    case ZEND_FETCH_CLASS_CONSTANT:
    case ZEND_FETCH_CLASS_NAME:
        return opline->op1_type == IS_UNUSED;
    case ZEND_FETCH_CLASS:
    case ZEND_INSTANCEOF:
    case ZEND_FETCH_STATIC_PROP_R:
    case ZEND_FETCH_STATIC_PROP_W:
    case ZEND_FETCH_STATIC_PROP_RW:
    case ZEND_FETCH_STATIC_PROP_IS:
    case ZEND_FETCH_STATIC_PROP_FUNC_ARG:
    case ZEND_FETCH_STATIC_PROP_UNSET:
    case ZEND_ASSIGN_STATIC_PROP:
    case ZEND_ASSIGN_STATIC_PROP_OP:
    case ZEND_ASSIGN_STATIC_PROP_REF:
    case ZEND_PRE_INC_STATIC_PROP:
    case ZEND_PRE_DEC_STATIC_PROP:
    case ZEND_POST_INC_STATIC_PROP:
    case ZEND_POST_DEC_STATIC_PROP:
    case ZEND_ISSET_ISEMPTY_STATIC_PROP:
    case ZEND_UNSET_STATIC_PROP:
        return opline->op2_type == IS_UNUSED;
    default:
        return false;
    }
}

bool vt_op_array_uses_own_class(const zend_op_array *op_array)
{
    return vt_op_array_find(op_array, fetches_own_class);
}

bool vt_op_array_uses_this(const zend_op_array *op_array)
{
    bool uses = op_array->fn_flags & ZEND_ACC_USES_THIS;
    for (uint32_t i = 0; !uses && i < op_array->num_dynamic_func_defs; i++) {
        uses = vt_op_array_uses_this(op_array->dynamic_func_defs[i]);
    }
    return uses;
}

static bool writes_own_property(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_ASSIGN_OBJ:
    case ZEND_ASSIGN_OBJ_OP:
    case ZEND_ASSIGN_OBJ_REF:
    case ZEND_PRE_INC_OBJ:
    case ZEND_PRE_DEC_OBJ:
    case ZEND_POST_INC_OBJ:
    case ZEND_POST_DEC_OBJ:
    case ZEND_FETCH_OBJ_W:
    case ZEND_FETCH_OBJ_RW:
    case ZEND_FETCH_OBJ_UNSET:
    case ZEND_UNSET_OBJ:
        break;
    default:
        return false;
    }
    if (opline->op1_type != IS_VAR && opline->op1_type != IS_TMP_VAR) {
        return opline->op1_type == IS_UNUSED;
    }
    /* In a closure, $this is fetched into a temporary. Every temporary is written before it is read. */
    const zend_op *source = opline - 1;
    while (!(source->result_type & (IS_VAR | IS_TMP_VAR)) || source->result.var != opline->op1.var) {
        source--;
    }
    return source->opcode == ZEND_FETCH_THIS;
}

bool vt_op_array_assigns_to_this(const zend_op_array *op_array)
{
    return vt_op_array_find(op_array, writes_own_property);
}

const zend_string *vt_op_array_captured_reference(const zend_op_array *op_array)
{
    const uint32_t by_reference = ZEND_BIND_REF | ZEND_BIND_EXPLICIT;
    for (const zend_op *opline = op_array->opcodes; opline < op_array->opcodes + op_array->last; opline++) {
        if (opline->opcode == ZEND_BIND_STATIC && (opline->extended_value & by_reference) == by_reference) {
            return op_array->vars[EX_VAR_TO_NUM(opline->op1.var)];
        }
    }
    return NULL;
}

/* NULL unless OPLINE names a global variable. */
static const zval *global_named(const zend_op *opline)
{
    switch (opline->opcode) {
    case ZEND_BIND_GLOBAL:
        return RT_CONSTANT(opline, opline->op2);
    case ZEND_FETCH_R:
    case ZEND_FETCH_W:
    case ZEND_FETCH_RW:
    case ZEND_FETCH_IS:
    case ZEND_FETCH_FUNC_ARG:
    case ZEND_FETCH_UNSET:
    case ZEND_UNSET_VAR:
    case ZEND_ISSET_ISEMPTY_VAR: {
        bool is_global = opline->extended_value & (ZEND_FETCH_GLOBAL | ZEND_FETCH_GLOBAL_LOCK);
        return is_global && opline->op1_type == IS_CONST ? RT_CONSTANT(opline, opline->op1) : NULL;
    }
    default:
        return NULL;
    }
}

void vt_op_array_list_globals(const zend_op_array *op_array, HashTable *names)
{
    for (uint32_t i = 0; i < op_array->last; i++) {
        const zval *name = global_named(&op_array->opcodes[i]);
        if (name && Z_TYPE_P(name) == IS_STRING) {
            zend_hash_add_empty_element(names, Z_STR_P(name));
        }
    }
    for (uint32_t i = 0; i < op_array->num_dynamic_func_defs; i++) {
        vt_op_array_list_globals(op_array->dynamic_func_defs[i], names);
    }
}

bool vt_op_array_has_same_origin(const zend_op_array *left, const zend_op_array *right)
{
    return left->line_start == right->line_start && left->line_end == right->line_end &&
           left->num_args == right->num_args && zend_string_equals(left->filename, right->filename) &&
           memcmp(left->arg_flags, right->arg_flags, sizeof(left->arg_flags)) == 0;
}

bool vt_op_array_declares_class(const zend_op_array *op_array)
{
    return vt_op_array_find(op_array, vt_op_declares_class);
}

bool vt_op_array_is_for_jit(const zend_op_array *op_array)
{
    return !op_array->refcount && vt_jit_is_on();
}

/* A function or method that is no closure would share its static variables with its closures. */
static zend_op_array *find_original_in(zend_op_array *candidate, const zend_op_array *copy, const zend_string *bytes)
{
    if (candidate->type != ZEND_USER_FUNCTION || !zend_string_equals(candidate->filename, copy->filename)) {
        return NULL;
    }
    if (candidate->function_name && (candidate->fn_flags & ZEND_ACC_CLOSURE || !candidate->static_variables) &&
        vt_op_array_has_same_origin(candidate, copy) && vt_op_array_equals(candidate, bytes, true)) {
        return candidate;
    }
    zend_op_array *found = NULL;
    for (uint32_t i = 0; !found && i < candidate->num_dynamic_func_defs; i++) {
        found = find_original_in(candidate->dynamic_func_defs[i], copy, bytes);
    }
    return found;
}

zend_op_array *vt_op_array_find_original(const zend_op_array *copy, const zend_string *bytes, zend_class_entry *scope,
                                         zend_op_array *script)
{
    zend_op_array *found = script ? find_original_in(script, copy, bytes) : NULL, *candidate;
    HashTable *tables[] = {EG(function_table), scope ? &scope->function_table : NULL};
    for (size_t i = 0; !found && i < 2 && tables[i]; i++) {
        ZEND_HASH_FOREACH_PTR(tables[i], candidate)
            bool is_cached = candidate->type == ZEND_USER_FUNCTION && !candidate->refcount;
            found = found || !is_cached ? found : find_original_in(candidate, copy, bytes);
        ZEND_HASH_FOREACH_END();
    }
    return found;
}

bool vt_op_array_has_state(const zend_op_array *op_array)
{
    return op_array->static_variables || vt_op_array_declares_class(op_array);
}

vt_op_array_identity vt_op_array_identify(const zend_function *function)
{
    if (function->type != ZEND_USER_FUNCTION) {
        return (vt_op_array_identity){function->common.function_name, 0};
    }
    const zend_op_array *op_array = &function->op_array;
    vt_op_array_identity identity = {op_array->opcodes, 0};
    const HashTable *variables = op_array->static_variables;
    for (uint32_t i = 0; variables && i < variables->nNumUsed; i++) {
        identity.unevaluated += (uint64_t)(Z_TYPE(variables->arData[i].val) == IS_CONSTANT_AST) << i % 64;
    }
    return identity;
}

void vt_op_array_pin(zval *pin, zend_function *function)
{
    if (function->type != ZEND_USER_FUNCTION) {
        ZVAL_STR_COPY(pin, function->common.function_name);
        return;
    }
    zend_create_closure(pin, function, function->common.scope, NULL, NULL);
    HashTable *variables = vt_closure_variables(zend_get_closure_method_def(Z_OBJ_P(pin)));
    if (variables && !(function->common.fn_flags & ZEND_ACC_FAKE_CLOSURE)) {
        zend_hash_clean(variables);
    }
}
