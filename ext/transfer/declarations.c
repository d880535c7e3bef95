#include "ext/transfer/declarations.h"

#include "ext/engine/builtin.h"
#include "ext/engine/script.h"
#include "ext/transfer/file_versions.h"

ZEND_TLS HashTable *scripts;
ZEND_TLS bool is_declaring;

static void free_script(zval *slot)
{
    vt_script_free(Z_PTR_P(slot));
}

static zend_op_array *compile(zend_string *path, uint64_t version)
{
    zend_file_handle file;
    zend_stream_init_filename_ex(&file, path);
    vt_silence silence; /* The caller has had the compiler's warnings. */
    vt_silence_begin(&silence);
    is_declaring = true;
    zend_op_array *script = vt_file_has_version(&file, version) ? vt_script_compile(&file) : NULL;
    is_declaring = false;
    vt_silence_end(&silence);
    zend_destroy_file_handle(&file);
    return script;
}

bool vt_declare_file(zend_string *path, uint64_t version)
{
    if (zend_hash_exists(&EG(included_files), path)) {
        return true;
    }
    zend_op_array *script = vt_file_versions_in_worker() && vt_path_is_builtin(path) ? compile(path, version) : NULL;
    if (!script) {
        zend_hash_del(&EG(included_files), path);
        return false;
    }
    if (!scripts) {
        ALLOC_HASHTABLE(scripts);
        zend_hash_init(scripts, 0, NULL, free_script, false);
    }
    zend_hash_add_new_ptr(scripts, path, script);
    zend_hash_add_empty_element(&EG(included_files), path);
    return true;
}

bool vt_is_declaring(void)
{
    return is_declaring;
}

HashTable *vt_declared_files(void)
{
    return scripts;
}

void vt_declarations_deactivate(void)
{
    if (scripts) {
        zend_hash_destroy(scripts);
        FREE_HASHTABLE(scripts);
        scripts = NULL;
    }
}
