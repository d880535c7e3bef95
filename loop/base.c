/* A reactor's libevent base and its own descriptors, which a forked child must not share. */
#include "loop/reactor_parts.h"

#include "loop/descriptor.h"
#include "loop/fork.h"

#include <pthread.h>
#include <sys/timerfd.h>
#include <unistd.h>

/* Failures are reported through return values. libevent would print the expected ones too. */
static void discard_log(int severity, const char *message)
{
    (void)severity, (void)message;
}

static void prepare_process(void)
{
    vt_on_fork(NULL);
    event_set_log_callback(discard_log);
}

static int open_alarm(void)
{
    return timerfd_create(CLOCK_MONOTONIC, TFD_CLOEXEC | TFD_NONBLOCK);
}

static void on_alarm(evutil_socket_t fd, short what, void *argument)
{
    (void)fd, (void)what;
    ((vt_reactor *)argument)->alarm_deadline = VT_NEVER;
}

struct event *vt_base_listen(vt_reactor *reactor, int fd, event_callback_fn callback)
{
    struct event *event = event_new(reactor->base, fd, EV_READ | EV_PERSIST | EV_ET, callback, reactor);
    if (event && event_add(event, NULL) != 0) {
        event_free(event);
        return NULL;
    }
    return event;
}

void vt_base_close_own(struct event **event)
{
    if (*event) {
        int fd = event_get_fd(*event);
        event_free(*event);
        close(fd);
        *event = NULL;
    }
}

void vt_base_open_own(vt_reactor *reactor, struct event **event, int fd, event_callback_fn callback)
{
    if (fd >= 0 && !(*event = vt_base_listen(reactor, fd, callback))) {
        close(fd);
    }
}

static bool open_base(vt_reactor *reactor)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_process);

    /* libevent ends the process if it cannot open the three descriptors that a base needs. We need a fourth. */
    struct event_config *config = vt_has_spare_descriptors(4) ? event_config_new() : NULL;
    if (!config) {
        return false;
    }
    event_config_set_flag(config, EVENT_BASE_FLAG_NOLOCK | EVENT_BASE_FLAG_IGNORE_ENV | EVENT_BASE_FLAG_NO_CACHE_TIME);
    event_config_require_features(config, EV_FEATURE_ET);
    reactor->base = event_base_new_with_config(config);
    event_config_free(config);
    reactor->forks = vt_fork_count;
    vt_list_init(&reactor->polled);
    return reactor->base != NULL;
}

void vt_base_leave_parent(vt_reactor *reactor)
{
    if (reactor->base && reactor->forks != vt_fork_count) {
        reactor->forks = vt_fork_count;
        event_reinit(reactor->base);
        vt_base_close_own(&reactor->alarm);
        vt_base_close_own(&reactor->interruption);
    }
}

bool vt_base_prepare(vt_reactor *reactor)
{
    vt_base_leave_parent(reactor);
    if (!reactor->alarm && (reactor->base || open_base(reactor))) {
        reactor->alarm_deadline = VT_NEVER;
        vt_base_open_own(reactor, &reactor->alarm, open_alarm(), on_alarm);
    }
    return reactor->alarm != NULL;
}
