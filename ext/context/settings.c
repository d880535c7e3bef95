#include "ext/context/settings.h"

#include "ext/context/ini.h"
#include "ext/context/placeholder.h"
#include "ext/context/process_state.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"

#include <ext/date/php_date.h>
#include <ext/standard/file.h>

#define COUNT(array) (sizeof(array) / sizeof((array)[0]))
#define MYSQLI_DEFAULT_REPORTS 3

/* Each returns its setting when given null, and otherwise changes it. */
static const char *const accessors[] = {
    "libxml_use_internal_errors", "mb_detect_order",         "mb_http_output",
    "mb_internal_encoding",       "mb_regex_encoding",       "mb_regex_set_options",
    "mb_substitute_character",    "spl_autoload_extensions", NULL,
};

static const char *const setters[] = {"date_default_timezone_set", "libxml_set_external_entity_loader", NULL};

/* $_SESSION is no setting: a change to it is meant to last, so it is treated like any global. */
static const char *const superglobal_names[] = {"_SERVER", "_ENV", "_GET", "_POST", "_COOKIE", "_FILES", "_REQUEST"};
#define SUPERGLOBALS COUNT(superglobal_names)

typedef struct settings_state {
    zend_array *current;
    /* What these were when it was current. Holding an array makes PHP copy it on a write, so that its address tells. */
    zval superglobals[SUPERGLOBALS], stream_options;
    uint32_t positions[SUPERGLOBALS]; /* In the symbol table. */
    bool collects_xml_errors;
} settings_state;

ZEND_TLS settings_state state;
ZEND_TLS bool was_set;
ZEND_TLS zend_long mysqli_reports = MYSQLI_DEFAULT_REPORTS;

static zend_date_globals *date_module_globals(void)
{
    const zend_module_entry *date = zend_hash_str_find_ptr(&module_registry, ZEND_STRL("date"));
#ifdef ZTS
    return TSRMG_BULK(*date->globals_id_ptr, zend_date_globals *);
#else
    return date->globals_ptr;
#endif
}

/* Null where date.timezone decides. No function can go back to that. */
static void capture_time_zone(zval *value)
{
    const char *zone = date_module_globals()->timezone;
    if (zone) {
        ZVAL_STRING(value, zone);
    }
}

static bool apply_time_zone(const zval *value)
{
    char **zone = &date_module_globals()->timezone;
    if (*zone) {
        efree(*zone);
    }
    *zone = Z_TYPE_P(value) == IS_STRING ? estrdup(Z_STRVAL_P(value)) : NULL;
    return true;
}

static void capture_entity_loader(zval *value)
{
    vt_builtin_call("libxml_get_external_entity_loader", NULL, 0, value);
}

/* Looking up a class could run PHP code, so only a function's name crosses; anything else becomes a placeholder. */
static bool apply_entity_loader(const zval *value)
{
    zval loader;
    bool needs_class = Z_TYPE_P(value) == IS_ARRAY || (Z_TYPE_P(value) == IS_STRING && strchr(Z_STRVAL_P(value), ':'));
    if (needs_class || !vt_builtin_call("libxml_set_external_entity_loader", value, 1, NULL)) {
        vt_placeholder_new(&loader, ZSTR_INIT_LITERAL("The caller's XML entity loader cannot cross to a task", false));
        vt_builtin_call("libxml_set_external_entity_loader", &loader, 1, NULL);
        vt_clear_value(&loader);
    }
    return true;
}

static void capture_mysqli_reports(zval *value)
{
    ZVAL_LONG(value, mysqli_reports);
}

static bool apply_mysqli_reports(const zval *value)
{
    return Z_LVAL_P(value) == mysqli_reports || vt_builtin_call("mysqli_report", value, 1, NULL);
}

static const zval *stream_options(void)
{
    return FG(default_context) ? &FG(default_context)->options : &EG(uninitialized_zval);
}

