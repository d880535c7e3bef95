#include "ext/context/unavailable.h"

#include "ext/context/task_scope.h"
#include "ext/engine/builtin.h"
#include "ext/engine/hooks.h"

ZEND_TLS bool lacks_client, lacks_caches;
static zif_handler construct_apcu_iterator;

static const char *const client_functions[] = {
    "apache_request_headers", "apache_response_headers",
    "fastcgi_finish_request", "filter_has_var",
    "filter_input",           "filter_input_array",
    "getallheaders",          "headers_list",
    "http_response_code",     "is_uploaded_file",
    "move_uploaded_file",     "session_id",
    "session_status",         NULL,
};

static const char *const response_functions[] = {
    "header", "header_register_callback", "header_remove", "setcookie", "setrawcookie", NULL,
};

static const char *const apcu_functions[] = {
    "apcu_add",    "apcu_cache_info", "apcu_cas", "apcu_clear_cache", "apcu_dec",      "apcu_delete", "apcu_entry",
    "apcu_exists", "apcu_fetch",      "apcu_inc", "apcu_key_info",    "apcu_sma_info", "apcu_store",  NULL,
};

static ZEND_NAMED_FUNCTION(guard_client_function)
{
    if (UNEXPECTED(lacks_client)) {
        zend_throw_error(NULL, "%s() cannot be called in an async task", get_active_function_name());
        RETURN_THROWS();
    }
    vt_builtin_proceed(execute_data, return_value);
}

/* The bootstrap file and Composer's files have run in the caller too, where their headers count. */
static ZEND_NAMED_FUNCTION(guard_response_function)
{
    bool is_in_task = vt_task_scope_current && vt_task_scope_current->has_application;
    (is_in_task ? guard_client_function : vt_builtin_proceed)(execute_data, return_value);
}

/* Composer's autoloader only remembers where classes are, so any store serves it. */
static bool is_called_by_composer(void)
{
    static const char suffix[] = "/composer/ClassLoader.php";
    const char *file = zend_get_executed_filename();
    return strlen(file) >= strlen(suffix) && strcmp(file + strlen(file) - strlen(suffix), suffix) == 0;
}

static bool check_apcu(void)
{
    zval enabled;
    if (EXPECTED(!lacks_caches) || is_called_by_composer() || !vt_builtin_call("apcu_enabled", NULL, 0, &enabled) ||
        !zend_is_true(&enabled)) {
        return true;
    }
    zend_throw_error(NULL, "APCu cannot be used in an async task: a worker process does not share the caller's store. "
                           "Pass the values, or use OxPHP\\Shared\\Map");
    return false;
}

static ZEND_NAMED_FUNCTION(guard_apcu_function)
{
    if (check_apcu()) {
        vt_builtin_proceed(execute_data, return_value);
    }
}

static ZEND_NAMED_FUNCTION(guard_apcu_iterator)
{
    if (check_apcu()) {
        construct_apcu_iterator(execute_data, return_value);
    }
}

void vt_unavailable_wrap_builtins(void)
{
    vt_builtins_wrap(client_functions, guard_client_function);
    vt_builtins_wrap(response_functions, guard_response_function);
    vt_builtins_wrap(apcu_functions, guard_apcu_function);
    zend_class_entry *iterator = zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("apcuiterator"));
    if (iterator && iterator->type == ZEND_INTERNAL_CLASS) {
        construct_apcu_iterator = vt_function_hook(&iterator->function_table, "__construct", guard_apcu_iterator);
    }
}

void vt_unavailable_begin(bool under_web_server)
{
    lacks_client = under_web_server;
    lacks_caches = !ZTS_V;
}
