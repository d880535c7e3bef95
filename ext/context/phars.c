#include "ext/context/phars.h"

#include "ext/engine/arrays.h"
#include "ext/engine/hooks.h"

ZEND_TLS zend_array *opened;
static zend_class_entry *phar_class;
static zif_handler map_phar, load_phar;

zend_array *vt_phars_current(void)
{
    return opened ? opened : (zend_array *)&zend_empty_array;
}

bool vt_phars_adopt(zend_array *phars)
{
    zend_string *path;
    zval *alias;
    ZEND_HASH_FOREACH_STR_KEY_VAL(phars, path, alias)
        if (!zend_hash_exists(vt_phars_current(), path) && !EG(exception)) {
            zval name;
            ZVAL_STR(&name, path);
            zend_call_method_with_2_params(NULL, phar_class, NULL, "loadphar", NULL, &name, alias);
        }
    ZEND_HASH_FOREACH_END();
    return !EG(exception);
}

static void note_phar(const char *path, zend_execute_data *call, uint32_t alias_position)
{
    char absolute[MAXPATHLEN];
    if (EG(exception) || !expand_filepath(path, absolute)) {
        return;
    }
    zval *alias =
        ZEND_CALL_NUM_ARGS(call) >= alias_position ? ZEND_CALL_ARG(call, alias_position) : &EG(uninitialized_zval);
    vt_array_assign_new(&opened, zend_array_dup(vt_phars_current()));
    Z_TRY_ADDREF_P(alias);
    zend_hash_str_update(opened, absolute, strlen(absolute), alias);
}

static ZEND_NAMED_FUNCTION(note_map_phar)
{
    map_phar(execute_data, return_value);
    note_phar(zend_get_executed_filename(), execute_data, 1);
}

static ZEND_NAMED_FUNCTION(note_load_phar)
{
    load_phar(execute_data, return_value);
    if (!EG(exception) && Z_TYPE_P(ZEND_CALL_ARG(execute_data, 1)) == IS_STRING) {
        note_phar(Z_STRVAL_P(ZEND_CALL_ARG(execute_data, 1)), execute_data, 2);
    }
}

void vt_phars_wrap_methods(void)
{
    phar_class = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("phar"));
    if (phar_class && phar_class->type == ZEND_INTERNAL_CLASS) {
        map_phar = vt_function_hook(&phar_class->function_table, "mapphar", note_map_phar);
        load_phar = vt_function_hook(&phar_class->function_table, "loadphar", note_load_phar);
    }
}

void vt_phars_deactivate(void)
{
    vt_array_assign(&opened, NULL);
}
