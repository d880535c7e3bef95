/* Readiness of PHP streams as stream_select() sees it, at a cost that follows what has changed. */
#include "ext/revolt/watchers.h"

#include "ext/engine/stream_events.h"
#include "ext/revolt/raw_watch.h"

#include <zend_sort.h>

typedef struct vt_watched_stream {
    vt_stream_listener listener;
    vt_driver *driver;
    zend_resource *resource; /* Borrowed from the watchers. */
    zend_long handle;
    uint32_t users;       /* Its watchers. With none, it lingers until the next tick in case another comes. */
    uint8_t presumed;     /* The directions that are ready, whatever the kernel says. */
    bool always_ready;    /* A file. */
    vt_list changed_node; /* In one of the driver's two lists, or in none. */
    vt_list watchers[2];  /* The active ones, by direction. */
    uint64_t order[2];    /* When each list last became non-empty. Callbacks run in that order. */
    vt_io io;
} vt_watched_stream;

static void mark_changed(vt_watched_stream *stream)
{
    if (!vt_list_linked(&stream->changed_node)) {
        vt_list_append(&stream->driver->changed_streams, &stream->changed_node);
    }
}

static void free_stream(vt_watched_stream *stream)
{
    vt_io_forget(&stream->io);
    vt_stream_unlisten(&stream->listener);
    vt_list_remove(&stream->changed_node);
    zend_hash_index_del(&stream->driver->streams, stream->handle);
    efree(stream);
}

static void on_activity(vt_stream_listener *listener)
{
    vt_watched_stream *stream = (vt_watched_stream *)listener;
    if (!vt_list_empty(&stream->watchers[VT_READ])) {
        mark_changed(stream);
    }
}

static void on_dismissal(vt_stream_listener *listener)
{
    vt_watched_stream *stream = (vt_watched_stream *)listener;
    vt_io_forget(&stream->io);
    mark_changed(stream);
}

vt_watched_stream *vt_stream_attach(vt_driver *driver, zend_resource *resource)
{
    vt_watched_stream *stream = zend_hash_index_find_ptr(&driver->streams, resource->handle);
    if (!stream) {
        /* A packed table would grow with every handle that the process has ever used. */
        if (HT_FLAGS(&driver->streams) & HASH_FLAG_UNINITIALIZED) {
            zend_hash_real_init_mixed(&driver->streams);
        }
        stream = emalloc(sizeof(vt_watched_stream));
        *stream = (vt_watched_stream){.listener = {.on_activity = on_activity, .on_dismissal = on_dismissal},
                                      .driver = driver,
                                      .resource = resource,
                                      .handle = resource->handle};
        vt_list_init(&stream->changed_node);
        vt_list_init(&stream->watchers[VT_READ]);
        vt_list_init(&stream->watchers[VT_WRITE]);
        zend_hash_index_add_new_ptr(&driver->streams, resource->handle, stream);
    }
    stream->users++;
    return stream;
}

void vt_stream_detach(vt_watched_stream *stream)
{
    if (--stream->users) {
        return;
    }
    if (stream->listener.stream) {
        mark_changed(stream);
    } else {
        free_stream(stream);
    }
}

void vt_stream_activate(vt_watcher *watcher)
{
    vt_watched_stream *stream = watcher->stream;
    vt_direction direction = watcher->kind == VT_READABLE ? VT_READ : VT_WRITE;
    if (vt_list_empty(&stream->watchers[direction])) {
        stream->order[direction] = stream->driver->stream_order++;
    }
    vt_list_append(&stream->watchers[direction], &watcher->node);
    mark_changed(stream);
}

void vt_stream_deactivate(vt_watcher *watcher)
{
    vt_list_remove(&watcher->node);
    mark_changed(watcher->stream);
}

static unsigned wanted_directions(const vt_watched_stream *stream)
{
    return (vt_list_empty(&stream->watchers[VT_READ]) ? 0 : VT_BIT(VT_READ)) |
           (vt_list_empty(&stream->watchers[VT_WRITE]) ? 0 : VT_BIT(VT_WRITE));
}

php_stream *vt_open_stream(const zend_resource *resource)
{
    return resource->type == php_file_le_stream() || resource->type == php_file_le_pstream() ? resource->ptr : NULL;
}

static const char *first_watcher_id(vt_watched_stream *stream)
{
    vt_list *watchers = &stream->watchers[vt_list_empty(&stream->watchers[VT_READ]) ? VT_WRITE : VT_READ];
    return vt_list_empty(watchers) ? "" : ZSTR_VAL(vt_watcher_id(VT_CONTAINER(watchers->next, vt_watcher, node)));
}

/* Asking for the descriptor moves data from OpenSSL's buffer to PHP's. It may run a user's wrapper. */
static php_stream *find_descriptor(vt_watched_stream *stream, int *fd)
{
    php_stream *open = vt_open_stream(stream->resource);
    if (open) {
        php_stream_cast(open, PHP_STREAM_AS_FD_FOR_SELECT | PHP_STREAM_CAST_INTERNAL, (void **)fd, false);
        open = vt_open_stream(stream->resource);
    }
    if (EG(exception)) {
        return NULL;
    }
    if (!open) {
        zend_type_error("Cannot watch the stream of callback %s: supplied resource is not a valid stream resource; "
                        "cancel a stream's callbacks before closing it",
                        first_watcher_id(stream));
    } else if (*fd < 0) {
        zend_throw_exception_ex(NULL, E_WARNING,
                                "Cannot represent a stream of type %s as a select()able descriptor, for callback %s",
                                open->ops->label, first_watcher_id(stream));
    }
    return EG(exception) ? NULL : open;
}

