/* What PHP itself has that blocks: streams, sleeping, name look-ups and child processes. */
#include "ext/yield/clients.h"
#include "ext/yield/pdo.h"
#include "ext/yield/turns.h"

#include <ext/standard/flock_compat.h>
#include <ext/standard/proc_open.h>
#include <ext/standard/streamsfuncs.h>

enum {
    /* These two are for the first argument. Shifted left by one, they are for the second. */
    IS_PINNED = VT_CALL_OWN_FLAG,
    WAS_CLOSED = VT_CALL_OWN_FLAG << 2, /* While it was pinned, so freeing it is left to the call. */

    CLOSES = VT_CALL_OWN_FLAG << 4,
    IS_PFSOCKOPEN = VT_CALL_OWN_FLAG << 5,
};

static php_stream *stream_of(const zend_resource *resource)
{
    if (resource->type == php_file_le_stream_filter()) {
        return ((const php_stream_filter *)resource->ptr)->chain->stream;
    }
    return resource->type == php_file_le_stream() || resource->type == php_file_le_pstream() ? resource->ptr : NULL;
}

static php_stream *stream_argument(zend_execute_data *frame, unsigned index)
{
    const zval *argument = vt_frame_argument(frame, index);
    return Z_TYPE_P(argument) == IS_RESOURCE ? stream_of(Z_RES_P(argument)) : NULL;
}

static bool may_block(const php_stream *stream)
{
    bool is_file = stream && php_stream_is(stream, PHP_STREAM_IS_STDIO) && !(stream->flags & PHP_STREAM_FLAG_NO_SEEK);
    return stream && !is_file && !php_stream_is(stream, PHP_STREAM_IS_MEMORY) &&
           !php_stream_is(stream, PHP_STREAM_IS_TEMP);
}

static vt_turn_key key(vt_blocking_call *call, unsigned index)
{
    const php_stream *stream = stream_argument(call->frame, index);
    /* A large object is read through its PDO, with which its data begins. */
    if (stream && strcmp(stream->ops->label, "pdo_pgsql lob stream") == 0) {
        call->flags |= VT_CALL_NEVER_YIELDS;
        const zval *pdo = stream->abstract;
        return Z_TYPE_P(pdo) == IS_OBJECT ? vt_pdo_key(Z_OBJ_P(pdo)) : 0;
    }
    return (vt_turn_key)stream;
}

static void keep_context(vt_blocking_call *call, php_stream_context *context)
{
    if (context) {
        vt_blocking_call_keep(call, &context->options);
    }
}

/* Keeps the stream alive while the call is parked: PHP does not free one whose in_free is set, and only closes its
 * resource. */
static void pin(vt_blocking_call *call, unsigned index)
{
    php_stream *stream = stream_argument(call->frame, index);
    if (stream && !stream->in_free && !(call->flags & CLOSES)) {
        stream->in_free++;
        call->data[index] = stream;
        call->flags |= IS_PINNED << index;
        keep_context(call, PHP_STREAM_CONTEXT(stream));
    }
}

static void unpin(vt_blocking_call *call, unsigned index)
{
    if (!(call->flags & IS_PINNED << index)) {
        return;
    }
    ((php_stream *)call->data[index])->in_free--;
    call->flags &= ~(IS_PINNED << index);
    if (!stream_argument(call->frame, index)) {
        call->flags |= WAS_CLOSED << index;
        if (!EG(exception) && !call->caller->waiter) {
            zend_throw_error(NULL, "Another coroutine closed the stream during this call");
        }
    }
}

static void set_parked(vt_blocking_call *call, bool is_parked)
{
    /* A call that is still queued has not touched its streams, and will look them up again. */
    for (unsigned i = 0; i < VT_MAX_TURNS && !call->awaited; i++) {
        (is_parked ? pin : unpin)(call, i);
    }
    if (!is_parked) {
        return;
    }
    keep_context(call, FG(default_context));
    for (unsigned i = 1; i < ZEND_CALL_NUM_ARGS(call->frame); i++) {
        const zval *argument = vt_frame_argument(call->frame, i);
        if (Z_TYPE_P(argument) == IS_RESOURCE && Z_RES_TYPE_P(argument) == php_le_stream_context()) {
            keep_context(call, Z_RES_VAL_P(argument));
        }
    }
}