static void capture_stream_options(zval *value)
{
    ZVAL_COPY(value, stream_options());
}

static bool apply_stream_options(const zval *value)
{
    if (vt_is_placeholder(value)) {
        return false;
    }
    if (Z_TYPE_P(value) == IS_NULL && !FG(default_context)) {
        return true;
    }
    php_stream_context *context = php_stream_context_from_zval(NULL, false);
    zval previous = context->options;
    ZVAL_ARR(&context->options, Z_TYPE_P(value) == IS_ARRAY ? zend_array_dup(Z_ARR_P(value)) : zend_new_array(0));
    vt_clear_value(&previous);
    return true;
}

static const struct {
    const char *name;
    void (*capture)(zval *value); /* VALUE is null beforehand. */
    bool (*apply)(const zval *value);
} parts[] = {
    {"working directory", vt_directory_capture, vt_directory_apply},
    {"umask", vt_umask_capture, vt_umask_apply},
    {"environment", vt_variables_capture, vt_variables_apply},
    {"locale", vt_locale_capture, vt_locale_apply},
    {"gettext domains", vt_text_domains_capture, vt_text_domains_apply},
    {"time zone", capture_time_zone, apply_time_zone},
    {"XML entity loader", capture_entity_loader, apply_entity_loader},
    {"mysqli report mode", capture_mysqli_reports, apply_mysqli_reports},
    {"default stream context", capture_stream_options, apply_stream_options},
};

static const zval *value_of(const zval *slot)
{
    slot = slot && Z_TYPE_P(slot) == IS_INDIRECT ? Z_INDIRECT_P(slot) : slot;
    return !slot || Z_ISUNDEF_P(slot) ? &EG(uninitialized_zval) : Z_ISREF_P(slot) ? Z_REFVAL_P(slot) : slot;
}

static zval *find_superglobal(size_t index)
{
    return zend_hash_str_find(&EG(symbol_table), superglobal_names[index], strlen(superglobal_names[index]));
}

static bool is_unchanged(void)
{
    if (was_set || !state.current || vt_ini_changed() || vt_process_state_changed() ||
        !vt_is_same_value(stream_options(), &state.stream_options)) {
        return false;
    }
    for (size_t i = 0; i < SUPERGLOBALS; i++) {
        uint32_t position = state.positions[i];
        const zval *slot =
            position < EG(symbol_table).nNumUsed ? &EG(symbol_table).arData[position].val : find_superglobal(i);
        if (!vt_is_same_value(value_of(slot), &state.superglobals[i])) {
            return false;
        }
    }
    return true;
}

static zval *setting_of(const zend_array *settings, const char *name)
{
    return zend_hash_str_find(settings, name, strlen(name));
}

static void assign(zval *slot, const zval *value)
{
    zval previous = *slot;
    ZVAL_COPY(slot, value);
    vt_clear_value(&previous);
}

/* Takes over SETTINGS, which are in force. */
static void mark(zend_array *settings)
{
    vt_array_assign_new(&state.current, settings);
    was_set = false;
    state.collects_xml_errors = zend_is_true(setting_of(settings, "libxml_use_internal_errors"));
    vt_ini_mark();
    vt_process_state_mark();
    assign(&state.stream_options, stream_options());
    for (size_t i = 0; i < SUPERGLOBALS; i++) {
        const zval *slot = find_superglobal(i);
        state.positions[i] = slot ? (const Bucket *)slot - EG(symbol_table).arData : UINT32_MAX;
        assign(&state.superglobals[i], value_of(slot));
    }
}

/* PHP fills some superglobals only when it compiles code that names them. */
static void fill_superglobals(void)
{
    for (size_t i = 0; !state.current && i < SUPERGLOBALS; i++) {
        zend_is_auto_global_str(superglobal_names[i], strlen(superglobal_names[i]));
    }
}

static zval *add_setting(zend_array *settings, const char *name)
{
    return zend_hash_str_add_new(settings, name, strlen(name), &EG(uninitialized_zval));
}

