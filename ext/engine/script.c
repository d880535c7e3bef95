#include "ext/engine/script.h"

#include "ext/engine/call_stack.h"

#include <zend_observer.h>

bool vt_require_once(zend_string *path, HashTable *variables)
{
    zend_string *resolved = zend_resolve_path(path);
    bool included = resolved && zend_hash_exists(&EG(included_files), resolved);
    if (resolved) {
        zend_string_release(resolved);
    }
    zend_op_array *script = included ? NULL : compile_filename(ZEND_REQUIRE, path);
    if (script) {
        /* zend_execute() would look for the variables of a PHP caller, and there may be none. */
        zend_execute_data *frame = zend_vm_stack_push_call_frame(ZEND_CALL_TOP_CODE | ZEND_CALL_HAS_SYMBOL_TABLE,
                                                                 (zend_function *)script, 0, NULL);
        frame->symbol_table = variables;
        zend_init_code_execute_data(frame, script, NULL);
        ZEND_OBSERVER_FCALL_BEGIN(frame);
        zend_execute_ex(frame);
        zend_vm_stack_free_call_frame(frame);
        vt_script_free(script);
    }
    return !EG(exception);
}

zend_string *vt_included_path(const zend_file_handle *file)
{
    zend_string *path = file->opened_path ? zend_string_copy(file->opened_path) : zend_resolve_path(file->filename);
    return path ? path : zend_string_copy(file->filename);
}

bool vt_script_read(zend_file_handle *file)
{
    /* For the running require_once, opcache would only pretend to open a file that it has. */
    zend_function reader = {.common = {.type = ZEND_INTERNAL_FUNCTION, .function_name = ZSTR_KNOWN(ZEND_STR_REQUIRE)}};
    zend_execute_data *includer = EG(current_execute_data), frame = {.func = &reader, .prev_execute_data = includer};
    EG(current_execute_data) = &frame;
    char *source;
    size_t length;
    bool succeeded = zend_stream_fixup(file, &source, &length) == SUCCESS;
    EG(current_execute_data) = includer;
    if (EG(exception) && vt_frame_is_user(includer)) {
        zend_rethrow_exception(includer);
    }
    return succeeded;
}

bool vt_path_is_builtin(const zend_string *path)
{
    return ZSTR_VAL(path)[0] == '/' || zend_string_starts_with_literal(path, "phar://");
}

zend_op_array *vt_script_compile(zend_file_handle *file)
{
    bool skipped_shebang = CG(skip_shebang);
    CG(skip_shebang) = true;
    zend_op_array *script = zend_compile_file(file, ZEND_INCLUDE);
    CG(skip_shebang) = skipped_shebang;
    return script;
}

void vt_script_free(zend_op_array *script)
{
    zend_destroy_static_vars(script);
    destroy_op_array(script);
    efree(script);
}

bool vt_script_is_cached(const zend_op_array *script)
{
    return !script->refcount;
}

zend_op_array *vt_compile_uncached(zend_file_handle *file, int type)
{
    return compile_file(file, type);
}

bool vt_function_add_name(zend_string *key, zend_op_array *function)
{
    if (!zend_hash_add_ptr(EG(function_table), key, function)) {
        return false;
    }
    ++*function->refcount;
    zend_string_addref(function->function_name);
    return true;
}

void vt_function_remove_name(zend_string *key)
{
    zend_hash_del(EG(function_table), key);
}

void vt_function_table_compact(void)
{
    if (!HT_IS_WITHOUT_HOLES(EG(function_table))) {
        zend_hash_rehash(EG(function_table));
    }
}
