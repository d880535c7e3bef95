#include "ext/context/process_state.h"

#include "ext/context/thread_state.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"

#include <SAPI.h>
#include <php_open_temporary_file.h>

ZEND_TLS bool was_set;
ZEND_TLS zend_array *server_variables; /* In a worker: what getenv() gets from the caller's web server. */
ZEND_TLS zend_array *text_domains;     /* A gettext function's name => domain => the value that it bound. */

/* Stays null if the directory has been deleted. */
void vt_directory_capture(zval *value)
{
    char path[MAXPATHLEN];
    if (VCWD_GETCWD(path, sizeof(path))) {
        ZVAL_STRING(value, path);
    }
}

/* In a deleted directory no relative path exists, as for the caller. */
static bool enter_deleted_directory(void)
{
    char path[MAXPATHLEN];
    snprintf(path, sizeof(path), "%s/voltaic-XXXXXX", php_get_temporary_directory());
    if (!mkdtemp(path)) {
        return false;
    }
    bool entered = VCWD_CHDIR(path) == 0;
    rmdir(path);
    return entered;
}

bool vt_directory_apply(const zval *value)
{
    char path[MAXPATHLEN];
    bool exists = VCWD_GETCWD(path, sizeof(path));
    if (Z_TYPE_P(value) != IS_STRING) {
        return !exists || enter_deleted_directory();
    }
    return (exists && strcmp(path, Z_STRVAL_P(value)) == 0) || VCWD_CHDIR(Z_STRVAL_P(value)) == 0 ||
           (errno == ENOENT && enter_deleted_directory());
}

void vt_umask_capture(zval *value)
{
    if (!vt_thread_shares_umask()) {
        ZVAL_LONG(value, umask(077));
        umask(Z_LVAL_P(value));
    }
}

bool vt_umask_apply(const zval *value)
{
    if (Z_TYPE_P(value) == IS_LONG && !vt_thread_shares_umask()) {
        umask(Z_LVAL_P(value));
    }
    return true;
}

/* What getenv() lists beyond the process's ENVIRONMENT. */
static zend_array *list_server_variables(const zend_array *environment)
{
    if (server_variables) {
        return zend_array_dup(server_variables);
    }
    zval all;
    if (!sapi_module.getenv || !vt_builtin_call("getenv", NULL, 0, &all)) {
        return zend_new_array(0);
    }
    zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(Z_ARR(all), name, value)
        zval *own = name ? zend_hash_find(environment, name) : NULL;
        if (own && zend_is_identical(own, value)) {
            zend_hash_del(Z_ARR(all), name);
        }
    ZEND_HASH_FOREACH_END();
    return Z_ARR(all);
}

void vt_variables_capture(zval *value)
{
    zend_array *environment = vt_thread_variables ? zend_array_dup(vt_thread_variables) : vt_process_variables();
    array_init(value);
    add_next_index_array(value, environment);
    add_next_index_array(value, list_server_variables(environment));
}

/* PHP's putenv() owns the strings, and calls tzset() where needed. */
static bool put_variable(const zend_string *name, const zval *value)
{
    zval assignment;
    ZVAL_STR(&assignment,
             zend_strpprintf(0, "%s%s%s", ZSTR_VAL(name), value ? "=" : "", value ? Z_STRVAL_P(value) : ""));
    bool succeeded = vt_builtin_call("putenv", &assignment, 1, NULL);
    vt_clear_value(&assignment);
    return succeeded;
}

bool vt_variables_apply(const zval *value)
{
    zend_array *wanted = Z_ARR_P(zend_hash_index_find(Z_ARR_P(value), 0));
    vt_array_assign(&server_variables, Z_ARR_P(zend_hash_index_find(Z_ARR_P(value), 1)));
    if (vt_thread_variables) {
        vt_array_assign_new(&vt_thread_variables, zend_array_dup(wanted));
        return true;
    }
    zend_array *present = vt_process_variables(), *differing = vt_variables_differing(present, wanted);
    bool succeeded = true;
    zend_string *name;
    ZEND_HASH_FOREACH_STR_KEY(differing, name)
        succeeded &= put_variable(name, zend_hash_find(wanted, name));
    ZEND_HASH_FOREACH_END();
    zend_array_destroy(differing);
    zend_array_destroy(present);
    return succeeded;
}

/* "0" only asks. */
static void call_setlocale(int category, zend_string *name, zval *result)
{
    zval arguments[2];
    ZVAL_LONG(&arguments[0], category);
    ZVAL_STR(&arguments[1], name);
    vt_builtin_call("setlocale", arguments, 2, result);
}

void vt_locale_capture(zval *value)
{
    array_init(value);
    for (size_t i = 0; i < VT_LOCALE_CATEGORIES; i++) {
        call_setlocale(vt_locale_categories[i].number, ZSTR_CHAR('0'),
                       zend_hash_next_index_insert(Z_ARR_P(value), &EG(uninitialized_zval)));
    }
}

bool vt_locale_apply(const zval *value)
{
    bool succeeded = true;
    for (size_t i = 0; i < VT_LOCALE_CATEGORIES; i++) {
        zval *wanted = zend_hash_index_find(Z_ARR_P(value), i), name;
        call_setlocale(vt_locale_categories[i].number, ZSTR_CHAR('0'), &name);
        if (Z_TYPE_P(wanted) == IS_STRING && !zend_is_identical(&name, wanted)) {
            vt_clear_value(&name);
            call_setlocale(vt_locale_categories[i].number, Z_STR_P(wanted), &name);
            succeeded &= Z_TYPE(name) == IS_STRING;
        }
        vt_clear_value(&name);
    }
    return succeeded;
}

