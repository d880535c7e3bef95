/* Writes a compiled function. op_array_load.c reads it in the same order. */
#include "ext/engine/op_array.h"

#include "ext/engine/bytes.h"

#include <zend_attributes.h>

/* Of constant arrays, constant expressions and functions inside one another. It bounds the recursion at both ends. */
#define MAX_NESTING 1024

/* What says where this copy of the function lives. */
#define LOCAL_FLAGS (ZEND_ACC_IMMUTABLE | ZEND_ACC_PRELOADED | ZEND_ACC_HEAP_RT_CACHE | ZEND_ACC_FAKE_CLOSURE)

typedef struct dump {
    smart_str out;
    HashTable *mentioned;
    uint32_t nesting;
    bool failed;
} dump;

static void dump_value(dump *dump, const zval *value);
static void dump_function(dump *dump, const zend_op_array *op_array, bool as_closure);

static bool descend(dump *dump)
{
    dump->failed |= dump->nesting == MAX_NESTING;
    dump->nesting += !dump->failed;
    return !dump->failed;
}

/* A name may have a backslash before it, or the prefix of a call that is already linked. */
static void note_function(HashTable *mentioned, const zend_string *string)
{
    enum {
        LONGEST_NAME = 1024
    };
    if (ZSTR_LEN(string) == 0 || ZSTR_LEN(string) > LONGEST_NAME) {
        return;
    }
    size_t skipped = ZSTR_VAL(string)[0] == '\\' ? 1 : vt_private_prefix_length(string);
    size_t length = ZSTR_LEN(string) - skipped;
    char key[LONGEST_NAME + 1];
    zend_str_tolower_copy(key, ZSTR_VAL(string) + skipped, length);
    zend_function *function = zend_hash_str_find_ptr(EG(function_table), key, length);
    if (function && function->type == ZEND_USER_FUNCTION && key[0] != '\0') {
        zend_hash_str_add_ptr(mentioned, key, length, function);
    }
}

static void dump_array(dump *dump, HashTable *array)
{
    vt_put_number(&dump->out, zend_hash_num_elements(array));
    zend_ulong index;
    zend_string *key;
    zval *element;
    ZEND_HASH_FOREACH_KEY_VAL(array, index, key, element)
        vt_put_string(&dump->out, key);
        if (!key) {
            vt_put(&dump->out, &index, sizeof(index));
        }
        dump_value(dump, element);
    ZEND_HASH_FOREACH_END();
    vt_put(&dump->out, &array->nNextFreeElement, sizeof(array->nNextFreeElement));
}

static void dump_ast(dump *dump, zend_ast *ast)
{
    vt_put_number(&dump->out, ast != NULL);
    if (!ast || !descend(dump)) {
        return;
    }
    vt_put_number(&dump->out, ast->kind);
    vt_put_number(&dump->out, ast->attr);
    if (ast->kind == ZEND_AST_ZVAL || ast->kind == ZEND_AST_CONSTANT) {
        dump_value(dump, &((zend_ast_zval *)ast)->val);
#if PHP_VERSION_ID >= 80500
    } else if (ast->kind == ZEND_AST_OP_ARRAY) {
        dump_function(dump, zend_ast_get_op_array(ast)->op_array, false);
#endif
    } else {
        uint32_t count;
        zend_ast **children = vt_ast_children(ast, &count);
        vt_put_number(&dump->out, ast->lineno);
        vt_put_number(&dump->out, count);
        for (uint32_t i = 0; i < count; i++) {
            dump_ast(dump, children[i]);
        }
    }
    dump->nesting--;
}

static void dump_value(dump *dump, const zval *value)
{
    vt_put_number(&dump->out, Z_TYPE_P(value) <= IS_TRUE ? Z_TYPE_INFO_P(value) : Z_TYPE_P(value));
    switch (Z_TYPE_P(value)) {
    case IS_LONG:
    case IS_DOUBLE:
        vt_put(&dump->out, &value->value, sizeof(value->value));
        break;
    case IS_STRING:
        vt_put_string(&dump->out, Z_STR_P(value));
        if (dump->mentioned) {
            note_function(dump->mentioned, Z_STR_P(value));
        }
        break;
    case IS_ARRAY:
        if (descend(dump)) {
            dump_array(dump, Z_ARR_P(value));
            dump->nesting--;
        }
        break;
    case IS_CONSTANT_AST:
        dump_ast(dump, Z_ASTVAL_P(value));
        break;
    default:
        dump->failed |= Z_TYPE_P(value) > IS_TRUE;
    }
}

static void dump_type(smart_str *out, zend_type type)
{
    vt_put_number(out, ZEND_TYPE_FULL_MASK(type) & ~_ZEND_TYPE_ARENA_BIT);
    if (ZEND_TYPE_HAS_LIST(type)) {
        const zend_type_list *list = ZEND_TYPE_LIST(type);
        vt_put_number(out, list->num_types);
        for (uint32_t i = 0; i < list->num_types; i++) {
            dump_type(out, list->types[i]);
        }
    } else if (ZEND_TYPE_HAS_NAME(type)) {
        vt_put_string(out, ZEND_TYPE_NAME(type));
    }
}

static void dump_attributes(dump *dump, HashTable *attributes)
{
    vt_put_number(&dump->out, attributes ? zend_hash_num_elements(attributes) : 0);
    if (!attributes) {
        return;
    }
    zend_attribute *attribute;
    ZEND_HASH_FOREACH_PTR(attributes, attribute)
        vt_put_string(&dump->out, attribute->name);
        uint32_t numbers[] = {attribute->argc, attribute->flags, attribute->offset, attribute->lineno};
        vt_put(&dump->out, numbers, sizeof(numbers));
        for (uint32_t i = 0; i < attribute->argc; i++) {
            vt_put_string(&dump->out, attribute->args[i].name);
            dump_value(dump, &attribute->args[i].value);
        }
    ZEND_HASH_FOREACH_END();
}

