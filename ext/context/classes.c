#include "ext/context/classes.h"

#include "ext/context/autoloaders.h"
#include "ext/context/task_scope.h"
#include "ext/engine/arrays.h"
#include "ext/engine/bytes.h"
#include "ext/engine/class_table.h"
#include "ext/transfer/declarations.h"
#include "ext/transfer/file_versions.h"

/* The section is one string of records, since a framework has thousands and each request sends them. */
#define KEY "classes"

typedef struct record {
    enum {
        FILE_RECORD,  /* Its path, nothing, and its version. */
        CLASS_RECORD, /* Its key, its file, and its line. */
        ALIAS_RECORD, /* The alias's key, and the name of the class. */
    } kind;
    uint32_t name_length, target_length;
    uint64_t number;
    const char *name, *target; /* Not among the bytes of a record: these follow it. */
} record;

#define RECORD_SIZE offsetof(record, name)

typedef struct classes_state {
    zend_array *current;
    vt_class_listing listing;
    uint32_t file_count;
    zend_array *inherited; /* In a worker: the caller's section that is part of the current one. */

    zend_array *adopted;   /* The latest task's. */
    zend_array *anonymous; /* Another worker's name for an anonymous class => the class. */
} classes_state;

ZEND_TLS classes_state state;
static vt_autoload_handler run_own_autoloaders;

static const zend_string *bytes_of(const zend_array *section)
{
    return section ? Z_STR_P(zend_hash_str_find(section, ZEND_STRL(KEY))) : ZSTR_EMPTY_ALLOC();
}

static zend_array *callers_section(void)
{
    return vt_task_scope_current ? vt_task_scope_current->sections[VT_SECTION_CLASSES] : state.adopted;
}

static void put_record(smart_str *out, int kind, const zend_string *name, const zend_string *target, uint64_t number)
{
    record head;
    memset(&head, 0, sizeof(head));
    head.kind = kind;
    head.name_length = ZSTR_LEN(name);
    head.target_length = ZSTR_LEN(target);
    head.number = number;
    vt_put(out, &head, RECORD_SIZE);
    vt_put(out, ZSTR_VAL(name), ZSTR_LEN(name));
    vt_put(out, ZSTR_VAL(target), ZSTR_LEN(target));
}

/* Moves to the record after ENTRY, or to the first if that is all zeros. */
static bool next_record(const zend_string *bytes, record *entry)
{
    const char *in = entry->target ? entry->target + entry->target_length : ZSTR_VAL(bytes);
    if (in == ZSTR_VAL(bytes) + ZSTR_LEN(bytes)) {
        return false;
    }
    vt_get(&in, entry, RECORD_SIZE);
    entry->name = in;
    entry->target = in + entry->name_length;
    return true;
}

static bool find_record(const zend_array *section, bool is_file, const zend_string *name, record *entry)
{
    const zend_string *bytes = bytes_of(section);
    for (*entry = (record){0}; next_record(bytes, entry);) {
        if ((entry->kind == FILE_RECORD) == is_file && zend_string_equals_cstr(name, entry->name, entry->name_length)) {
            return true;
        }
    }
    return false;
}

static void put_class(void *out, zend_string *key, const zend_class_entry *class, bool is_alias)
{
    put_record(out, is_alias ? ALIAS_RECORD : CLASS_RECORD, key, is_alias ? class->name : class->info.user.filename,
               class->info.user.line_start);
}

zend_array *vt_classes_current(void)
{
    if (EXPECTED(state.current && state.file_count == zend_hash_num_elements(&EG(included_files)) &&
                 !vt_classes_changed(&state.listing) && state.inherited == callers_section())) {
        return state.current;
    }
    smart_str out = {0};
    vt_array_assign(&state.inherited, callers_section());
    smart_str_append(&out, bytes_of(state.inherited));
    state.file_count = zend_hash_num_elements(&EG(included_files));
    zend_string *path;
    ZEND_HASH_FOREACH_STR_KEY(&EG(included_files), path)
        put_record(&out, FILE_RECORD, path, ZSTR_EMPTY_ALLOC(), vt_file_version(path));
    ZEND_HASH_FOREACH_END();
    vt_classes_list(&state.listing, put_class, &out);
    zval bytes;
    ZVAL_STR(&bytes, smart_str_extract(&out));
    vt_array_assign_new(&state.current, zend_new_array(1));
    zend_hash_str_add_new(state.current, ZEND_STRL(KEY), &bytes);
    return state.current;
}