void vt_text_domains_capture(zval *value)
{
    ZVAL_ARR(value, text_domains ? zend_array_dup(text_domains) : zend_new_array(0));
    zval domain;
    vt_builtin_call("textdomain", &EG(uninitialized_zval), 1, &domain);
    zend_hash_index_update(Z_ARR_P(value), 0, &domain);
}

bool vt_text_domains_apply(const zval *value)
{
    if (vt_thread_variables) {
        return true; /* The C library has one set for all threads. */
    }
    zend_string *function;
    zval *bindings, *binding;
    ZEND_HASH_FOREACH_STR_KEY_VAL(Z_ARR_P(value), function, bindings)
        if (!function) {
            vt_builtin_call("textdomain", bindings, 1, NULL);
            continue;
        }
        zend_string *domain;
        ZEND_HASH_FOREACH_STR_KEY_VAL(Z_ARR_P(bindings), domain, binding)
            zval arguments[2] = {[1] = *binding};
            ZVAL_STR(&arguments[0], domain);
            vt_builtin_call(ZSTR_VAL(function), arguments, 2, NULL);
        ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_END();
    return true;
}

bool vt_process_state_changed(void)
{
    return was_set;
}

void vt_process_state_mark(void)
{
    was_set = false;
}

static ZEND_NAMED_FUNCTION(note_setter)
{
    was_set |= ZEND_NUM_ARGS() > 0;
    vt_builtin_proceed(execute_data, return_value);
}

/* No function lists the bound domains. */
static ZEND_NAMED_FUNCTION(note_binding)
{
    note_setter(execute_data, return_value);
    const zval *domain = ZEND_CALL_ARG(execute_data, 1);
    if (Z_TYPE_P(return_value) == IS_STRING && Z_TYPE_P(domain) == IS_STRING) {
        text_domains = text_domains ? text_domains : zend_new_array(0);
        zval *bindings = zend_hash_lookup(text_domains, EX(func)->common.function_name);
        if (Z_TYPE_P(bindings) == IS_NULL) {
            array_init(bindings);
        }
        SEPARATE_ARRAY(bindings);
        Z_TRY_ADDREF_P(return_value);
        zend_hash_update(Z_ARR_P(bindings), Z_STR_P(domain), return_value);
    }
}

static ZEND_NAMED_FUNCTION(wrap_putenv)
{
    was_set = true;
    (vt_thread_variables ? vt_thread_putenv : vt_builtin_proceed)(execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(wrap_setlocale)
{
    was_set = true;
    (vt_thread_variables ? vt_thread_setlocale : vt_builtin_proceed)(execute_data, return_value);
}

static ZEND_NAMED_FUNCTION(wrap_getenv)
{
    if (EXPECTED(!server_variables)) {
        vt_builtin_proceed(execute_data, return_value);
        return;
    }
    zend_string *name = NULL;
    bool local_only = false;
    ZEND_PARSE_PARAMETERS_START(0, 2)
        Z_PARAM_OPTIONAL
        Z_PARAM_STR_OR_NULL(name);
        Z_PARAM_BOOL(local_only)
    ZEND_PARSE_PARAMETERS_END();
    if (!name) {
        RETVAL_ARR(vt_thread_variables ? zend_array_dup(vt_thread_variables) : vt_process_variables());
        zend_hash_merge(Z_ARR_P(return_value), server_variables, zval_add_ref, true);
        zend_array *by_string_keys = Z_ARR_P(return_value);
        RETVAL_ARR(zend_proptable_to_symtable(by_string_keys, true));
        zend_array_destroy(by_string_keys);
        return;
    }
    /* PHP does not let a client's Proxy header pass for that variable. */
    local_only |= zend_string_equals_literal_ci(name, "HTTP_PROXY");
    const zval *value = local_only ? NULL : zend_symtable_find(server_variables, name);
    value = !value && vt_thread_variables ? zend_hash_find(vt_thread_variables, name) : value;
    if (value) {
        RETURN_COPY(value);
    }
    const char *text = vt_thread_variables ? NULL : getenv(ZSTR_VAL(name));
    if (text) {
        RETURN_STRING(text);
    }
    RETURN_FALSE;
}

void vt_process_state_wrap_builtins(void)
{
    vt_builtins_wrap((const char *const[]){"chdir", "chroot", "textdomain", "umask", NULL}, note_setter);
    vt_builtins_wrap((const char *const[]){"bind_textdomain_codeset", "bindtextdomain", NULL}, note_binding);
    vt_builtins_wrap((const char *const[]){"putenv", NULL}, wrap_putenv);
    vt_builtins_wrap((const char *const[]){"getenv", NULL}, wrap_getenv);
    vt_builtins_wrap((const char *const[]){"setlocale", NULL}, wrap_setlocale);
    vt_thread_state_wrap_builtins();
}

void vt_process_state_deactivate(void)
{
    vt_array_assign(&server_variables, NULL);
    vt_array_assign(&text_domains, NULL);
    vt_thread_state_deactivate();
}
