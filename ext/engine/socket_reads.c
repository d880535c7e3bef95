/* Fewer system calls on plain non-blocking sockets, with the same answers.
 *
 * stream_get_contents() peeks before each read, and Amp calls feof(), another peek, before that: seven calls for one
 * message. Here a read stands in for the peek before it, and a peek that has just found nothing for the read after. */
#include "ext/engine/engine.h"
#include "ext/engine/hooks.h"
#include "loop/clock.h"

#include <php_network.h>
#include <sys/ioctl.h>

/* How long a TCP socket that had nothing is taken to have nothing. No send or close reaches a TCP peer this fast, so
 * the program cannot have caused anything to arrive, nor have been told that it has. */
#define EMPTY_NANOSECONDS 500

/* From this length on, PHP's versions differ in whether they peek. */
#define LONG_READ 32768

typedef enum {
    OTHER_STREAM,
    TCP_SOCKET,
    UNIX_SOCKET,
} stream_kind;

static zif_handler next_feof, next_get_contents, next_set_blocking, next_shutdown;

/* Which socket a peek last found open and empty, and when. The handle is only compared. */
ZEND_TLS zend_long empty_handle;
ZEND_TLS uint64_t empty_until;

/* By the label, since our own table of operations and OpenSSL's both stand in for the plain one. A socket pair is
 * left out: it may carry datagrams, where reading an empty one is not the same as peeking at it. */
static stream_kind kind_of(const php_stream_ops *ops)
{
    ZEND_TLS const char *last_label;
    ZEND_TLS stream_kind last_kind;
    if (UNEXPECTED(ops->label != last_label)) {
        const char *label = last_label = ops->label;
        bool is_tcp = !strcmp(label, "tcp_socket") || !strcmp(label, "tcp_socket/ssl");
        last_kind = is_tcp ? TCP_SOCKET : !strcmp(label, "unix_socket") ? UNIX_SOCKET : OTHER_STREAM;
    }
    return last_kind;
}

static php_netstream_data_t *socket_of(const php_stream *stream)
{
    return stream->abstract;
}

/* The first of COUNT arguments, if it is an open socket without TLS: only such a one can be cast to its descriptor. */
static php_stream *plain_socket(zend_execute_data *execute_data, uint32_t count)
{
    const zval *argument = ZEND_CALL_ARG(execute_data, 1);
    if (ZEND_NUM_ARGS() != count || Z_TYPE_P(argument) != IS_RESOURCE ||
        Z_RES_TYPE_P(argument) != php_file_le_stream()) {
        return NULL;
    }
    php_stream *stream = Z_RES_VAL_P(argument);
    bool is_plain = kind_of(stream->ops) != OTHER_STREAM && socket_of(stream) && socket_of(stream)->socket >= 0 &&
                    stream->ops->cast(stream, PHP_STREAM_AS_SOCKETD, NULL) == SUCCESS;
    return is_plain ? stream : NULL;
}

/* Whether PHP would go straight to the kernel, without waiting and without calling a filter or a notifier. */
static bool reads_directly(php_stream *stream)
{
    const php_stream_context *context = PHP_STREAM_CONTEXT(stream);
    return !socket_of(stream)->is_blocked && !stream->eof && stream->writepos == stream->readpos &&
           !stream->readfilters.head && !(context && context->notifier) &&
           (stream->flags & (PHP_STREAM_FLAG_NO_BUFFER | PHP_STREAM_FLAG_NO_IO)) == PHP_STREAM_FLAG_NO_BUFFER;
}

/* Returns how many bytes came, and notes the end of the stream as PHP would. */
static size_t receive(php_stream *stream, char *buffer, size_t size, int flags)
{
    ssize_t count = recv(socket_of(stream)->socket, buffer, size, flags | MSG_DONTWAIT);
    if (count == 0 || (count < 0 && errno != EAGAIN)) {
        stream->eof = true;
    }
    return MAX(count, 0);
}

static ZEND_NAMED_FUNCTION(feof_hook)
{
    php_stream *stream = plain_socket(execute_data, 1);
    if (!stream || kind_of(stream->ops) != TCP_SOCKET || !reads_directly(stream)) {
        next_feof(execute_data, return_value);
        return;
    }
    char byte;
    bool is_empty = !receive(stream, &byte, 1, MSG_PEEK);
    empty_handle = stream->res->handle;
    empty_until = is_empty ? vt_deadline(EMPTY_NANOSECONDS) : 0;
    RETURN_BOOL(stream->eof);
}

static ZEND_NAMED_FUNCTION(get_contents_hook)
{
    php_stream *stream = plain_socket(execute_data, 2);
    const zval *limit = ZEND_CALL_ARG(execute_data, 2);
    if (!stream || Z_TYPE_P(limit) != IS_LONG || Z_LVAL_P(limit) <= 0 || Z_LVAL_P(limit) >= LONG_READ ||
        !reads_directly(stream)) {
        next_get_contents(execute_data, return_value);
        return;
    }
    uint64_t until = empty_until;
    empty_until = 0;
    if (until && empty_handle == stream->res->handle && vt_now() < until) {
        RETURN_EMPTY_STRING();
    }
    /* Not on the stack: a coroutine would keep those pages for good. */
    static TSRM_TLS char buffer[LONG_READ];
    size_t length = 0, wanted = Z_LVAL_P(limit);
    for (size_t count; length < wanted && (count = receive(stream, buffer + length, wanted - length, 0));) {
        length += count;
    }
    stream->position += (zend_off_t)length;
    RETURN_STRINGL_FAST(buffer, length);
}

/* Shutting a socket down ends its reading at once, so the last peek no longer holds. */
static ZEND_NAMED_FUNCTION(shutdown_hook)
{
    empty_until = 0;
    next_shutdown(execute_data, return_value);
}

/* One call where PHP makes two. Amp does it twice for each connection. */
static ZEND_NAMED_FUNCTION(set_blocking_hook)
{
    php_stream *stream = plain_socket(execute_data, 2);
    int on = 1;
    if (stream && Z_TYPE_P(ZEND_CALL_ARG(execute_data, 2)) == IS_FALSE &&
        ioctl(socket_of(stream)->socket, FIONBIO, &on) == 0) {
        socket_of(stream)->is_blocked = false;
        RETURN_TRUE;
    }
    next_set_blocking(execute_data, return_value);
}

void vt_socket_reads_startup(void)
{
    next_feof = vt_function_hook(CG(function_table), "feof", feof_hook);
    next_get_contents = vt_function_hook(CG(function_table), "stream_get_contents", get_contents_hook);
    next_set_blocking = vt_function_hook(CG(function_table), "stream_set_blocking", set_blocking_hook);
    next_shutdown = vt_function_hook(CG(function_table), "stream_socket_shutdown", shutdown_hook);
}
