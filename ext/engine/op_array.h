/* One compiled function as bytes that hold no pointer, so nothing of opcache or the JIT comes along. */
#ifndef VOLTAIC_ENGINE_OP_ARRAY_H
#define VOLTAIC_ENGINE_OP_ARRAY_H

#include "ext/compat.h"

/* What the linker puts before the key of a function that it has copied. */
#define VT_PRIVATE_PREFIX "\0copy:"

static inline size_t vt_private_prefix_length(const zend_string *name)
{
    size_t length = sizeof(VT_PRIVATE_PREFIX) - 1;
    return ZSTR_LEN(name) > length && memcmp(ZSTR_VAL(name), VT_PRIVATE_PREFIX, length) == 0 ? length : 0;
}

/* How many unused literals a loaded function has at its end, for each opcode that the linker may rewrite. */
#define VT_SPARE_LITERALS 3

/*
 * The same code gives the same bytes. Of a closure's own static variables it writes only the names and what is still
 * to be evaluated. Adds to MENTIONED, unless NULL, the user functions that any string in the code names, by their
 * keys. NULL if a constant in it is an object or is nested too deeply.
 */
zend_string *vt_op_array_dump(const zend_op_array *op_array, bool as_closure, HashTable *mentioned);

/*
 * Free it with destroy_op_array(). Appends it and every function inside it to UNLINKED: their opcodes have no
 * handlers yet.
 */
zend_op_array *vt_op_array_load(const zend_string *bytes, HashTable *unlinked);

/* The first opcode that MATCHES, in OP_ARRAY or in a function written inside it, or NULL. */
const zend_op *vt_op_array_find(const zend_op_array *op_array, bool (*matches)(const zend_op *opline));

static inline bool vt_op_names_function(const zend_op *opline)
{
    return opline->opcode == ZEND_INIT_FCALL || opline->opcode == ZEND_INIT_FCALL_BY_NAME ||
           opline->opcode == ZEND_INIT_NS_FCALL_BY_NAME;
}

static inline bool vt_op_declares_class(const zend_op *opline)
{
    return opline->opcode == ZEND_DECLARE_CLASS || opline->opcode == ZEND_DECLARE_CLASS_DELAYED ||
           opline->opcode == ZEND_DECLARE_ANON_CLASS;
}

/* Of any node but a value, a constant or a function. */
static inline zend_ast **vt_ast_children(zend_ast *ast, uint32_t *count)
{
    bool is_list = zend_ast_is_list(ast);
    *count = is_list ? zend_ast_get_list(ast)->children : zend_ast_get_num_children(ast);
    return is_list ? zend_ast_get_list(ast)->child : ast->child;
}

/* The parameters, and the return type, which sits before them. */
static inline uint32_t vt_arg_info_count(const zend_op_array *op_array)
{
    return op_array->num_args + !!(op_array->fn_flags & ZEND_ACC_HAS_RETURN_TYPE) +
           !!(op_array->fn_flags & ZEND_ACC_VARIADIC);
}

#endif
