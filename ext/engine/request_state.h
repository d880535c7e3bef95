/* What PHP keeps once for a request, and each task in a worker must have to itself. */
#ifndef VOLTAIC_ENGINE_REQUEST_STATE_H
#define VOLTAIC_ENGINE_REQUEST_STATE_H

#include "ext/compat.h"

/* It owns all that it holds. */
typedef struct vt_request_state {
    zend_stack buffers;
    php_output_handler *active_buffer, *running_buffer;
    zval error_handler, exception_handler;
    int error_mask;
    zend_stack earlier_error_handlers, earlier_error_masks, earlier_exception_handlers;
    zend_error_info last_error;
    int json_error, preg_error;
    zend_string *strtok_string;
    char *strtok_position;
} vt_request_state;

/* A state with the handlers that are in force, and nothing else. */
void vt_request_state_init(vt_request_state *state);

/* Puts STATE in force, and leaves in it the state that was. Empties the stat cache. Runs no PHP code. */
void vt_request_state_exchange(vt_request_state *state);

/* For a state that is not in force. Its buffers are discarded. May run destructors. */
void vt_request_state_free(vt_request_state *state);

/* The kinds of error that the request's error handler takes; 0 without a handler. */
int vt_error_handler_mask(void);

/* Replaces the request's error handler by the function NAME, which is interned. */
void vt_error_handler_replace(zend_string *name, int mask);

/* Makes ERROR what error_get_last() reports, without showing or logging it. */
void vt_error_record(const zend_error_info *error);

/* Raises ERROR as it would be raised at that error_reporting LEVEL. The error handler may throw. */
void vt_error_raise(const zend_error_info *error, int level);

#endif
