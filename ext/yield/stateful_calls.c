#include "ext/yield/stateful_calls.h"

#include "ext/yield/guard.h"

void vt_stateful_calls_guard(void)
{
    const vt_guard unchanged = {.handler = vt_guard_skip};
    vt_guard_functions("odbc_autocommit odbc_do odbc_exec odbc_execute sem_acquire", unchanged);
}

/* Clients that are written in PHP talk over a socket, or over a pipe to a command. STDOUT and a FIFO have a path. */
static bool is_connection(const zval *value)
{
    if (Z_TYPE_P(value) != IS_RESOURCE ||
        (Z_RES_TYPE_P(value) != php_file_le_stream() && Z_RES_TYPE_P(value) != php_file_le_pstream())) {
        return false;
    }
    const php_stream *stream = Z_RES_VAL_P(value);
    return strstr(stream->ops->label, "socket") || ((stream->flags & PHP_STREAM_FLAG_NO_SEEK) && !stream->orig_path);
}

bool vt_call_is_stateful(zend_execute_data *call)
{
    static const char *const clients[] = {"mysqli", "odbc", "PDO", "pgsql", "redis", "sockets", "sqlite3", "sysvsem"};
    const zend_internal_function *function = &call->func->internal_function;
    if (function->fn_flags & ZEND_ACC_CTOR) {
        return false;
    }
    if (zend_string_equals_literal(function->function_name, "flock") || is_connection(vt_frame_argument(call, 0))) {
        return true;
    }
    /* Only the methods that PDO's drivers make at run time can lack a module. */
    bool is_client = !function->module;
    for (size_t i = 0; !is_client && i < sizeof(clients) / sizeof(*clients); i++) {
        is_client = strcmp(function->module->name, clients[i]) == 0;
    }
    return is_client;
}
