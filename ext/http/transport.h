/* A connection's buffers, and moving bytes between them and a PHP stream or a Voltaic\Internal\HttpTransport. */
#ifndef VOLTAIC_HTTP_TRANSPORT_H
#define VOLTAIC_HTTP_TRANSPORT_H

#include "ext/wait/wait.h"

/* The most that is read at once, or copied for the sake of a single write. */
#define VT_HTTP_BLOCK_SIZE ((size_t)64 * 1024)

typedef struct vt_http_direction {
    vt_watch watch;  /* Made on first use. Enabled only while there is something to wait for. */
    vt_list waiters; /* At most one. */
} vt_http_direction;

/* The start of the connection's object, which the watchers hold until vt_http_transport_detach(). */
typedef struct vt_http_transport {
    zend_object std;
    zval peer;        /* Owned: the resource or object, or IS_UNDEF once detached. */
    uint64_t timeout; /* How long a write may make no progress. */
    vt_http_direction reading, writing;

    smart_str input;
    size_t consumed;
    bool has_read, is_interrupted;

    zend_string *sending; /* Owned, or NULL. Its bytes from `sent` to `send_end` come before `output`. */
    size_t sent, send_end;
    smart_str output;
    bool is_sending;   /* A stream's filter may run PHP code, and the loop, in the middle of a write. */
    bool is_flush_due; /* The watcher for writing is enabled. */
    bool is_broken;
} vt_http_transport;

typedef enum {
    VT_HTTP_RECEIVED,
    VT_HTTP_TIMED_OUT,
    VT_HTTP_INTERRUPTED,
    VT_HTTP_ENDED, /* Also after an exception. */
} vt_http_receipt;

/* The rest of the struct must be zeroed. */
void vt_http_transport_init(vt_http_transport *transport);
void vt_http_transport_free(vt_http_transport *transport);
void vt_http_transport_report(vt_http_transport *transport, zend_get_gc_buffer *buffer);

/* Ends all waits, and lets go of the peer. May run PHP code. */
void vt_http_transport_detach(vt_http_transport *transport);

static inline size_t vt_http_input_length(const vt_http_transport *transport)
{
    return transport->input.s ? ZSTR_LEN(transport->input.s) - transport->consumed : 0;
}

static inline const char *vt_http_input(const vt_http_transport *transport)
{
    return transport->input.s ? ZSTR_VAL(transport->input.s) + transport->consumed : "";
}

/* An empty buffer is freed, so that an idle connection has none. */
void vt_http_consume(vt_http_transport *transport, size_t length);

/* Waits for more input. One coroutine at a time. */
vt_http_receipt vt_http_receive(vt_http_transport *transport, uint64_t deadline);

/* Ends the vt_http_receive() that is waiting. May run PHP code. */
void vt_http_interrupt(vt_http_transport *transport);

/* These may wait, one coroutine at a time. They return false if the peer has gone, and after an exception. */

/* Adds LENGTH of BYTES to the output. All beyond the first block is sent from the string, without a copy. */
bool vt_http_append(vt_http_transport *transport, zend_string *bytes, size_t length);
bool vt_http_flush(vt_http_transport *transport);

/* Has the output sent when the loop next turns, unless a flush comes first. */
bool vt_http_flush_soon(vt_http_transport *transport);

#endif
