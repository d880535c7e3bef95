#include "ext/offload/configuration.h"

#include <dlfcn.h>
#include <php_ini.h>
#include <zend_extensions.h>

static const struct {
    const char *name, *value;
} overrides[] = {
    {"display_startup_errors", "0"}, {"max_execution_time", "0"},      {"max_input_time", "-1"},
    {"output_buffering", "0"},       {"output_handler", ""},           {"session.auto_start", "0"},
    {"zend.signal_check", "0"},      {"zlib.output_compression", "0"},
};

/* A library may have been loaded by a path relative to this, which the script has since left. */
static char first_directory[MAXPATHLEN];

void vt_configuration_startup(void)
{
    if (!getcwd(first_directory, sizeof(first_directory))) {
        first_directory[0] = '\0';
    }
}

/* Between single quotes nothing is special, and pieces that touch are joined. */
static void write_quoted(smart_str *ini, const char *text)
{
    while (*text) {
        size_t length = strcspn(text, "'");
        if (length > 0) {
            smart_str_appendc(ini, '\'');
            smart_str_appendl(ini, text, length);
            smart_str_appendc(ini, '\'');
        } else {
            smart_str_appends(ini, "\"'\"");
        }
        text += MAX(length, 1);
    }
}

static void write_setting(smart_str *ini, const char *name, const char *value)
{
    smart_str_append_printf(ini, "%s=", name);
    write_quoted(ini, value);
    smart_str_appendc(ini, '\n');
}

/* Names the library that holds ADDRESS, unless that is PHP itself. */
static void write_library(smart_str *ini, const char *directive, const void *address)
{
    Dl_info library, engine;
    if (dladdr(address, &library) && dladdr(zend_hash_find, &engine) && library.dli_fbase != engine.dli_fbase) {
        bool is_relative = library.dli_fname[0] != '/';
        zend_string *path =
            zend_strpprintf(0, "%s%s%s", is_relative ? first_directory : "", is_relative ? "/" : "", library.dli_fname);
        write_setting(ini, directive, ZSTR_VAL(path));
        zend_string_release(path);
    }
}

static void write_extensions(smart_str *ini)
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
}

static void write_array(smart_str *ini, const char *name, HashTable *elements)
{
    zend_ulong index;
    const zend_string *key;
    const zval *element;
    ZEND_HASH_FOREACH_KEY_VAL(elements, index, key, element)
        if (Z_TYPE_P(element) == IS_STRING) {
            smart_str_append_printf(ini, "%s[", name);
            key ? write_quoted(ini, ZSTR_VAL(key)) : smart_str_append_long(ini, (zend_long)index);
            write_setting(ini, "]", Z_STRVAL_P(element));
        }
    ZEND_HASH_FOREACH_END();
}

/* What no extension has registered, and get_cfg_var() reads. */
static void write_unregistered(smart_str *ini)
{
    zend_string *name;
    const zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(php_ini_get_configuration_hash(), name, value)
        /* A [PATH=...] section is kept here too, and only its name can have a character that ends a key. */
        if (!name || zend_hash_exists(EG(ini_directives), name) || strpbrk(ZSTR_VAL(name), "=\t;&|^$~(){}!\"[")) {
            continue;
        }
        if (Z_TYPE_P(value) == IS_ARRAY) {
            write_array(ini, ZSTR_VAL(name), Z_ARR_P(value));
        } else {
            write_setting(ini, ZSTR_VAL(name), Z_STRVAL_P(value));
        }
    ZEND_HASH_FOREACH_END();
}

/* Defaults are interned. What php-fpm sets for a pool is not, and is missing from the configuration. */
static void write_registered(smart_str *ini)
{
    const zend_ini_entry *entry;
    ZEND_HASH_FOREACH_PTR(EG(ini_directives), entry)
        const zend_string *value = entry->modified ? entry->orig_value : entry->value;
        if (value && (cfg_get_entry_ex(entry->name) || !ZSTR_IS_INTERNED(value))) {
            write_setting(ini, ZSTR_VAL(entry->name), ZSTR_VAL(value));
        }
    ZEND_HASH_FOREACH_END();
}

void vt_configuration_write(smart_str *ini)
{
    write_extensions(ini);
    write_unregistered(ini);
    write_registered(ini);
    for (size_t i = 0; i < sizeof(overrides) / sizeof(overrides[0]); i++) {
        write_setting(ini, overrides[i].name, overrides[i].value);
    }
    /* The real one comes with the restrictions, after preloading. Any value has PHP turn its realpath cache off. */
    write_setting(ini, "open_basedir", PG(open_basedir) && *PG(open_basedir) ? "/" : "");
}

bool vt_configuration_overrides(const char *name)
{
    for (size_t i = 0; i < sizeof(overrides) / sizeof(overrides[0]); i++) {
        if (strcmp(name, overrides[i].name) == 0) {
            return true;
        }
    }
    return false;
}
