/* The thread's globals that a built-in function sets for its own duration. While it waits, other code must find them
 * at rest. */
#ifndef VOLTAIC_ENGINE_BUILTIN_STATE_H
#define VOLTAIC_ENGINE_BUILTIN_STATE_H

#include "ext/compat.h"
#include "ext/engine/object.h"

#include <ext/standard/basic_functions.h>
#include <ext/standard/file.h>

typedef struct vt_builtin_state {
    HashTable *wrapper_errors; /* Owned. */
    const char *user_stream_filename;
    int waits_for_child;
    bool in_user_include;
#if PHP_VERSION_ID >= 80400
    zval http_headers; /* Owned. The http:// wrapper clears them as it starts, and overwrites them as it ends. */
#endif
} vt_builtin_state;

static inline void vt_builtin_state_leave(vt_builtin_state *state)
{
    state->wrapper_errors = FG(wrapper_errors);
    state->user_stream_filename = FG(user_stream_current_filename);
    state->waits_for_child = FG(pclose_wait);
    state->in_user_include = PG(in_user_include);
    FG(wrapper_errors) = NULL;
    FG(user_stream_current_filename) = NULL;
    FG(pclose_wait) = 0;
    PG(in_user_include) = false;
#if PHP_VERSION_ID >= 80400
    ZVAL_COPY_VALUE(&state->http_headers, &BG(last_http_headers));
    ZVAL_UNDEF(&BG(last_http_headers));
#endif
}

static inline void vt_builtin_state_resume(const vt_builtin_state *state)
{
    if (FG(wrapper_errors)) {
        zend_hash_destroy(FG(wrapper_errors));
        FREE_HASHTABLE(FG(wrapper_errors));
    }
    FG(wrapper_errors) = state->wrapper_errors;
    FG(user_stream_current_filename) = state->user_stream_filename;
    FG(pclose_wait) = state->waits_for_child;
    PG(in_user_include) = state->in_user_include;
#if PHP_VERSION_ID >= 80400
    vt_clear_value(&BG(last_http_headers));
    ZVAL_COPY_VALUE(&BG(last_http_headers), &state->http_headers);
#endif
}

/* Which warnings reach the log, and which the user's error handler. */
typedef struct vt_warning_levels {
    int reported, handled;
} vt_warning_levels;

static inline vt_warning_levels vt_warnings_mute(void)
{
    vt_warning_levels levels = {EG(error_reporting), EG(user_error_handler_error_reporting)};
    EG(error_reporting) &= E_FATAL_ERRORS;
    EG(user_error_handler_error_reporting) = 0;
    return levels;
}

static inline void vt_warnings_restore(vt_warning_levels levels)
{
    EG(error_reporting) = levels.reported;
    EG(user_error_handler_error_reporting) = levels.handled;
}

#endif