static void free_closed_streams(vt_blocking_call *call)
{
    for (unsigned i = 0; i < VT_MAX_TURNS; i++) {
        php_stream *stream = call->data[i];
        if (call->flags & WAS_CLOSED << i) {
            php_stream_free(stream,
                            PHP_STREAM_FREE_RSRC_DTOR |
                                (stream->is_persistent ? PHP_STREAM_FREE_CLOSE_PERSISTENT : PHP_STREAM_FREE_CLOSE));
        }
    }
}

static const vt_call_kind kind = {.key = key, .set_parked = set_parked, .finish = free_closed_streams};
static const vt_call_kind unshared = {0};

static bool uses_slow_stream(zend_execute_data *frame)
{
    return may_block(stream_argument(frame, 0)) || may_block(stream_argument(frame, 1));
}

static bool is_url(const zval *path)
{
    return Z_TYPE_P(path) == IS_STRING && strstr(Z_STRVAL_P(path), "://");
}

static bool opens_url(zend_execute_data *frame)
{
    return is_url(vt_frame_argument(frame, 0));
}

static bool copies_url(zend_execute_data *frame)
{
    return opens_url(frame) || is_url(vt_frame_argument(frame, 1));
}

static bool puts_slowly(zend_execute_data *frame)
{
    const zval *flags = vt_frame_argument(frame, 2);
    return (Z_TYPE_P(flags) == IS_LONG && (Z_LVAL_P(flags) & PHP_LOCK_EX)) || opens_url(frame) ||
           uses_slow_stream(frame);
}

/* Closes the resource of a stream on which a call is parked, and wakes that call to fail and free it. */
static bool close_under_call(zend_resource *resource)
{
    php_stream *stream = resource && resource->type != php_file_le_stream_filter() ? stream_of(resource) : NULL;
    const vt_caller *user = stream && stream->in_free ? vt_turn_user((vt_turn_key)stream) : NULL;
    if (!user || !user->waiter || (stream->flags & PHP_STREAM_FLAG_NO_FCLOSE)) {
        return false;
    }
    zend_list_close(resource);
    vt_wake(user->waiter, NULL);
    return true;
}

/* It takes no turn, so it may wait only once the resource is closed: for a command, but not to flush a filter. */
static void close_stream(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    const php_stream *stream = stream_argument(execute_data, 0);
    if (stream && close_under_call(Z_RES_P(vt_frame_argument(execute_data, 0)))) {
        RETURN_TRUE;
    }
    bool is_pipe = may_block(stream) && php_stream_is(stream, PHP_STREAM_IS_STDIO) && !stream->writefilters.head;
    (is_pipe ? vt_guard_run : vt_guard_skip)(guard, execute_data, return_value);
}

static void close_command(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    vt_turn_evict((vt_turn_key)stream_argument(execute_data, 0), "pclose");
    vt_guard_run(guard, execute_data, return_value);
}

static void close_process(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    const zval *argument = vt_frame_argument(execute_data, 0);
    const char *type = Z_TYPE_P(argument) == IS_RESOURCE ? zend_rsrc_list_get_rsrc_type(Z_RES_P(argument)) : NULL;
    const php_process_handle *process = type && strcmp(type, "process") == 0 ? Z_RES_VAL_P(argument) : NULL;
    for (int i = 0; process && i < process->npipes; i++) {
        close_under_call(process->pipes[i]);
    }
    vt_guard_run(guard, execute_data, return_value);
}

static vt_turn_key persistent_key(vt_blocking_call *call, unsigned index)
{
    const zval *port = vt_frame_argument(call->frame, 1);
    const char *host = Z_STRVAL(call->subject);
    return vt_persistent_key(call->flags & IS_PFSOCKOPEN
                                 ? zend_strpprintf(0, "pfsockopen__%s:" ZEND_LONG_FMT, host,
                                                   Z_TYPE_P(port) == IS_NULL ? -1 : zval_get_long((zval *)port))
                                 : zend_strpprintf(0, "stream_socket_client__%s", host),
                             index);
}

