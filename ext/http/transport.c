#include "ext/http/transport.h"

#include "ext/engine/call.h"
#include "ext/engine/exception.h"
#include "ext/wait/descriptors.h"

void vt_http_transport_init(vt_http_transport *transport)
{
    vt_list_init(&transport->reading.waiters);
    vt_list_init(&transport->writing.waiters);
}

static void drop_output(vt_http_transport *transport)
{
    vt_clear_string(&transport->sending);
    smart_str_free(&transport->output);
}

void vt_http_transport_free(vt_http_transport *transport)
{
    vt_watch_abandon(&transport->reading.watch);
    vt_watch_abandon(&transport->writing.watch);
    vt_subscribers_drop(&transport->reading.waiters);
    vt_subscribers_drop(&transport->writing.waiters);
    smart_str_free(&transport->input);
    drop_output(transport);
    vt_clear_value(&transport->peer);
}

void vt_http_transport_report(vt_http_transport *transport, zend_get_gc_buffer *buffer)
{
    zend_get_gc_buffer_add_zval(buffer, &transport->peer);
    vt_report_object(buffer, transport->reading.watch.driver);
    vt_report_object(buffer, transport->writing.watch.driver);
    vt_subscribers_report(&transport->reading.waiters, buffer);
    vt_subscribers_report(&transport->writing.waiters, buffer);
}

static void wake(vt_http_direction *direction)
{
    vt_waiter *waiter = vt_first_waiter(&direction->waiters);
    if (waiter) {
        vt_wake(waiter, NULL);
    }
}

void vt_http_interrupt(vt_http_transport *transport)
{
    transport->is_interrupted = true;
    if (Z_TYPE(transport->peer) == IS_OBJECT) {
        zend_object *peer = vt_retain(Z_OBJ(transport->peer));
        vt_call_method(peer, "interrupt", NULL, 0, NULL);
        vt_release_object(peer);
    } else {
        wake(&transport->reading);
    }
}

void vt_http_transport_detach(vt_http_transport *transport)
{
    zval peer;
    ZVAL_COPY_VALUE(&peer, &transport->peer);
    ZVAL_UNDEF(&transport->peer);
    transport->is_broken = true;
    vt_watch_cancel(&transport->reading.watch);
    vt_watch_cancel(&transport->writing.watch);
    wake(&transport->reading);
    wake(&transport->writing);
    vt_clear_value(&peer);
}

static php_stream *open_stream(const vt_http_transport *transport)
{
    return Z_TYPE(transport->peer) == IS_RESOURCE
               ? zend_fetch_resource2(Z_RES(transport->peer), NULL, php_file_le_stream(), php_file_le_pstream())
               : NULL;
}

/* One read or write. Returns the count, which is 0 if the stream is not ready, or -1 at its end or on an error. PHP
 * reports a client's reset as a notice or warning, which is of no use to the application's error handler. */
static ssize_t transfer(vt_http_transport *transport, char *bytes, size_t length, bool is_write)
{
    php_stream *stream = open_stream(transport);
    if (!stream) {
        return -1;
    }
    zend_resource *resource = stream->res;
    GC_ADDREF(resource);
    zend_error_handling handling;
    zend_replace_error_handling(EH_THROW, NULL, &handling);
    uint32_t added_flags = (PHP_STREAM_FLAG_SUPPRESS_ERRORS | PHP_STREAM_FLAG_NO_FCLOSE) & ~stream->flags;
    stream->flags |= added_flags;

    ssize_t count = is_write ? php_stream_write(stream, bytes, length) : php_stream_read(stream, bytes, length);
    if (count <= 0) {
        count = stream->eof || (count < 0 && errno != EAGAIN && errno != EINTR) ? -1 : 0;
    }

    stream->flags &= ~added_flags;
    zend_restore_error_handling(&handling);
    zend_list_delete(resource);
    if (UNEXPECTED(EG(exception))) {
        vt_catch_and_ignore();
        return -1;
    }
    return count;
}

static vt_wait_outcome park(vt_http_transport *transport, vt_http_direction *direction, uint64_t deadline)
{
    ZEND_ASSERT(vt_list_empty(&direction->waiters) && "one coroutine reads, and one writes");
    vt_waiter *waiter = EG(exception) ? NULL : vt_wait_begin("http", &transport->std);
    if (!waiter) {
        return VT_WAIT_FAILED;
    }
    vt_wait_enlist(waiter, &direction->waiters);
    vt_wait_on_descriptors(waiter, NULL, 0, deadline);
    vt_wait_outcome outcome = vt_wait_park(waiter, NULL);
    vt_wait_end(waiter);
    return outcome;
}