/* Opcodes address them by position, so the holes that undefined captures leave are kept. */
static void dump_static_variables(dump *dump, const HashTable *variables, bool as_closure)
{
    uint32_t count = variables ? variables->nNumUsed : 0;
    vt_put_number(&dump->out, count);
    for (uint32_t i = 0; i < count; i++) {
        const Bucket *variable = &variables->arData[i];
        bool is_code = !as_closure || Z_TYPE(variable->val) == IS_CONSTANT_AST;
        vt_put_string(&dump->out, variable->key);
        dump_value(dump, is_code ? &variable->val : &EG(uninitialized_zval));
    }
}

/* Jumps are relative and stay as they are. Constant operands become indexes. */
static void dump_opcodes(dump *dump, const zend_op_array *op_array)
{
    uint32_t spare = 0;
    for (uint32_t i = 0; i < op_array->last; i++) {
        const zend_op *opline = &op_array->opcodes[i];
        spare += vt_op_names_function(opline) || vt_op_declares_class(opline) ? VT_SPARE_LITERALS : 0;
    }
    vt_put_number(&dump->out, op_array->last);
    vt_put_number(&dump->out, op_array->last_literal);
    vt_put_number(&dump->out, spare);
    for (uint32_t i = 0; i < op_array->last; i++) {
        const zend_op *opline = &op_array->opcodes[i];
        zend_op copy = *opline;
        copy.handler = NULL;
        if (opline->op1_type == IS_CONST) {
            copy.op1.constant = RT_CONSTANT(opline, opline->op1) - op_array->literals;
        }
        if (opline->op2_type == IS_CONST) {
            copy.op2.constant = RT_CONSTANT(opline, opline->op2) - op_array->literals;
        }
        vt_put(&dump->out, &copy, sizeof(copy));
    }
    for (int i = 0; i < op_array->last_literal; i++) {
        const zval *literal = &op_array->literals[i];
        dump_value(dump, literal);
        if (Z_TYPE_P(literal) == IS_CONSTANT_AST) {
            vt_put_number(&dump->out, Z_CACHE_SLOT_P(literal));
        } else if (Z_TYPE_P(literal) == IS_LONG) {
            /* In $object["404"] the compiler makes the key an int, and marks that the string follows. */
            vt_put_number(&dump->out, Z_EXTRA_P(literal) == ZEND_EXTRA_VALUE ? ZEND_EXTRA_VALUE : 0);
        }
    }
}

static void dump_function(dump *dump, const zend_op_array *op_array, bool as_closure)
{
    if (!descend(dump)) {
        return;
    }
    smart_str *out = &dump->out;
    vt_put(out, op_array->arg_flags, sizeof(op_array->arg_flags));
    uint32_t flags = op_array->fn_flags & ~LOCAL_FLAGS;
    vt_put_number(out, as_closure ? (flags & ~ZEND_ACC_PPP_MASK) | ZEND_ACC_PUBLIC | ZEND_ACC_CLOSURE : flags);
    vt_put_number(out, op_array->num_args);
    vt_put_number(out, op_array->required_num_args);
    vt_put_number(out, op_array->T);
    vt_put_number(out, op_array->cache_size);
    vt_put_number(out, op_array->line_start);
    vt_put_number(out, op_array->line_end);
    vt_put_string(out, op_array->function_name);
    vt_put_string(out, op_array->filename);
    vt_put_string(out, op_array->doc_comment);

    for (uint32_t i = 0; i < vt_arg_info_count(op_array); i++) {
        const zend_arg_info *parameter = op_array->arg_info - !!(op_array->fn_flags & ZEND_ACC_HAS_RETURN_TYPE) + i;
        vt_put_string(out, parameter->name);
        dump_type(out, parameter->type);
    }
    vt_put_number(out, op_array->last_var);
    for (int i = 0; i < op_array->last_var; i++) {
        vt_put_string(out, op_array->vars[i]);
    }
    vt_put_number(out, op_array->last_live_range);
    vt_put(out, op_array->live_range, op_array->last_live_range * sizeof(zend_live_range));
    vt_put_number(out, op_array->last_try_catch);
    vt_put(out, op_array->try_catch_array, op_array->last_try_catch * sizeof(zend_try_catch_element));

    dump_attributes(dump, op_array->attributes);
    dump_static_variables(dump, op_array->static_variables, as_closure);
    dump_opcodes(dump, op_array);
    vt_put_number(out, op_array->num_dynamic_func_defs);
    for (uint32_t i = 0; i < op_array->num_dynamic_func_defs; i++) {
        dump_function(dump, op_array->dynamic_func_defs[i], false);
    }
    dump->nesting--;
}

zend_string *vt_op_array_dump(const zend_op_array *op_array, bool as_closure, HashTable *mentioned)
{
    dump dump = {.mentioned = mentioned};
    dump_function(&dump, op_array, as_closure);
    if (dump.failed) {
        smart_str_free(&dump.out);
        return NULL;
    }
    return smart_str_extract(&dump.out);
}

bool vt_op_array_equals(const zend_op_array *op_array, const zend_string *bytes, bool as_closure)
{
    zend_string *own = vt_op_array_dump(op_array, as_closure, NULL);
    bool same = own && zend_string_equals(own, bytes);
    if (own) {
        zend_string_release(own);
    }
    return same;
}