static bool is_from_another_file(const zend_class_entry *class, const record *entry)
{
    return class && class->type == ZEND_USER_CLASS && entry->kind == CLASS_RECORD &&
           !zend_string_equals_cstr(class->info.user.filename, entry->target, entry->target_length) &&
           !strstr(ZSTR_VAL(class->info.user.filename), "eval()'d code");
}

bool vt_classes_adopt(zend_array *classes, bool is_new_request)
{
    if (EXPECTED(classes == state.adopted)) {
        return true;
    }
    bool is_first = !state.adopted;
    vt_array_assign(&state.adopted, classes);
    const zend_string *bytes = bytes_of(classes);
    record entry = {0};
    while (!is_first && next_record(bytes, &entry)) {
        if (entry.kind == CLASS_RECORD &&
            is_from_another_file(vt_class_declared(entry.name, entry.name_length), &entry)) {
            return false;
        }
    }
    if (!is_new_request || !vt_declared_files()) {
        return true;
    }
    zend_string *path;
    ZEND_HASH_FOREACH_STR_KEY(vt_declared_files(), path)
        if (!find_record(classes, true, path, &entry)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static bool declare_file(zend_string *path, const zend_string *class_name)
{
    record file;
    if (find_record(callers_section(), true, path, &file) && vt_declare_file(path, file.number)) {
        return true;
    }
    zend_throw_error(NULL,
                     "A worker cannot load class %s: the caller has it from %s, which is no file or has changed since",
                     ZSTR_VAL(class_name), ZSTR_VAL(path));
    return false;
}

static zend_class_entry *declare_callers_class(zend_string *name, zend_string *key, const record *entry)
{
    zend_string *target = zend_string_init(entry->target, entry->target_length, false);
    zend_class_entry *class = NULL;
    if (entry->kind == ALIAS_RECORD) {
        class = zend_lookup_class(target);
        if (class && !vt_class_declared(ZSTR_VAL(key), ZSTR_LEN(key))) {
            zend_register_class_alias_ex(ZSTR_VAL(key), ZSTR_LEN(key), class, false);
        }
    } else if (declare_file(target, name) && !(class = vt_class_declared(ZSTR_VAL(key), ZSTR_LEN(key)))) {
        class = vt_class_declare(key, target, entry->number);
    }
    zend_string_release(target);
    return class;
}

static zend_class_entry *autoload(zend_string *name, zend_string *key)
{
    if (EXPECTED(!state.adopted) || !callers_section()) {
        return run_own_autoloaders(name, key);
    }
    /* Autoloaders come first, since they run the code that a class's file has beside the class. */
    zend_class_entry *class = vt_autoloaders_run(name, key, run_own_autoloaders);
    record entry;
    if (EG(exception)) {
        return class;
    }
    if (!find_record(callers_section(), false, key, &entry)) {
        if (!class) {
            vt_autoloaders_explain_miss(name);
        }
        return class;
    }
    if (is_from_another_file(class, &entry)) {
        zend_throw_error(NULL, "The caller has class %s from %.*s, but in a worker an autoloader took it from %s",
                         ZSTR_VAL(name), (int)entry.target_length, entry.target, ZSTR_VAL(class->info.user.filename));
        return NULL;
    }
    return class ? class : declare_callers_class(name, key, &entry);
}

zend_class_entry *vt_class_find(zend_string *name)
{
    zend_string *path = vt_anonymous_class_file(name);
    if (EXPECTED(!path)) {
        return zend_lookup_class(name);
    }
    zend_class_entry *class = state.anonymous ? zend_hash_find_ptr(state.anonymous, name) : NULL;
    if (!class && (zend_hash_exists(&EG(included_files), path) || !state.adopted || declare_file(path, name)) &&
        (class = vt_anonymous_class_declare(name))) {
        state.anonymous = state.anonymous ? state.anonymous : zend_new_array(0);
        zend_hash_update_ptr(state.anonymous, name, class);
    }
    zend_string_release(path);
    return class;
}

void vt_classes_hook_autoloading(void)
{
    run_own_autoloaders = vt_autoload_hook(autoload);
}

void vt_classes_deactivate(void)
{
    vt_array_assign(&state.current, NULL);
    vt_array_assign(&state.inherited, NULL);
    vt_array_assign(&state.adopted, NULL);
    vt_array_assign(&state.anonymous, NULL);
    vt_class_listing_free(&state.listing);
}

void vt_classes_shutdown(void)
{
    if (run_own_autoloaders) {
        vt_autoload_hook(run_own_autoloaders);
    }
}
