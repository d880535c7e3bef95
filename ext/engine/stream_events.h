/* Hearing from PHP streams when they may have buffered data and when they close, so that no tick need ask them all. */
#ifndef VOLTAIC_ENGINE_STREAM_EVENTS_H
#define VOLTAIC_ENGINE_STREAM_EVENTS_H

#include "ext/compat.h"

typedef struct vt_stream_listener {
    /* Neither may run PHP code. A listener is dismissed, and so removed, as its stream is about to close, and on rare
     * other occasions. */
    void (*on_activity)(struct vt_stream_listener *listener);
    void (*on_dismissal)(struct vt_stream_listener *listener);
    php_stream *stream; /* NULL while it is not listening. */
    struct vt_stream_listener *next;
} vt_stream_listener;

/* Returns false for a kind of stream that cannot report. */
bool vt_stream_listen(vt_stream_listener *listener, php_stream *stream);
void vt_stream_unlisten(vt_stream_listener *listener);

#endif
