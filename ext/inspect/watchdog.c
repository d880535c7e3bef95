#include "ext/inspect/watchdog.h"

#include "ext/revolt/activity.h"
#include "loop/fork.h"
#include "loop/thread.h"

#include <pthread.h>

typedef struct {
    pthread_t thread;
    pthread_mutex_t lock;
    pthread_cond_t changed;
    bool running, stopping;
    uint64_t period;
    atomic_bool *probed; /* These two are the watched thread's. */
    zend_atomic_bool *interrupt;
    _Atomic uint64_t probed_at, asked_at;
    atomic_bool asleep, parked;
} watchdog;

ZEND_TLS watchdog own;

static void check(watchdog *self)
{
    if (!*self->probed || !self->probed_at) {
        /* The clock is read last, so that a delay to this thread cannot make a turn look longer. */
        self->probed_at = 0;
        *self->probed = true;
        self->probed_at = vt_now();
    } else if (self->asleep) {
        self->parked = true;
        if (self->asleep) {
            pthread_cond_wait(&self->changed, &self->lock);
        }
        self->parked = false;
        self->probed_at = 0;
    } else if (!self->asked_at) {
        self->asked_at = vt_now();
        zend_atomic_bool_store(self->interrupt, true);
    }
}

static void *watch(void *argument)
{
    watchdog *self = argument;
    pthread_mutex_lock(&self->lock);
    while (!self->stopping) {
        check(self);
        if (self->probed_at && !self->stopping) {
            struct timespec until = vt_timespec(vt_now() + self->period);
            pthread_cond_timedwait(&self->changed, &self->lock, &until);
        }
    }
    pthread_mutex_unlock(&self->lock);
    return NULL;
}

/* The thread stayed with the parent. The end of the child's turn starts another. */
static void after_fork(void)
{
    vt_activity.probed = vt_activity.probed || own.running;
    own = (watchdog){0};
}

int vt_watchdog_start(uint64_t period)
{
    if (own.running) {
        return 0;
    }
    vt_on_fork(after_fork);
    own = (watchdog){.lock = PTHREAD_MUTEX_INITIALIZER,
                     .period = period,
                     .probed = &vt_activity.probed,
                     .interrupt = &EG(vm_interrupt)};
    pthread_condattr_t attributes;
    pthread_condattr_init(&attributes);
    pthread_condattr_setclock(&attributes, CLOCK_MONOTONIC);
    pthread_cond_init(&own.changed, &attributes);
    pthread_condattr_destroy(&attributes);

    /* The turn that starts it is dated here, however long the thread takes to get going. */
    own.probed_at = vt_now();
    vt_activity.probed = true;

    int error = vt_thread_start(&own.thread, NULL, watch, &own);
    own.running = !error;
    return error;
}

static void notify(bool stop)
{
    pthread_mutex_lock(&own.lock);
    own.stopping = stop;
    pthread_mutex_unlock(&own.lock);
    pthread_cond_signal(&own.changed);
}

void vt_watchdog_stop(void)
{
    if (own.running) {
        notify(true);
        pthread_join(own.thread, NULL);
        pthread_cond_destroy(&own.changed);
    }
    own = (watchdog){0};
    vt_activity.probed = false;
}

uint64_t vt_watchdog_turn_start(void)
{
    return vt_activity.probed ? own.probed_at : 0;
}

uint64_t vt_watchdog_take_request(void)
{
    return atomic_exchange(&own.asked_at, 0);
}

void vt_watchdog_next_turn(void)
{
    own.asked_at = 0;
    vt_activity.probed = false;
}

void vt_watchdog_set_asleep(bool asleep)
{
    own.asleep = asleep;
    if (!asleep && own.parked) {
        notify(false);
    }
}
