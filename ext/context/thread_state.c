#include "ext/context/thread_state.h"

#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"
#include "loop/environ.h"

#include <ext/standard/basic_functions.h>
#include <langinfo.h>
#include <locale.h>
#include <sched.h>

const struct vt_locale_category vt_locale_categories[VT_LOCALE_CATEGORIES] = {
    {LC_CTYPE, LC_CTYPE_MASK, "LC_CTYPE"},
    {LC_NUMERIC, LC_NUMERIC_MASK, "LC_NUMERIC"},
    {LC_TIME, LC_TIME_MASK, "LC_TIME"},
    {LC_COLLATE, LC_COLLATE_MASK, "LC_COLLATE"},
    {LC_MONETARY, LC_MONETARY_MASK, "LC_MONETARY"},
    {LC_MESSAGES, LC_MESSAGES_MASK, "LC_MESSAGES"},
};

TSRM_TLS zend_array *vt_thread_variables;
ZEND_TLS bool shares_umask;
ZEND_TLS locale_t own_locale;

zend_array *vt_process_variables(void)
{
    zend_array *variables = zend_new_array(0);
    tsrm_env_lock();
    for (char **entry = *vt_environ(); entry && *entry; entry++) {
        const char *equals = strchr(*entry, '=');
        if (equals && equals != *entry && !zend_hash_str_exists(variables, *entry, equals - *entry)) {
            zval value;
            ZVAL_STRING(&value, equals + 1);
            zend_hash_str_add_new(variables, *entry, equals - *entry, &value);
        }
    }
    tsrm_env_unlock();
    return variables;
}

zend_array *vt_variables_differing(zend_array *left, zend_array *right)
{
    zend_array *names = zend_new_array(0), *const sides[] = {left, right};
    for (size_t i = 0; i < 2; i++) {
        zend_string *name;
        zval *value;
        ZEND_HASH_FOREACH_STR_KEY_VAL(sides[i], name, value)
            zval *other = zend_hash_find(sides[!i], name);
            if (!other || !zend_is_identical(value, other)) {
                zend_hash_add_empty_element(names, name);
            }
        ZEND_HASH_FOREACH_END();
    }
    return names;
}

void vt_thread_state_begin(void)
{
    vt_thread_variables = vt_process_variables();
    shares_umask = unshare(CLONE_FS) != 0;
    own_locale = duplocale(LC_GLOBAL_LOCALE);
    uselocale(own_locale);
}

bool vt_thread_shares_umask(void)
{
    return shares_umask;
}

void vt_thread_putenv(INTERNAL_FUNCTION_PARAMETERS)
{
    zend_string *assignment;
    ZEND_PARSE_PARAMETERS_START(1, 1)
        Z_PARAM_STR(assignment)
    ZEND_PARSE_PARAMETERS_END();
    const char *name = ZSTR_VAL(assignment);
    size_t length = strcspn(name, "=");
    if (length == 0) {
        zend_argument_value_error(1, "must have a valid syntax");
        RETURN_THROWS();
    }
    if (name[length]) {
        zval value;
        ZVAL_STRING(&value, name + length + 1);
        zend_hash_str_update(vt_thread_variables, name, length, &value);
    } else {
        zend_hash_str_del(vt_thread_variables, name, length);
    }
    RETURN_TRUE;
}

static const char *locale_name(int category)
{
    return nl_langinfo_l(NL_LOCALE_NAME(category), own_locale);
}

/* As setlocale() reports it: one name, or a list if the categories differ. */
static zend_string *describe_locale(zend_long category)
{
    const char *name = locale_name(category == LC_ALL ? LC_CTYPE : (int)category);
    bool is_uniform = true;
    smart_str list = {0};
    for (size_t i = 0; category == LC_ALL && i < VT_LOCALE_CATEGORIES; i++) {
        const char *part = locale_name(vt_locale_categories[i].number);
        is_uniform &= strcmp(part, name) == 0;
        smart_str_append_printf(&list, "%s%s=%s", i ? ";" : "", vt_locale_categories[i].name, part);
    }
    if (is_uniform) {
        smart_str_free(&list);
        smart_str_appends(&list, name);
    }
    return smart_str_extract(&list);
}