zend_array *vt_settings_current(void)
{
    if (EXPECTED(is_unchanged())) {
        return state.current;
    }
    fill_superglobals();
    zend_array *settings = zend_new_array(0);
    vt_ini_capture(add_setting(settings, "ini"));
    for (size_t i = 0; i < COUNT(parts); i++) {
        parts[i].capture(add_setting(settings, parts[i].name));
    }
    for (const char *const *name = accessors; *name; name++) {
        vt_builtin_call(*name, &EG(uninitialized_zval), 1, add_setting(settings, *name));
    }
    for (size_t i = 0; i < SUPERGLOBALS; i++) {
        zval *setting = add_setting(settings, superglobal_names[i]);
        ZVAL_COPY(setting, value_of(find_superglobal(i)));
    }
    mark(settings);
    return settings;
}

static bool apply_accessor(const char *name, zval *wanted)
{
    zval value;
    bool differs = vt_builtin_call(name, &EG(uninitialized_zval), 1, &value) && !zend_is_identical(&value, wanted);
    vt_clear_value(&value);
    return !differs || vt_builtin_call(name, wanted, 1, NULL);
}

static void apply_superglobal(const char *name, zval *value)
{
    if (Z_TYPE_P(value) == IS_NULL) {
        zend_hash_str_del(&EG(symbol_table), name, strlen(name));
    } else {
        Z_TRY_ADDREF_P(value);
        zend_hash_str_update_ind(&EG(symbol_table), name, strlen(name), value);
    }
}

const char *vt_settings_apply(zend_array *settings)
{
    if (EXPECTED(settings == state.current && is_unchanged())) {
        return NULL;
    }
    fill_superglobals();
    /* First, since the encodings follow default_charset. */
    const char *refused = vt_ini_apply(Z_ARR_P(setting_of(settings, "ini")));
    for (size_t i = 0; i < COUNT(parts); i++) {
        refused = parts[i].apply(setting_of(settings, parts[i].name)) ? refused : parts[i].name;
    }
    for (const char *const *name = accessors; *name; name++) {
        refused = apply_accessor(*name, setting_of(settings, *name)) ? refused : *name;
    }
    for (size_t i = 0; i < SUPERGLOBALS; i++) {
        apply_superglobal(superglobal_names[i], setting_of(settings, superglobal_names[i]));
    }
    const zval *server = setting_of(settings, "_SERVER");
    if (Z_TYPE_P(server) == IS_ARRAY) {
        assign(&PG(http_globals)[TRACK_VARS_SERVER], server); /* Where getopt() looks. */
    }
    mark(vt_array_retain(settings));
    was_set = refused;
    return refused;
}

bool vt_settings_collect_xml_errors(void)
{
    return state.collects_xml_errors;
}

static ZEND_NAMED_FUNCTION(note_setter)
{
    was_set |= ZEND_NUM_ARGS() > 0;
    vt_builtin_proceed(execute_data, return_value);
}

/* No function reports this setting. */
static ZEND_NAMED_FUNCTION(note_mysqli_report)
{
    note_setter(execute_data, return_value);
    if (!EG(exception)) {
        mysqli_reports = zval_get_long(ZEND_CALL_ARG(execute_data, 1));
    }
}

void vt_settings_wrap_builtins(void)
{
    vt_builtins_wrap(accessors, note_setter);
    vt_builtins_wrap(setters, note_setter);
    vt_builtins_wrap((const char *const[]){"mysqli_report", NULL}, note_mysqli_report);
}

void vt_settings_deactivate(void)
{
    vt_array_assign(&state.current, NULL);
    vt_clear_value(&state.stream_options);
    for (size_t i = 0; i < SUPERGLOBALS; i++) {
        vt_clear_value(&state.superglobals[i]);
    }
    mysqli_reports = MYSQLI_DEFAULT_REPORTS;
    vt_ini_deactivate();
}
