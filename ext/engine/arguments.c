#include "ext/engine/arguments.h"

#include "ext/engine/closures.h"

/* Whether the names are those of the parameters that follow the first COUNT, in that order. */
static bool continues_in_order(const zend_function *function, uint32_t count, HashTable *named)
{
    zend_string *name;
    ZEND_HASH_MAP_FOREACH_STR_KEY(named, name)
        if (function->type != ZEND_USER_FUNCTION || count >= function->op_array.num_args ||
            !zend_string_equals(function->op_array.arg_info[count++].name, name)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

void vt_arguments_pack_array(zval *packed, zend_object *closure, zval *arguments, uint32_t count, HashTable *named)
{
    bool needs_names = named && !continues_in_order(vt_closure_function(closure), count, named);
    HashTable *array = zend_new_array(count + (named ? zend_hash_num_elements(named) : 0));
    zend_hash_real_init_packed(array);
    ZEND_HASH_FILL_PACKED(array)
        for (zval *argument = arguments; argument < arguments + count; argument++) {
            Z_TRY_ADDREF_P(argument);
            ZEND_HASH_FILL_ADD(argument);
        }
        if (named && !needs_names) {
            zval *argument;
            ZEND_HASH_MAP_FOREACH_VAL(named, argument)
                Z_TRY_ADDREF_P(argument);
                ZEND_HASH_FILL_ADD(argument);
            ZEND_HASH_FOREACH_END();
        }
    ZEND_HASH_FILL_END();
    if (needs_names) {
        zend_hash_copy(array, named, zval_add_ref);
    }
    ZVAL_ARR(packed, array);
    Z_EXTRA_P(packed) = VT_ARGUMENTS_ARRAY;
}
