/* Rebuilds what op_array_dump.c wrote, laid out as the compiler would have, so that the engine can free it. */
#include "ext/engine/op_array.h"

#include "ext/engine/bytes.h"

#include <zend_attributes.h>

#if ZEND_USE_ABS_JMP_ADDR || ZEND_USE_ABS_CONST_ADDR
#error "Offloading needs a 64-bit PHP"
#endif

typedef struct load {
    const char *in;
    HashTable *unlinked;
} load;

static void load_value(load *load, zval *value);
static zend_op_array *load_function(load *load);

/* Handlers expect a literal's hash to be known. */
static zend_string *load_string(load *load)
{
    zend_string *string = vt_get_string(&load->in);
    if (!string) {
        return NULL;
    }
    zend_string_hash_val(string);
    return zend_new_interned_string(string);
}

static void *load_copy(load *load, size_t size)
{
    if (size == 0) {
        return NULL;
    }
    void *copy = emalloc(size);
    vt_get(&load->in, copy, size);
    return copy;
}

static void load_array(load *load, zval *array)
{
    uint32_t count = vt_get_number(&load->in);
    array_init_size(array, count);
    while (count-- > 0) {
        zval element;
        zend_string *key = load_string(load);
        if (key) {
            load_value(load, &element);
            zend_hash_add_new(Z_ARR_P(array), key, &element);
            zend_string_release(key);
        } else {
            zend_ulong index;
            vt_get(&load->in, &index, sizeof(index));
            load_value(load, &element);
            zend_hash_index_update(Z_ARR_P(array), index, &element);
        }
    }
    vt_get(&load->in, &Z_ARR_P(array)->nNextFreeElement, sizeof(zend_long));
    if (!zend_hash_num_elements(Z_ARR_P(array)) &&
        Z_ARR_P(array)->nNextFreeElement == zend_empty_array.nNextFreeElement) {
        zend_array_destroy(Z_ARR_P(array));
        ZVAL_EMPTY_ARRAY(array);
    }
}

static zend_ast *load_ast(load *load, zend_arena **scratch)
{
    if (!vt_get_number(&load->in)) {
        return NULL;
    }
    zend_ast head = {.kind = vt_get_number(&load->in)};
    head.attr = vt_get_number(&load->in);
    if (head.kind == ZEND_AST_ZVAL || head.kind == ZEND_AST_CONSTANT) {
        zend_ast_zval *leaf = zend_arena_alloc(scratch, sizeof(*leaf));
        *leaf = (zend_ast_zval){.kind = head.kind, .attr = head.attr};
        load_value(load, &leaf->val);
        return (zend_ast *)leaf;
    }
#if PHP_VERSION_ID >= 80500
    if (head.kind == ZEND_AST_OP_ARRAY) {
        zend_ast_op_array *leaf = zend_arena_alloc(scratch, sizeof(*leaf));
        *leaf = (zend_ast_op_array){.kind = head.kind, .attr = head.attr, .op_array = load_function(load)};
        return (zend_ast *)leaf;
    }
#endif
    head.lineno = vt_get_number(&load->in);
    uint32_t count = vt_get_number(&load->in);
    zend_ast *ast = zend_arena_calloc(scratch, 1, sizeof(zend_ast_list) + count * sizeof(zend_ast *));
    *ast = head;
    if (zend_ast_is_list(ast)) {
        zend_ast_get_list(ast)->children = count;
    }
    zend_ast **children = vt_ast_children(ast, &count);
    for (uint32_t i = 0; i < count; i++) {
        children[i] = load_ast(load, scratch);
    }
    return ast;
}

static void load_expression(load *load, zval *value)
{
    zend_arena *scratch = zend_arena_create(1024);
    zend_ast *ast = load_ast(load, &scratch);
    ZVAL_AST(value, zend_ast_copy(ast));
    zend_ast_destroy(ast);
    zend_arena_destroy(scratch);
}

static void load_value(load *load, zval *value)
{
    Z_TYPE_INFO_P(value) = vt_get_number(&load->in);
    switch (Z_TYPE_P(value)) {
    case IS_LONG:
    case IS_DOUBLE:
        vt_get(&load->in, &value->value, sizeof(value->value));
        break;
    case IS_STRING:
        ZVAL_STR(value, load_string(load));
        break;
    case IS_ARRAY:
        load_array(load, value);
        break;
    case IS_CONSTANT_AST:
        load_expression(load, value);
        break;
    default:
        break;
    }
}

static zend_type load_type(load *load)
{
    zend_type type = {.type_mask = vt_get_number(&load->in)};
    if (ZEND_TYPE_HAS_LIST(type)) {
        uint32_t count = vt_get_number(&load->in);
        zend_type_list *list = emalloc(ZEND_TYPE_LIST_SIZE(count));
        list->num_types = count;
        for (uint32_t i = 0; i < count; i++) {
            list->types[i] = load_type(load);
        }
        type.ptr = list;
    } else if (ZEND_TYPE_HAS_NAME(type)) {
        type.ptr = load_string(load);
        zend_alloc_ce_cache(type.ptr);
    }
    return type;
}

static void load_parameters(load *load, zend_op_array *op_array)
{
    bool returns = op_array->fn_flags & ZEND_ACC_HAS_RETURN_TYPE;
    uint32_t count = vt_arg_info_count(op_array);
    if (count == 0) {
        return;
    }
    zend_arg_info *parameters = ecalloc(count, sizeof(*parameters));
    for (uint32_t i = 0; i < count; i++) {
        parameters[i].name = load_string(load);
        parameters[i].type = load_type(load);
    }
    op_array->arg_info = parameters + returns;
}

