/* While a stream has listeners, its table of operations is swapped for a copy that tells them. */
#include "ext/engine/stream_events.h"

#include "ext/engine/engine.h"
#include "ext/engine/hooks.h"

#define MAX_STREAM_KINDS 16

typedef struct {
    php_stream_ops ops;
    const php_stream_ops *original;
} reporting_ops;

ZEND_TLS reporting_ops kinds[MAX_STREAM_KINDS];
ZEND_TLS HashTable *listeners; /* The first listener of each stream; NULL while there are none. */

static zend_ulong key_of(const php_stream *stream)
{
    return (zend_ulong)stream / sizeof(*stream);
}

static vt_stream_listener *first_listener(const php_stream *stream)
{
    return listeners ? zend_hash_index_find_ptr(listeners, key_of(stream)) : NULL;
}

static const php_stream_ops *original_ops(const php_stream *stream)
{
    return ((const reporting_ops *)stream->ops)->original;
}

static void report_activity(const php_stream *stream)
{
    for (vt_stream_listener *listener = first_listener(stream); listener; listener = listener->next) {
        listener->on_activity(listener);
    }
}

static ssize_t reporting_read(php_stream *stream, char *buffer, size_t size)
{
    report_activity(stream);
    return original_ops(stream)->read(stream, buffer, size);
}

/* On a TLS stream, feof() and the handshake both come through here, and both fill OpenSSL's buffer. */
static int reporting_set_option(php_stream *stream, int option, int value, void *parameter)
{
    const php_stream_ops *reporting = stream->ops;
    const php_stream_ops *original = original_ops(stream);
    report_activity(stream);
    int result = original->set_option(stream, option, value, parameter);

    /* An accepted connection inherits the server's table. */
    php_stream_xport_param *call = parameter;
    if (option == PHP_STREAM_OPTION_XPORT_API && call->op == STREAM_XPORT_OP_ACCEPT && call->outputs.client &&
        call->outputs.client->ops == reporting) {
        call->outputs.client->ops = original;
    }
    return result;
}

static void dismiss_listeners(const php_stream *stream)
{
    for (vt_stream_listener *listener; (listener = first_listener(stream));) {
        vt_stream_unlisten(listener);
        listener->on_dismissal(listener);
    }
}

static int reporting_close(php_stream *stream, int close_handle)
{
    const php_stream_ops *original = original_ops(stream);
    dismiss_listeners(stream);
    return original->close(stream, close_handle);
}

static zif_handler next_enable_crypto;

/* OpenSSL's extension recognises a $session_stream by its table. */
static ZEND_NAMED_FUNCTION(enable_crypto_hook)
{
    const zval *session = ZEND_CALL_ARG(execute_data, 4);
    if (ZEND_NUM_ARGS() >= 4 && Z_TYPE_P(session) == IS_RESOURCE) {
        dismiss_listeners(Z_RES_P(session)->ptr);
    }
    next_enable_crypto(execute_data, return_value);
}

void vt_stream_events_startup(void)
{
    next_enable_crypto = vt_function_hook(CG(function_table), "stream_socket_enable_crypto", enable_crypto_hook);
}

static const php_stream_ops *reporting_ops_for(const php_stream_ops *original)
{
    for (reporting_ops *kind = kinds; kind < kinds + MAX_STREAM_KINDS; kind++) {
        if (!kind->original) {
            *kind = (reporting_ops){*original, original};
            kind->ops.read = reporting_read;
            kind->ops.close = reporting_close;
            kind->ops.set_option = original->set_option ? reporting_set_option : NULL;
        }
        if (kind->original == original || &kind->ops == original) {
            return &kind->ops;
        }
    }
    return NULL;
}

bool vt_stream_listen(vt_stream_listener *listener, php_stream *stream)
{
    /* A user's wrapper may change its descriptor at any time. */
    const php_stream_ops *ops = php_stream_is(stream, PHP_STREAM_IS_USERSPACE) ? NULL : reporting_ops_for(stream->ops);
    if (!ops) {
        return false;
    }
    if (!listeners) {
        listeners = zend_new_array(0);
        zend_hash_real_init_mixed(listeners);
    }
    listener->next = first_listener(stream);
    zend_hash_index_update_ptr(listeners, key_of(stream), listener);
    listener->stream = stream;
    stream->ops = ops;
    return true;
}

void vt_stream_unlisten(vt_stream_listener *listener)
{
    php_stream *stream = listener->stream;
    if (!stream) {
        return;
    }
    listener->stream = NULL;

    zval *entry = zend_hash_index_find(listeners, key_of(stream));
    vt_stream_listener **link = (vt_stream_listener **)&Z_PTR_P(entry);
    while (*link != listener) {
        link = &(*link)->next;
    }
    *link = listener->next;
    if (Z_PTR_P(entry)) {
        return;
    }
    stream->ops = original_ops(stream);
    zend_hash_index_del(listeners, key_of(stream));
    if (zend_hash_num_elements(listeners) == 0) {
        zend_array_destroy(listeners);
        listeners = NULL;
    }
}