static bool change_locale(int mask, const char *name)
{
    locale_t copy = duplocale(own_locale), changed = copy ? newlocale(mask, name, copy) : NULL;
    if (!changed) {
        if (copy) {
            freelocale(copy);
        }
        return false;
    }
    uselocale(changed);
    freelocale(own_locale);
    own_locale = changed;
    if (mask & LC_CTYPE_MASK) {
        const char *ctype = locale_name(LC_CTYPE);
        zend_update_current_locale();
        vt_clear_string(&BG(ctype_string));
        BG(ctype_string) = strcmp(ctype, "C") == 0 ? NULL : zend_string_init(ctype, strlen(ctype), false);
    }
    return true;
}

/* Returns false if the next candidate should be tried. */
static bool try_locale(int mask, zval *candidate)
{
    zend_string *name = zval_try_get_string(candidate);
    bool succeeded = !name || zend_string_equals_literal(name, "0") || change_locale(mask, ZSTR_VAL(name));
    vt_clear_string(&name);
    return succeeded;
}

void vt_thread_setlocale(INTERNAL_FUNCTION_PARAMETERS)
{
    zend_long category;
    zval *arguments, *candidate;
    uint32_t count;
    ZEND_PARSE_PARAMETERS_START(2, -1)
        Z_PARAM_LONG(category)
        Z_PARAM_VARIADIC('+', arguments, count);
    ZEND_PARSE_PARAMETERS_END();
    int mask = 0;
    for (size_t i = 0; i < VT_LOCALE_CATEGORIES; i++) {
        mask |= category == LC_ALL || category == vt_locale_categories[i].number ? vt_locale_categories[i].mask : 0;
    }
    bool found = false;
    for (uint32_t i = 0; mask && !found && i < count; i++) {
        if (Z_TYPE(arguments[i]) != IS_ARRAY) {
            found = try_locale(mask, &arguments[i]);
            continue;
        }
        ZEND_HASH_FOREACH_VAL(Z_ARR(arguments[i]), candidate)
            found = found || try_locale(mask, candidate);
        ZEND_HASH_FOREACH_END();
    }
    if (!found || EG(exception)) {
        RETURN_FALSE;
    }
    RETURN_STR(describe_locale(category));
}

/* A command inherits the process's environment, unless proc_open() is given another. */
static ZEND_NAMED_FUNCTION(check_command_environment)
{
    bool has_own = ZEND_NUM_ARGS() >= 5 && Z_TYPE_P(ZEND_CALL_ARG(execute_data, 5)) == IS_ARRAY;
    if (vt_thread_variables && !has_own) {
        zend_array *inherited = vt_process_variables();
        zend_array *differing = vt_variables_differing(inherited, vt_thread_variables);
        if (zend_hash_num_elements(differing) > 0) {
            zend_throw_error(NULL,
                             "%s() cannot give a command this task's environment variable %s, because the worker is a "
                             "thread: pass getenv() to proc_open()",
                             get_active_function_name(), ZSTR_VAL(differing->arData[0].key));
        }
        zend_array_destroy(differing);
        zend_array_destroy(inherited);
    }
    if (!EG(exception)) {
        vt_builtin_proceed(execute_data, return_value);
    }
}

void vt_thread_state_wrap_builtins(void)
{
    if (ZTS_V) {
        vt_builtins_wrap((const char *const[]){"exec", "passthru", "popen", "proc_open", "shell_exec", "system", NULL},
                         check_command_environment);
    }
}

void vt_thread_state_deactivate(void)
{
    vt_array_assign(&vt_thread_variables, NULL);
    if (own_locale) {
        uselocale(LC_GLOBAL_LOCALE);
        freelocale(own_locale);
        own_locale = NULL;
        vt_clear_string(&BG(ctype_string));
    }
}
