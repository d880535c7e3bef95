#include "ext/revolt/raw_watch.h"

/* Our driver, while WATCH is started on it and has not fired for the last time. */
static vt_driver *active_on(const vt_raw_watch *watch)
{
    return watch->type ? (vt_driver *)watch->watch.driver : NULL;
}

static void attach(vt_raw_watch *watch, vt_driver *driver, const vt_job_type *type, zend_object *subject)
{
    watch->watch = (vt_watch){.driver = vt_retain(&driver->std)};
    watch->type = type;
    watch->subject = vt_retain(subject);
    watch->referenced = true;
    driver->keeping_alive++;
    vt_list_append(&driver->raw_watches, &watch->node);
}

/* Returns the subject, with the watch's reference. */
static zend_object *detach(vt_raw_watch *watch, vt_driver *driver)
{
    if (watch->is_timer) {
        vt_timers_remove(&driver->timers, &watch->timer);
    } else {
        vt_io_forget(&watch->io);
    }
    vt_list_remove(&watch->node);
    driver->keeping_alive -= watch->referenced;
    watch->type = NULL;
    return watch->subject;
}

static bool refuse(int fd, int error)
{
    zend_throw_error(NULL, "Cannot watch descriptor %d: %s", fd, strerror(error));
    return false;
}

static bool watch_as_stream(vt_raw_watch *watch, int fd, vt_direction direction, const vt_job_type *type,
                            zend_object *subject)
{
    php_stream *stream = php_stream_fopen_from_fd(fd, "r+", NULL);
    stream->flags |= PHP_STREAM_FLAG_NO_CLOSE;
    php_stream_to_zval(stream, &watch->stream);
    if (!vt_watch_stream(&watch->watch, &watch->stream, direction, type, subject)) {
        vt_clear_value(&watch->stream);
    }
    return watch->watch.driver != NULL;
}

bool vt_raw_watch_descriptor(vt_raw_watch *watch, int fd, vt_direction direction, const vt_job_type *type,
                             zend_object *subject)
{
    ZEND_ASSERT(!watch->watch.driver && "a watch is stopped before it is started again");
    zend_object *current = vt_current_driver();
    watch->is_timer = false;
    watch->type = NULL;
    if (!current || fd < 0) {
        return current && refuse(fd, EBADF);
    }
    vt_driver *driver = vt_as_native(current);
    if (!driver) {
        return watch_as_stream(watch, fd, direction, type, subject);
    }
    watch->io = (vt_io){.is_raw = true};
    int error = vt_io_watch(&driver->reactor, &watch->io, fd, VT_BIT(direction));
    if (error) {
        return refuse(fd, error);
    }
    attach(watch, driver, type, subject);
    return true;
}

bool vt_raw_watch_deadline(vt_raw_watch *watch, uint64_t deadline, const vt_job_type *type, zend_object *subject)
{
    ZEND_ASSERT(!watch->watch.driver && "a watch is stopped before it is started again");
    zend_object *current = vt_current_driver();
    vt_driver *driver = current ? vt_as_native(current) : NULL;
    watch->is_timer = true;
    watch->type = NULL;
    if (!driver) {
        return current &&
               vt_watch_timer(&watch->watch, (double)vt_time_left(deadline) / VT_SECOND, false, type, subject);
    }
    watch->timer = (vt_timer){.deadline = deadline, .is_raw = true};
    /* One made-up interval for all, so that they share a chain of timers: deadlines mostly come in order. */
    vt_timers_add(&driver->timers, &watch->timer, VT_NEVER - 1);
    attach(watch, driver, type, subject);
    return true;
}

void vt_raw_watch_set_referenced(vt_raw_watch *watch, bool referenced)
{
    vt_driver *driver = active_on(watch);
    if (driver) {
        driver->keeping_alive += (size_t)referenced - (size_t)watch->referenced;
        watch->referenced = referenced;
    } else if (watch->watch.id) {
        vt_watch_set_referenced(&watch->watch, referenced);
    }
}

bool vt_raw_watch_is_current(const vt_raw_watch *watch)
{
    return (watch->type || watch->watch.id) && watch->watch.driver == vt_current_driver();
}

static void end(vt_raw_watch *watch, void (*end_watch)(vt_watch *))
{
    vt_driver *driver = active_on(watch);
    zend_object *subject = driver ? detach(watch, driver) : NULL;
    zval stream;
    ZVAL_UNDEF(&stream);
    if (watch->watch.id && !watch->is_timer) {
        ZVAL_COPY_VALUE(&stream, &watch->stream);
    }
    end_watch(&watch->watch);
    vt_clear_value(&stream);
    vt_clear_object(&subject);
}

void vt_raw_watch_stop(vt_raw_watch *watch)
{
    end(watch, vt_watch_cancel);
}

void vt_raw_watch_abandon(vt_raw_watch *watch)
{
    end(watch, vt_watch_abandon);
}

void vt_raw_io_fire(vt_io *io)
{
    vt_raw_watch *watch = VT_CONTAINER(io, vt_raw_watch, io);
    io->ready = 0;
    vt_microtasks_add(&active_on(watch)->microtasks, watch->type, vt_retain(watch->subject), NULL);
}

void vt_raw_timer_fire(vt_timer *timer)
{
    vt_raw_watch *watch = VT_CONTAINER(timer, vt_raw_watch, timer);
    vt_driver *driver = active_on(watch);
    const vt_job_type *type = watch->type;
    vt_microtasks_add(&driver->microtasks, type, detach(watch, driver), NULL);
}

void vt_raw_watches_free(vt_driver *driver)
{
    while (!vt_list_empty(&driver->raw_watches)) {
        zend_object *subject = detach(VT_CONTAINER(driver->raw_watches.next, vt_raw_watch, node), driver);
        vt_clear_object(&subject);
    }
}
