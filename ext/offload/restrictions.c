#include "ext/offload/restrictions.h"

#include "ext/engine/disabled.h"
#include "ext/offload/configuration.h"

/* The string is a series of records: one of these letters, a name, a zero byte, a value, a zero byte. */
typedef enum record_kind {
    FUNCTION = 'f',
    DISABLED_CLASS = 'c',
    SETTING = 's',
    LOCKED_SETTING = 'l',
    LOCK_WITHOUT_VALUE = 'n',
} record_kind;

typedef struct record {
    record_kind kind;
    const char *name, *value;
} record;

static void write_record(smart_str *records, record_kind kind, const zend_string *name, const char *value)
{
    smart_str_appendc_ex(records, (char)kind, true);
    smart_str_appendl_ex(records, ZSTR_VAL(name), ZSTR_LEN(name) + 1, true);
    smart_str_appendl_ex(records, value, strlen(value) + 1, true);
}

/* Advances CURRENT, which starts zeroed. False at the end. */
static bool next_record(const zend_string *records, record *current)
{
    const char *start = current->value ? strchr(current->value, '\0') + 1 : ZSTR_VAL(records);
    if (start == ZSTR_VAL(records) + ZSTR_LEN(records)) {
        return false;
    }
    *current = (record){.kind = (record_kind)*start, .name = start + 1, .value = strchr(start, '\0') + 1};
    return true;
}

static void write_settings(smart_str *records, const char *open_basedir)
{
    const zend_ini_entry *entry;
    ZEND_HASH_FOREACH_PTR(EG(ini_directives), entry)
        const zend_string *start = entry->modified ? entry->orig_value : entry->value;
        const char *value = start ? ZSTR_VAL(start) : NULL;
        if (open_basedir && zend_string_equals_literal(entry->name, "open_basedir")) {
            value = open_basedir;
        }
        bool is_locked = (entry->modified ? entry->orig_modifiable : entry->modifiable) == ZEND_INI_SYSTEM;
        if (value) {
            write_record(records, is_locked ? LOCKED_SETTING : SETTING, entry->name, value);
        } else if (is_locked) {
            write_record(records, LOCK_WITHOUT_VALUE, entry->name, "");
        }
    ZEND_HASH_FOREACH_END();
}

zend_string *vt_restrictions_capture(const char *open_basedir)
{
    smart_str records = {0};
    smart_str_alloc(&records, 64 << 10, true);
    write_settings(&records, open_basedir);

    const zend_function *function;
    ZEND_HASH_MAP_FOREACH_PTR(CG(function_table), function)
        if (function->type == ZEND_INTERNAL_FUNCTION) {
            write_record(&records, FUNCTION, function->common.function_name, "");
        }
    ZEND_HASH_FOREACH_END();

    const zend_string *name;
    const zval *class;
    ZEND_HASH_MAP_FOREACH_STR_KEY_VAL(CG(class_table), name, class)
        if (Z_TYPE_P(class) != IS_ALIAS_PTR && vt_class_is_disabled(Z_PTR_P(class))) {
            write_record(&records, DISABLED_CLASS, name, "");
        }
    ZEND_HASH_FOREACH_END();
    smart_str_0(&records);
    return records.s;
}

void vt_restrictions_impose_builtins(const zend_string *restrictions)
{
    HashTable allowed;
    zend_hash_init(&allowed, zend_hash_num_elements(CG(function_table)), NULL, NULL, true);
    for (record each = {0}; next_record(restrictions, &each);) {
        if (each.kind == FUNCTION) {
            char *key = zend_str_tolower_dup(each.name, strlen(each.name));
            zend_hash_str_add_empty_element(&allowed, key, strlen(key));
            efree(key);
        } else if (each.kind == DISABLED_CLASS) {
            vt_class_disable(each.name);
        }
    }
    vt_functions_disable_others(&allowed);
    zend_hash_destroy(&allowed);
}

/* As php-fpm sets a pool's value. */
static void set_starting_value(zend_ini_entry *entry, const char *text)
{
    if (entry->value && strcmp(ZSTR_VAL(entry->value), text) == 0) {
        return;
    }
    zend_string *value = zend_string_init(text, strlen(text), true), *unused = value;
    if (!entry->on_modify || entry->on_modify(entry, value, entry->mh_arg1, entry->mh_arg2, entry->mh_arg3,
                                              ZEND_INI_STAGE_ACTIVATE) == SUCCESS) {
        unused = entry->value;
        entry->value = value;
    }
    if (unused) {
        zend_string_release(unused);
    }
}

void vt_restrictions_impose_settings(const zend_string *restrictions)
{
    for (record each = {0}; next_record(restrictions, &each);) {
        if (each.kind == FUNCTION || each.kind == DISABLED_CLASS || vt_configuration_overrides(each.name)) {
            continue;
        }
        zend_ini_entry *entry = zend_hash_str_find_ptr(EG(ini_directives), each.name, strlen(each.name));
        if (entry && each.kind != LOCK_WITHOUT_VALUE && !entry->modified) {
            set_starting_value(entry, each.value);
        }
        if (entry && each.kind != SETTING) {
            entry->modifiable = entry->orig_modifiable = ZEND_INI_SYSTEM;
        }
    }
}