/* Calls the HttpTransport. BYTES, which it takes over, is NULL for read(). */
static void call_peer(vt_http_transport *transport, zend_string *bytes, uint64_t duration, zval *result)
{
    zval arguments[2];
    ZVAL_DOUBLE(&arguments[1], (double)duration / VT_SECOND);
    zend_object *peer = vt_retain(Z_OBJ(transport->peer));
    ZVAL_UNDEF(result);
    if (bytes) {
        ZVAL_STR(&arguments[0], bytes);
        vt_call_method(peer, "write", arguments, 2, result);
        zend_string_release(bytes);
    } else {
        vt_call_method(peer, "read", &arguments[1], 1, result);
    }
    vt_release_object(peer);
}

void vt_http_consume(vt_http_transport *transport, size_t length)
{
    ZEND_ASSERT(length <= vt_http_input_length(transport) && "only input can be consumed");
    transport->consumed += length;
    if (!vt_http_input_length(transport)) {
        smart_str_free(&transport->input);
        transport->consumed = 0;
    }
}

static void add_input(vt_http_transport *transport, const char *bytes, size_t length)
{
    if (transport->consumed) {
        size_t kept = vt_http_input_length(transport);
        memmove(ZSTR_VAL(transport->input.s), vt_http_input(transport), kept);
        ZSTR_LEN(transport->input.s) = kept;
        transport->consumed = 0;
    }
    smart_str_appendl(&transport->input, bytes, length);
}

static void enable_watch(vt_http_transport *transport, vt_watch *watch, vt_direction direction, const vt_job_type *job)
{
    if (watch->driver) {
        vt_watch_set_enabled(watch, true);
    } else {
        vt_watch_stream(watch, &transport->peer, direction, job, &transport->std);
    }
}

static void on_readable(vt_job *job)
{
    vt_http_direction *reading = &((vt_http_transport *)job->subject)->reading;
    vt_watch_set_enabled(&reading->watch, false);
    wake(reading);
}

/* Only a new connection is read before the loop reports it. That spares empty reads, and one client cannot hold the
 * loop by sending without a pause. */
static void wait_until_readable(vt_http_transport *transport, uint64_t deadline)
{
    static const vt_job_type readable_job = {.run = on_readable, .name = "Voltaic\\Internal\\HttpConnection::read"};
    vt_http_direction *reading = &transport->reading;
    if (!transport->has_read) {
        transport->has_read = true;
        return;
    }
    enable_watch(transport, &reading->watch, VT_READ, &readable_job);
    if ((park(transport, reading, deadline) != VT_WAIT_WOKEN || transport->is_interrupted) && !EG(exception)) {
        vt_watch_set_enabled(&reading->watch, false);
    }
}

/* Both return a count as transfer() does. */
static ssize_t receive_from_stream(vt_http_transport *transport, uint64_t deadline)
{
    if (!open_stream(transport)) {
        return -1;
    }
    /* After a timeout it reads all the same: the delay may have been the process's, and not the client's. */
    wait_until_readable(transport, deadline);
    if (transport->is_interrupted || EG(exception)) {
        return 0;
    }
    char *block = emalloc(VT_HTTP_BLOCK_SIZE);
    ssize_t count = transfer(transport, block, VT_HTTP_BLOCK_SIZE, false);
    if (count > 0) {
        add_input(transport, block, count);
    }
    efree(block);
    return count;
}

static ssize_t receive_from_object(vt_http_transport *transport, uint64_t deadline)
{
    zval bytes;
    call_peer(transport, NULL, vt_time_left(deadline), &bytes);
    ssize_t count = Z_TYPE(bytes) == IS_STRING ? (ssize_t)Z_STRLEN(bytes) : -1;
    if (count > 0) {
        add_input(transport, Z_STRVAL(bytes), count);
    }
    vt_clear_value(&bytes);
    return count;
}

vt_http_receipt vt_http_receive(vt_http_transport *transport, uint64_t deadline)
{
    transport->is_interrupted = false;
    for (;;) {
        ssize_t count = Z_TYPE(transport->peer) == IS_OBJECT ? receive_from_object(transport, deadline)
                                                             : receive_from_stream(transport, deadline);
        if (count < 0 || EG(exception)) {
            return VT_HTTP_ENDED;
        }
        if (transport->is_interrupted) {
            return VT_HTTP_INTERRUPTED;
        }
        if (count > 0) {
            return VT_HTTP_RECEIVED;
        }
        if (!vt_time_left(deadline)) {
            return VT_HTTP_TIMED_OUT;
        }
    }
}