static void load_attributes(load *load, zend_op_array *op_array)
{
    for (uint32_t count = vt_get_number(&load->in); count > 0; count--) {
        zend_string *name = load_string(load);
        uint32_t numbers[4];
        vt_get(&load->in, numbers, sizeof(numbers));
        zend_attribute *attribute =
            zend_add_attribute(&op_array->attributes, name, numbers[0], numbers[1], numbers[2], numbers[3]);
        zend_string_release(name);
        for (uint32_t i = 0; i < attribute->argc; i++) {
            attribute->args[i].name = load_string(load);
            load_value(load, &attribute->args[i].value);
        }
    }
}

static void load_static_variables(load *load, zend_op_array *op_array)
{
    uint32_t count = vt_get_number(&load->in);
    op_array->static_variables = count > 0 ? zend_new_array(count) : NULL;
    while (count-- > 0) {
        zend_string *name = load_string(load);
        zval value;
        load_value(load, &value);
        zend_hash_add_new(op_array->static_variables, name, &value);
        zend_string_release(name);
    }
}

static void load_opcodes(load *load, zend_op_array *op_array)
{
    op_array->last = vt_get_number(&load->in);
    op_array->last_literal = (int)vt_get_number(&load->in);
    size_t literal_room = op_array->last_literal + vt_get_number(&load->in);
    size_t opcodes_size = op_array->last * sizeof(zend_op);
    op_array->opcodes = ecalloc(1, opcodes_size + literal_room * sizeof(zval));
    op_array->literals = (zval *)(op_array->opcodes + op_array->last);

    vt_get(&load->in, op_array->opcodes, opcodes_size);
    for (zend_op *opline = op_array->opcodes; opline < op_array->opcodes + op_array->last; opline++) {
        if (opline->op1_type == IS_CONST) {
            ZEND_PASS_TWO_UPDATE_CONSTANT(op_array, opline, opline->op1);
        }
        if (opline->op2_type == IS_CONST) {
            ZEND_PASS_TWO_UPDATE_CONSTANT(op_array, opline, opline->op2);
        }
    }
    for (zval *literal = op_array->literals; literal < op_array->literals + op_array->last_literal; literal++) {
        load_value(load, literal);
        if (Z_TYPE_P(literal) == IS_CONSTANT_AST || Z_TYPE_P(literal) == IS_LONG) {
            Z_EXTRA_P(literal) = vt_get_number(&load->in);
        }
    }
}

static zend_op_array *load_function(load *load)
{
    const char **in = &load->in;
    zend_op_array *op_array = zend_arena_calloc(&CG(arena), 1, sizeof(*op_array));
    zend_hash_next_index_insert_ptr(load->unlinked, op_array);
    op_array->type = ZEND_USER_FUNCTION;
    op_array->refcount = emalloc(sizeof(*op_array->refcount));
    *op_array->refcount = 1;

    vt_get(in, op_array->arg_flags, sizeof(op_array->arg_flags));
    op_array->fn_flags = vt_get_number(in);
    op_array->num_args = vt_get_number(in);
    op_array->required_num_args = vt_get_number(in);
    op_array->T = vt_get_number(in);
    op_array->cache_size = (int)vt_get_number(in);
    op_array->line_start = vt_get_number(in);
    op_array->line_end = vt_get_number(in);
    op_array->function_name = load_string(load);
    op_array->filename = load_string(load);
    op_array->doc_comment = load_string(load);

    load_parameters(load, op_array);
    op_array->last_var = (int)vt_get_number(in);
    op_array->vars = op_array->last_var > 0 ? safe_emalloc(op_array->last_var, sizeof(zend_string *), 0) : NULL;
    for (int i = 0; i < op_array->last_var; i++) {
        op_array->vars[i] = load_string(load);
    }
    op_array->last_live_range = (int)vt_get_number(in);
    op_array->live_range = load_copy(load, op_array->last_live_range * sizeof(zend_live_range));
    op_array->last_try_catch = (int)vt_get_number(in);
    op_array->try_catch_array = load_copy(load, op_array->last_try_catch * sizeof(zend_try_catch_element));

    load_attributes(load, op_array);
    load_static_variables(load, op_array);
    load_opcodes(load, op_array);
    uint32_t inner = op_array->num_dynamic_func_defs = vt_get_number(in);
    op_array->dynamic_func_defs = inner > 0 ? safe_emalloc(inner, sizeof(zend_op_array *), 0) : NULL;
    for (uint32_t i = 0; i < inner; i++) {
        op_array->dynamic_func_defs[i] = load_function(load);
    }
    return op_array;
}

zend_op_array *vt_op_array_load(const zend_string *bytes, HashTable *unlinked)
{
    return load_function(&(load){ZSTR_VAL(bytes), unlinked});
}

void vt_op_array_free_closure(zend_op_array *op_array)
{
#if PHP_VERSION_ID < 80500
    /* Before 8.5 each Closure replaces these with its own, so the last one to go would not free them. */
    if (op_array->static_variables) {
        zend_array_destroy(op_array->static_variables);
        op_array->static_variables = NULL;
    }
#endif
    destroy_op_array(op_array);
}
