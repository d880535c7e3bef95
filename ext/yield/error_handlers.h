/* The error handlers that libraries set around a single call:
 *
 *     set_error_handler(fn ($level, $message) => throw new ConnectException($message));
 *     try { $stream = stream_socket_client($address); } finally { restore_error_handler(); }
 *
 * All coroutines share PHP's stack of handlers. So while such a call is parked its handler is taken off, or it would
 * get other coroutines' warnings, and the call's own would go to the handler that was set last. */
#ifndef VOLTAIC_YIELD_ERROR_HANDLERS_H
#define VOLTAIC_YIELD_ERROR_HANDLERS_H

#include "ext/compat.h"

/* Such a handler is set by the function that makes the call, or by that function's caller. */
#define VT_MAX_LOCAL_HANDLERS 2

/* The handlers that have been taken off, latest first. */
typedef struct vt_local_handlers {
    unsigned count;
    struct {
        zval handler; /* Owned. */
        int levels;
        const zend_execute_data *setter;
    } entries[VT_MAX_LOCAL_HANDLERS];
} vt_local_handlers;

/* Around a wait of the call whose frame is FRAME. Neither runs PHP code. */
void vt_local_handlers_leave(vt_local_handlers *handlers, const zend_execute_data *frame);
void vt_local_handlers_resume(const vt_local_handlers *handlers);

/* Once all extensions have started: notes from then on who sets each handler. */
void vt_local_handlers_startup(void);
void vt_local_handlers_deactivate(void);

#endif
