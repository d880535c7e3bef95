#include "ext/offload/configuration.h"

#include <dlfcn.h>
#include <link.h>
#include <php_ini.h>
#include <zend_extensions.h>

/* Between single quotes nothing is special, and pieces that touch are joined. */
static void write_setting(smart_str *ini, const char *name, const char *value)
{
    smart_str_append_printf(ini, "%s=", name);
    while (*value) {
        size_t length = strcspn(value, "'");
        if (length > 0) {
            smart_str_append_printf(ini, "'%.*s'", (int)length, value);
        } else {
            smart_str_appends(ini, "\"'\"");
        }
        value += MAX(length, 1);
    }
    smart_str_appendc(ini, '\n');
}

/*
 * Names the library that holds ADDRESS, unless that is PHP itself. Its origin is absolute even if it was loaded
 * relative to a directory that the script has since left.
 */
static void write_library(smart_str *ini, const char *directive, const void *address)
{
    char directory[PATH_MAX];
    Dl_info ours, engine;
    struct link_map *library;
    if (dladdr1(address, &ours, (void **)&library, RTLD_DL_LINKMAP) && dladdr(&module_registry, &engine) &&
        ours.dli_fbase != engine.dli_fbase && dlinfo(library, RTLD_DI_ORIGIN, directory) == 0) {
        zend_string *path = zend_strpprintf(0, "%s/%s", directory, basename(library->l_name));
        write_setting(ini, directive, ZSTR_VAL(path));
        zend_string_release(path);
    }
}

void vt_configuration_write(smart_str *ini)
{
    for (const zend_llist_element *element = zend_extensions.head; element; element = element->next) {
        write_library(ini, "zend_extension", ((const zend_extension *)element->data)->name);
    }
    const zend_module_entry *module;
    ZEND_HASH_FOREACH_PTR(&module_registry, module)
        if (module->handle) {
            write_library(ini, "extension", module->name);
        }
    ZEND_HASH_FOREACH_END();

    /* Defaults are interned. What php-fpm sets for a pool is not, and is missing from the configuration. */
    const zend_ini_entry *entry;
    ZEND_HASH_FOREACH_PTR(EG(ini_directives), entry)
        const zend_string *value = entry->modified ? entry->orig_value : entry->value;
        if (value && (cfg_get_entry_ex(entry->name) || !ZSTR_IS_INTERNED(value))) {
            write_setting(ini, ZSTR_VAL(entry->name), ZSTR_VAL(value));
        }
    ZEND_HASH_FOREACH_END();

    smart_str_appends(ini, "display_startup_errors=0\nmax_execution_time=0\nmax_input_time=-1\noutput_buffering=0\n"
                           "output_handler=\nsession.auto_start=0\nzlib.output_compression=0\n");
}