static bool is_file(const php_stream *open, int fd)
{
    struct stat status;
    return open->ops->seek && !(open->flags & PHP_STREAM_FLAG_NO_SEEK) && fstat(fd, &status) == 0 &&
           S_ISREG(status.st_mode);
}

/* Returns true if the next tick must check the stream again even if nothing reports a change. */
static bool check(vt_watched_stream *stream)
{
    int fd = -1;
    php_stream *open = find_descriptor(stream, &fd);
    if (!open) {
        return true;
    }
    unsigned wanted = wanted_directions(stream);
    if (stream->always_ready || (!stream->listener.stream && is_file(open, fd))) {
        stream->always_ready = !php_stream_is(open, PHP_STREAM_IS_USERSPACE);
        stream->presumed = (uint8_t)wanted;
        return true;
    }
    int error = vt_io_watch(&stream->driver->reactor, &stream->io, fd, wanted);
    if (error) {
        zend_throw_exception_ex(NULL, error, "Cannot watch the stream of callback %s: %s", first_watcher_id(stream),
                                strerror(error));
        return true;
    }
    if (open->writepos > open->readpos) {
        stream->presumed = wanted & VT_BIT(VT_READ);
    }
    return !(stream->listener.stream || vt_stream_listen(&stream->listener, open)) || stream->presumed;
}

static bool prepare(vt_watched_stream *stream)
{
    stream->presumed = 0;
    if (!stream->users) {
        free_stream(stream);
        return false;
    }
    if (!wanted_directions(stream)) {
        if (stream->io.reactor) {
            vt_io_watch(stream->io.reactor, &stream->io, stream->io.fd, 0);
        }
        return false;
    }

    zend_resource *resource = stream->resource;
    GC_ADDREF(resource);
    stream->users++;
    if (check(stream)) {
        mark_changed(stream);
    }
    bool is_ready = stream->presumed;
    vt_stream_detach(stream);
    zend_list_delete(resource);
    return is_ready;
}

bool vt_streams_prepare(vt_driver *driver)
{
    bool any_ready = false;
    vt_list_splice(&driver->checking_streams, &driver->changed_streams);
    for (vt_list *node; !EG(exception) && (node = vt_list_shift(&driver->checking_streams));) {
        any_ready |= prepare(VT_CONTAINER(node, vt_watched_stream, changed_node));
    }
    return any_ready;
}

typedef struct {
    uint64_t rank; /* Readers, then writers, each in the order that they began to watch. */
    vt_list *watchers;
} readiness;

static size_t note_readiness(readiness *found, vt_watched_stream *stream)
{
    size_t count = 0;
    for (vt_direction direction = VT_READ; direction <= VT_WRITE; direction++) {
        if ((stream->presumed | stream->io.ready) & VT_BIT(direction)) {
            found[count++] =
                (readiness){(uint64_t)direction << 63 | stream->order[direction], &stream->watchers[direction]};
        }
    }
    stream->presumed = stream->io.ready = 0;
    return count;
}

static int compare_ranks(const void *left, const void *right)
{
    return ((const readiness *)left)->rank > ((const readiness *)right)->rank ? 1 : -1;
}

static void swap_readiness(void *left, void *right)
{
    readiness first = *(readiness *)left;
    *(readiness *)left = *(readiness *)right;
    *(readiness *)right = first;
}

static bool is_sorted(const readiness *found, size_t count)
{
    size_t sorted = 1;
    while (sorted < count && found[sorted - 1].rank < found[sorted].rank) {
        sorted++;
    }
    return sorted >= count;
}

void vt_streams_collect(vt_driver *driver, vt_io *ready)
{
    size_t streams = 0, count = 0;
    for (vt_io **link = &ready; *link;) {
        vt_io *io = *link;
        if (io->is_raw) {
            *link = io->next_ready;
            vt_raw_io_fire(io);
        } else {
            link = &io->next_ready;
            streams++;
        }
    }
    VT_LIST_FOREACH (node, &driver->changed_streams) {
        streams++;
    }
    if (!streams) {
        return;
    }

    readiness *found = safe_emalloc(streams, 2 * sizeof(readiness), 0);
    for (vt_io *io = ready; io; io = io->next_ready) {
        vt_watched_stream *stream = VT_CONTAINER(io, vt_watched_stream, io);
        count += note_readiness(found + count, stream);
        if (UNEXPECTED(io->error)) {
            mark_changed(stream);
        }
    }
    VT_LIST_FOREACH (node, &driver->changed_streams) {
        vt_watched_stream *stream = VT_CONTAINER(node, vt_watched_stream, changed_node);
        count += note_readiness(found + count, stream);
        if (!stream->listener.stream) {
            vt_io_forget(&stream->io); /* It will not tell us before it closes. */
        }
    }
    if (!is_sorted(found, count)) {
        zend_sort(found, count, sizeof(readiness), compare_ranks, swap_readiness);
    }
    for (size_t i = 0; i < count; i++) {
        VT_LIST_FOREACH (node, found[i].watchers) {
            vt_watcher_mark_due(driver, VT_CONTAINER(node, vt_watcher, node));
        }
    }
    efree(found);
}

void vt_streams_free(vt_driver *driver)
{
    vt_watched_stream *stream;
    ZEND_HASH_FOREACH_PTR(&driver->streams, stream)
        free_stream(stream);
    ZEND_HASH_FOREACH_END();
    zend_hash_destroy(&driver->streams);
}
