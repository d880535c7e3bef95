/* Rewrites loaded opcodes so that they find their functions and classes in this process. */
#include "ext/engine/op_array.h"

#include "ext/engine/class_table.h"

#include <zend_vm.h>

/* Points operand 2 at COUNT of the spare literals, which it takes over from NAMES. */
static void set_names(zend_op_array *op_array, zend_op *opline, zend_string **names, int count)
{
    opline->op2_type = IS_CONST;
    opline->op2.constant = op_array->last_literal;
    ZEND_PASS_TWO_UPDATE_CONSTANT(op_array, opline, opline->op2);
    for (int i = 0; i < count; i++) {
        zend_string_hash_val(names[i]);
        ZVAL_STR(&op_array->literals[op_array->last_literal], names[i]);
        op_array->last_literal++;
    }
}

static void link_call(zend_op_array *op_array, zend_op *opline, vt_function_resolver resolve_function)
{
    const zval *names = RT_CONSTANT(opline, opline->op2);
    zend_string *key = resolve_function(Z_STR(names[opline->opcode != ZEND_INIT_FCALL]));
    if (!key && opline->opcode == ZEND_INIT_NS_FCALL_BY_NAME) {
        zend_string *global = resolve_function(Z_STR(names[2]));
        if (global) {
            set_names(op_array, opline,
                      (zend_string *[]){zend_string_copy(Z_STR(names[0])), zend_string_copy(Z_STR(names[1])), global},
                      3);
        }
    } else if (key && opline->opcode == ZEND_INIT_FCALL) {
        zend_function *function = zend_hash_find_ptr(EG(function_table), key);
        opline->op1.num = zend_vm_calc_used_stack(opline->extended_value, function);
        set_names(op_array, opline, &key, 1);
    } else if (key || opline->opcode == ZEND_INIT_FCALL) {
        /* INIT_FCALL trusts its function to exist. This one says that it does not. */
        opline->opcode = ZEND_INIT_FCALL_BY_NAME;
        key = key ? key : ZSTR_EMPTY_ALLOC();
        set_names(op_array, opline, (zend_string *[]){zend_string_copy(Z_STR(names[0])), key}, 2);
    }
}

/* The literal by which a declaration finds its class, which was compiled with the file. */
static zval *class_key(const zend_op *opline)
{
    return RT_CONSTANT(opline, opline->op1) + (opline->opcode != ZEND_DECLARE_ANON_CLASS);
}

static bool declares_missing_class(const zend_op *opline)
{
    return vt_op_declares_class(opline) && !vt_class_local_key(Z_STR_P(class_key(opline)));
}

static void link_class(const zend_op *opline)
{
    zend_string *foreign_key = Z_STR_P(class_key(opline));
    ZVAL_STR_COPY(class_key(opline), vt_class_local_key(foreign_key));
    zend_string_release(foreign_key);
}

/* The class stayed behind, so its declaration becomes a search that fails. */
static void unlink_class(zend_op_array *op_array, zend_op *opline)
{
    zend_string *name = zend_strpprintf(0, "declared at %s:%u, which cannot be sent to a worker,",
                                        ZSTR_VAL(op_array->filename), opline->lineno);
    opline->opcode = ZEND_FETCH_CLASS;
    opline->op1_type = IS_UNUSED;
    opline->op1.num = ZEND_FETCH_CLASS_NO_AUTOLOAD | ZEND_FETCH_CLASS_EXCEPTION;
    set_names(op_array, opline, (zend_string *[]){name, zend_string_copy(name)}, 2);
    if (opline->result_type == IS_UNUSED) {
        opline->result.var = EX_NUM_TO_VAR(op_array->last_var + op_array->T++);
    }
    opline->extended_value = op_array->cache_size;
    op_array->cache_size += sizeof(void *);
}

void vt_op_arrays_link(HashTable *unlinked, vt_function_resolver resolve_function)
{
    zend_op_array *op_array;
    /* This can change the size of a frame, which calls to it then record. */
    ZEND_HASH_FOREACH_PTR(unlinked, op_array)
        for (zend_op *opline = op_array->opcodes; opline < op_array->opcodes + op_array->last; opline++) {
            if (declares_missing_class(opline)) {
                unlink_class(op_array, opline);
            } else if (vt_op_declares_class(opline)) {
                link_class(opline);
            }
        }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_PTR(unlinked, op_array)
        for (zend_op *opline = op_array->opcodes; opline < op_array->opcodes + op_array->last; opline++) {
            if (vt_op_names_function(opline)) {
                link_call(op_array, opline, resolve_function);
            }
            zend_vm_set_opcode_handler(opline);
        }
    ZEND_HASH_FOREACH_END();
}

bool vt_op_array_check_declarations(const zend_op_array *op_array)
{
    const zend_op *opline = vt_op_array_find(op_array, declares_missing_class);
    if (!opline) {
        return true;
    }
    bool anonymous = opline->opcode == ZEND_DECLARE_ANON_CLASS;
    zend_throw_error(NULL,
                     "Cannot declare %s%s at %s:%u: a worker can take it only from a file that has not changed, "
                     "and where it is the only such class on its line",
                     anonymous ? "anonymous class" : "class ",
                     anonymous ? "" : Z_STRVAL_P(RT_CONSTANT(opline, opline->op1)), ZSTR_VAL(op_array->filename),
                     opline->lineno);
    return false;
}
