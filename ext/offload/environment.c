#include "ext/offload/environment.h"

#include <SAPI.h>
#include <fcntl.h>

static sapi_module_struct server;
ZEND_TLS bool in_worker;

static size_t write_output(const char *bytes, size_t length)
{
    if (!in_worker) {
        return server.ub_write(bytes, length);
    }
    vt_task_queue *pool = vt_task_queue_get();
    if (pool) {
        pool->discarded_bytes += length;
    }
    return length;
}

static void flush_output(void *context)
{
    if (!in_worker && server.flush) {
        server.flush(context);
    }
}

static void register_variables(zval *variables)
{
    if (!in_worker && server.register_server_variables) {
        server.register_server_variables(variables);
    }
}

void vt_environment_hook_server(void)
{
    if (vt_task_queue_get()->under_web_server && !server.ub_write) {
        server = sapi_module;
        sapi_module.ub_write = write_output;
        sapi_module.flush = flush_output;
        sapi_module.register_server_variables = register_variables;
    }
}

void vt_environment_enter(void)
{
    in_worker = true;
}

/* Takes over DESCRIPTOR. */
static void define_stream(const char *name, int descriptor, const char *mode)
{
    php_stream *stream = descriptor < 0 ? NULL : php_stream_fopen_from_fd(descriptor, mode, NULL);
    if (stream) {
        zend_constant constant = {.name = zend_string_init(name, strlen(name), false)};
        php_stream_to_zval(stream, &constant.value);
        ZEND_CONSTANT_SET_FLAGS(&constant, 0, PHP_USER_CONSTANT);
        zend_register_constant(&constant);
    }
}

/* At this stage a system setting also becomes one that scripts cannot change. */
static void fix_setting(const char *name, const char *value)
{
    zend_string *key = zend_string_init(name, strlen(name), false);
    zend_alter_ini_entry_chars(key, value, strlen(value), ZEND_INI_SYSTEM, ZEND_INI_STAGE_ACTIVATE);
    zend_string_release(key);
}

/* These go straight to a client that is not there. */
static ZEND_NAMED_FUNCTION(refuse_without_client)
{
    zend_throw_error(NULL, "%s() cannot be called in an async task", ZSTR_VAL(EX(func)->common.function_name));
}

static void detach_client_functions(void)
{
#ifndef ZTS
    static const char *const names[] = {"fastcgi_finish_request", "apache_request_headers", "getallheaders"};
    for (size_t i = 0; i < sizeof(names) / sizeof(names[0]); i++) {
        zend_function *function = zend_hash_str_find_ptr(EG(function_table), names[i], strlen(names[i]));
        if (function && function->type == ZEND_INTERNAL_FUNCTION) {
            function->internal_function.handler = refuse_without_client;
        }
    }
#else
    (void)refuse_without_client; /* Threads share their built-in functions with the application. */
#endif
}

bool vt_environment_is_entered(void)
{
    return in_worker;
}

void vt_environment_prepare(const vt_task_queue *pool)
{
    PG(during_request_startup) = false;
    SG(headers_sent) = SG(request_info).no_headers = true;
    php_output_discard_all();
    fix_setting("max_execution_time", "0");
    /* Opcache counts from the start of the request, and this one is long. */
    fix_setting("opcache.revalidate_freq", "0");
    /* A function that came with a closure only borrows its name, so other files must not bind to it. */
    CG(compiler_options) |= ZEND_COMPILE_IGNORE_OTHER_FILES;
    if (pool->under_web_server) {
        detach_client_functions();
        return;
    }
    define_stream("STDIN", open("/dev/null", O_RDONLY | O_CLOEXEC), "rb");
    define_stream("STDOUT", fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0), "wb");
    define_stream("STDERR", fcntl(STDERR_FILENO, F_DUPFD_CLOEXEC, 0), "wb");
}