static void connect_persistently(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    static const vt_call_kind persistent = {.key = persistent_key, .set_parked = set_parked, .borrows = true};
    if (Z_TYPE_P(vt_frame_argument(execute_data, 0)) == IS_STRING &&
        Z_TYPE_P(vt_frame_argument(execute_data, 1)) <= IS_STRING) {
        vt_guard_run(&(vt_guard){.kind = &persistent, guard->flags, .original = guard->original}, execute_data,
                     return_value);
    } else {
        vt_guard_run_alone(guard, "pass the address as a plain string", execute_data, return_value);
    }
}

static void connect_client(const vt_guard *guard, INTERNAL_FUNCTION_PARAMETERS)
{
    zval *flags = vt_frame_argument(execute_data, 4);
    bool is_persistent = Z_TYPE_P(flags) <= IS_STRING && (zval_get_long(flags) & PHP_STREAM_CLIENT_PERSISTENT);
    (is_persistent ? connect_persistently : vt_guard_run)(guard, execute_data, return_value);
}

void vt_streams_guard(void)
{
    vt_guard_functions("feof fflush fgetc fgetcsv fgets fpassthru fprintf fputcsv fputs fread fscanf fseek fwrite "
                       "gzeof gzgetc gzgets gzpassthru gzputs gzread gzrewind gzseek gzwrite hash_update_stream rewind "
                       "stream_copy_to_stream stream_get_contents stream_get_line stream_socket_enable_crypto "
                       "stream_socket_recvfrom stream_socket_sendto vfprintf",
                       (vt_guard){.kind = &kind, .may_wait = uses_slow_stream});
    vt_guard_functions("stream_filter_append stream_filter_prepend stream_filter_remove",
                       (vt_guard){.kind = &kind, VT_CALL_NEVER_YIELDS | CLOSES});
    vt_guard_functions("stream_socket_accept", (vt_guard){.kind = &kind, VT_CALL_KEEPS_SOCKETS});
    vt_guard_functions("flock fsockopen get_headers stream_socket_server", (vt_guard){.kind = &kind});
    vt_guard_functions("file file_get_contents fopen get_meta_tags readfile",
                       (vt_guard){.kind = &kind, .may_wait = opens_url});
    vt_guard_functions("copy", (vt_guard){.kind = &kind, .may_wait = copies_url});
    vt_guard_functions("file_put_contents", (vt_guard){.kind = &kind, .may_wait = puts_slowly});
    vt_guard_functions("stream_socket_client", (vt_guard){.kind = &kind, .handler = connect_client});
    vt_guard_functions("pfsockopen", (vt_guard){.kind = &kind, IS_PFSOCKOPEN, connect_persistently});
    vt_guard_functions("fclose gzclose", (vt_guard){.kind = &unshared, VT_CALL_CLEANUP, close_stream});
    vt_guard_functions("stream_select",
                       (vt_guard){.kind = &unshared, VT_CALL_KEEPS_SOCKETS | VT_CALL_HOLDS_REFERENCES});

    vt_guard_functions("pclose", (vt_guard){.kind = &kind, VT_CALL_COMMAND | CLOSES, close_command});
    vt_guard_functions("proc_close", (vt_guard){.kind = &unshared, VT_CALL_COMMAND, close_process});
    vt_guard_functions("exec passthru shell_exec system",
                       (vt_guard){.kind = &unshared,
                                  VT_CALL_REQUEST | VT_CALL_COMMAND | VT_CALL_OWNS_COMMAND | VT_CALL_HOLDS_REFERENCES});
    vt_guard_functions("pcntl_wait pcntl_waitpid", (vt_guard){.kind = &unshared, VT_CALL_HOLDS_REFERENCES});
    vt_guard_functions("gethostbyaddr gethostbyname gethostbynamel sleep time_nanosleep time_sleep_until usleep",
                       (vt_guard){.kind = &unshared});
    vt_guard_methods(vt_builtin_class("splfileobject"), "flock", (vt_guard){.kind = &unshared});
}
