#include "ext/context/ini.h"

#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"

/* Unlike the others, this stage lets open_basedir widen and session settings change after output. */
#define STAGE ZEND_INI_STAGE_DEACTIVATE

typedef struct mark {
    const zend_ini_entry *entry;
    zend_string *value; /* Owned, so that its address stays its own. May be NULL. */
} mark;

ZEND_TLS mark *marks;
ZEND_TLS uint32_t mark_count;
ZEND_TLS zend_array *worker_changes; /* Those from before the first task. */

/* These are about a request's client and its lifetime, which a task does not have. */
static bool stays_behind(const zend_string *name)
{
    static const char *const names[] = {
        "max_execution_time",  "max_input_time",         "opcache.revalidate_freq", "output_buffering",
        "output_handler",      "session.auto_start",     "session.save_handler",    "zlib.output_compression",
        "zlib.output_handler", "display_startup_errors",
    };
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        if (strcmp(ZSTR_VAL(name), names[i]) == 0) {
            return true;
        }
    }
    return false;
}

static HashTable *modified_entries(void)
{
    return EG(modified_ini_directives) ? EG(modified_ini_directives) : (HashTable *)&zend_empty_array;
}

void vt_ini_capture(zval *changes)
{
    array_init(changes);
    const zend_ini_entry *entry;
    ZEND_HASH_FOREACH_PTR(modified_entries(), entry)
        if (entry->value && !stays_behind(entry->name)) {
            zval change;
            array_init_size(&change, 2);
            add_next_index_stringl(&change, ZSTR_VAL(entry->value), ZSTR_LEN(entry->value));
            add_next_index_long(&change, entry->modifiable);
            zend_hash_str_add_new(Z_ARR_P(changes), ZSTR_VAL(entry->name), ZSTR_LEN(entry->name), &change);
        }
    ZEND_HASH_FOREACH_END();
}

static bool apply_change(zend_string *name, const zend_array *change)
{
    zend_ini_entry *entry = zend_hash_find_ptr(EG(ini_directives), name);
    zend_string *value = Z_STR_P(zend_hash_index_find(change, 0));
    zend_long modifiable = Z_LVAL_P(zend_hash_index_find(change, 1));
    if (entry && entry->value && zend_string_equals(entry->value, value) && entry->modifiable == modifiable) {
        return true;
    }
    if (!entry || zend_alter_ini_entry_ex(name, value, ZEND_INI_USER, STAGE, true) != SUCCESS) {
        return false;
    }
    entry->modifiable = modifiable;
    return true;
}

const char *vt_ini_apply(zend_array *changes)
{
    if (!worker_changes) {
        zval own;
        vt_ini_capture(&own);
        worker_changes = Z_ARR(own);
    }
    vt_silence silence;
    vt_silence_begin(&silence);
    zend_string *name;
    ZEND_HASH_FOREACH_STR_KEY(modified_entries(), name)
        if (!zend_hash_exists(changes, name) && !zend_hash_exists(worker_changes, name) && !stays_behind(name)) {
            zend_restore_ini_entry(name, STAGE);
            EG(error_reporting) = 0;
        }
    ZEND_HASH_FOREACH_END();
    const char *refused = NULL;
    zend_array *const layers[] = {worker_changes, changes};
    for (size_t i = 0; i < 2; i++) {
        const zval *change;
        ZEND_HASH_FOREACH_STR_KEY_VAL(layers[i], name, change)
            if ((layers[i] == changes || !zend_hash_exists(changes, name)) && !apply_change(name, Z_ARR_P(change))) {
                refused = ZSTR_VAL(name);
            }
            EG(error_reporting) = 0;
        ZEND_HASH_FOREACH_END();
    }
    vt_silence_end(&silence);
    return refused;
}

bool vt_ini_changed(void)
{
    if (zend_hash_num_elements(modified_entries()) != mark_count) {
        return true;
    }
    for (uint32_t i = 0; i < mark_count; i++) {
        if (marks[i].entry->value != marks[i].value || !marks[i].entry->modified) {
            return true;
        }
    }
    return false;
}

static void clear_marks(void)
{
    while (mark_count > 0) {
        vt_clear_string(&marks[--mark_count].value);
    }
    if (marks) {
        efree(marks);
        marks = NULL;
    }
}

void vt_ini_mark(void)
{
    clear_marks();
    marks = safe_emalloc(zend_hash_num_elements(modified_entries()), sizeof(*marks), 0);
    const zend_ini_entry *entry;
    ZEND_HASH_FOREACH_PTR(modified_entries(), entry)
        marks[mark_count++] = (mark){entry, entry->value ? zend_string_copy(entry->value) : NULL};
    ZEND_HASH_FOREACH_END();
}

void vt_ini_deactivate(void)
{
    clear_marks();
    vt_array_assign(&worker_changes, NULL);
}