static bool has_output(const vt_http_transport *transport)
{
    return !transport->is_broken && (transport->sending || (transport->output.s && ZSTR_LEN(transport->output.s)));
}

static ssize_t send_to_object(vt_http_transport *transport, const char *bytes, size_t length)
{
    zval result;
    length = MIN(length, VT_HTTP_BLOCK_SIZE); /* Its timeout is for the whole call. */
    call_peer(transport, zend_string_init(bytes, length, false), transport->timeout, &result);
    bool is_sent = Z_TYPE(result) == IS_TRUE;
    vt_clear_value(&result);
    return is_sent ? (ssize_t)length : -1;
}

/* Sends as much as the peer takes, and returns whether that was anything. */
static bool send_output(vt_http_transport *transport)
{
    if (transport->is_sending) {
        return false;
    }
    transport->is_sending = true;
    bool has_progressed = false;
    for (ssize_t count = 1; count > 0 && has_output(transport);) {
        if (!transport->sending) {
            transport->sending = transport->output.s;
            transport->output = (smart_str){0};
            transport->sent = 0;
            transport->send_end = ZSTR_LEN(transport->sending);
        }
        char *bytes = ZSTR_VAL(transport->sending) + transport->sent;
        size_t length = transport->send_end - transport->sent;
        count = Z_TYPE(transport->peer) == IS_OBJECT ? send_to_object(transport, bytes, length)
                                                     : transfer(transport, bytes, length, true);
        has_progressed |= count > 0;
        transport->is_broken |= count < 0;
        if (count > 0 && (transport->sent += count) == transport->send_end) {
            vt_clear_string(&transport->sending);
        }
    }
    transport->is_sending = false;
    return has_progressed;
}

static void unwatch_output(vt_http_transport *transport)
{
    transport->is_flush_due = false;
    vt_watch_set_enabled(&transport->writing.watch, false);
}

static void on_writable(vt_job *job)
{
    vt_http_transport *transport = (vt_http_transport *)job->subject;
    if (!send_output(transport) && has_output(transport)) {
        /* A TLS stream that the client has closed stays writable, and takes nothing. */
        php_stream *stream = transport->is_sending ? NULL : open_stream(transport);
        if (!stream || !php_stream_eof(stream)) {
            return;
        }
        transport->is_broken = true;
    }
    if (!has_output(transport) && !EG(exception)) {
        unwatch_output(transport);
    }
    wake(&transport->writing);
}

/* Has on_writable() send the output as the stream takes it. */
static void watch_output(vt_http_transport *transport)
{
    static const vt_job_type writable_job = {.run = on_writable, .name = "Voltaic\\Internal\\HttpConnection::write"};
    transport->is_flush_due = true;
    if (!open_stream(transport)) {
        transport->is_broken = true;
    } else {
        enable_watch(transport, &transport->writing.watch, VT_WRITE, &writable_job);
    }
}

bool vt_http_flush(vt_http_transport *transport)
{
    send_output(transport);
    while (UNEXPECTED(has_output(transport))) {
        watch_output(transport);
        vt_wait_outcome outcome = transport->is_broken
                                      ? VT_WAIT_FAILED
                                      : park(transport, &transport->writing, vt_deadline(transport->timeout));
        /* A socket counts as writable only once much of its buffer is free, which a slow client takes long to do. */
        if (outcome == VT_WAIT_FAILED || (outcome == VT_WAIT_TIMED_OUT && !send_output(transport))) {
            transport->is_broken = true;
        }
    }
    if (transport->is_flush_due && !EG(exception)) {
        unwatch_output(transport);
    }
    if (transport->is_broken && !transport->is_sending) {
        drop_output(transport);
    }
    return !transport->is_broken && !EG(exception);
}

bool vt_http_flush_soon(vt_http_transport *transport)
{
    if (Z_TYPE(transport->peer) != IS_RESOURCE || transport->is_broken || transport->sending ||
        smart_str_get_len(&transport->output) >= VT_HTTP_BLOCK_SIZE) {
        return vt_http_flush(transport);
    }
    if (!transport->is_flush_due) {
        watch_output(transport);
    }
    return !transport->is_broken && !EG(exception);
}

bool vt_http_append(vt_http_transport *transport, zend_string *bytes, size_t length)
{
    size_t copied = MIN(length, VT_HTTP_BLOCK_SIZE);
    smart_str_appendl(&transport->output, ZSTR_VAL(bytes), copied);
    if (copied == length) {
        return true;
    }
    if (!vt_http_flush(transport)) {
        return false;
    }
    transport->sending = zend_string_copy(bytes);
    transport->sent = copied;
    transport->send_end = length;
    return true;
}
