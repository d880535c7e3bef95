/* One compiled function as bytes that hold no pointer, so nothing of opcache or the JIT comes along. */
#ifndef VOLTAIC_ENGINE_OP_ARRAY_H
#define VOLTAIC_ENGINE_OP_ARRAY_H

#include "ext/engine/closures.h"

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

/* For code that was loaded as a closure. Closures that were made from it may live on. */
void vt_op_array_free_closure(zend_op_array *op_array);

/* Returns the key, which the caller then owns, under which a call to NAME finds its function. NULL if there is none. */
typedef zend_string *(*vt_function_resolver)(const zend_string *name);

/* Makes the functions that vt_op_array_load() has listed ready to run. */
void vt_op_arrays_link(HashTable *unlinked, vt_function_resolver resolve_function);

/* Throws an Error and returns false if the code declares a class whose file has not been compiled here. */
bool vt_op_array_check_declarations(const zend_op_array *op_array);

bool vt_op_array_declares_class(const zend_op_array *op_array);

/* Whether the JIT may compile it. It never compiles a copy. */
bool vt_op_array_is_for_jit(const zend_op_array *op_array);

/*
 * The function that a COPY, loaded from BYTES as a closure, was made from, if its file has been compiled here to the
 * same code. It is looked for in the request's functions, the methods of SCOPE, and SCRIPT; those two may be NULL.
 */
zend_op_array *vt_op_array_find_original(const zend_op_array *copy, const zend_string *bytes, zend_class_entry *scope,
                                         zend_op_array *script);

/* Whether vt_op_array_dump() would give these BYTES. */
bool vt_op_array_equals(const zend_op_array *op_array, const zend_string *bytes, bool as_closure);

/* Whether two functions were compiled from the same lines of one file. */
bool vt_op_array_has_same_origin(const zend_op_array *left, const zend_op_array *right);

/* Whether a copy would differ from the function, by having its own static variables or classes. */
bool vt_op_array_has_state(const zend_op_array *op_array);

/* The next four count the functions written inside OP_ARRAY too. The own class is self, static or parent. */
bool vt_op_array_uses_this(const zend_op_array *op_array);
bool vt_op_array_assigns_to_this(const zend_op_array *op_array);
bool vt_op_array_uses_own_class(const zend_op_array *op_array);

/* Adds to NAMES, as keys, the variables that it names with `global` or in $GLOBALS, and the superglobals. */
void vt_op_array_list_globals(const zend_op_array *op_array, HashTable *names);

/* The first variable in "use (&$x)", or NULL. */
const zend_string *vt_op_array_captured_reference(const zend_op_array *op_array);

/* Equal for closures that have the same code, for as long as one of them is pinned. It has no padding. */
typedef struct vt_op_array_identity {
    const void *opcodes;
    uint64_t unevaluated; /* Which static variables are still expressions, and so part of the code. */
} vt_op_array_identity;

vt_op_array_identity vt_op_array_identify(const zend_function *function);

/* Makes PIN a value that keeps FUNCTION's code alive, and none of its values. */
void vt_op_array_pin(zval *pin, zend_function *function);

/* The rest is for this directory. */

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
