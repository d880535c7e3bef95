/*
 * Two watchers take turns. While a ring is likely soon, a timer that is always due spins for a slice in each tick, so
 * that streams and other timers are served in between. Otherwise the notifier is armed, and its descriptor watched.
 */
#include "ext/ipc/notifier_watch.h"

#include "ext/revolt/loop.h"

#include <fcntl.h>
#include <main/SAPI.h>
#include <sys/eventfd.h>

#define MOST_LISTENERS 8
#define SLICE_NANOSECONDS 4000

typedef struct inbox_state {
    uint32_t generation; /* The arena's, or 0 while nothing is watched. */
    uint32_t retained;
    zval stream; /* Owned. Drivers watch streams, and a stream closes its descriptor: so this one has a copy. */
    int descriptor;
    vt_watch bell, ticker;
    bool referenced, ticking, spinning;
    uint64_t spin_end; /* 0 until the first slice. */
} inbox_state;

static void (*listeners[MOST_LISTENERS])(void);
static size_t listener_count;

ZEND_TLS inbox_state inbox;

void vt_notifier_watch_listen(void (*listener)(void))
{
    ZEND_ASSERT(listener_count < MOST_LISTENERS);
    listeners[listener_count++] = listener;
}

void vt_notifier_watch_forget(void)
{
    inbox_state closed = inbox;
    inbox = (inbox_state){0};
    vt_watch_abandon(&closed.bell);
    vt_watch_abandon(&closed.ticker);
    zval_ptr_dtor(&closed.stream);
}

static void stop_watching(void)
{
    vt_watch_cancel(&inbox.bell);
    vt_watch_cancel(&inbox.ticker);
    vt_clear_value(&inbox.stream);
    inbox = (inbox_state){.retained = inbox.generation == vt_arena.generation ? inbox.retained : 0};
}

/* With nobody to ring, a wait that nothing else can end is a deadlock, which the loop reports by running dry. */
static bool has_company(void)
{
#ifdef ZTS
    if (strcmp(sapi_module.name, "cli") != 0) {
        return true;
    }
#endif
    return vt_participant_count() > 1;
}

static void update_reference(void)
{
    bool wanted = inbox.generation == vt_arena.generation && inbox.retained && has_company();
    if (wanted != inbox.referenced) {
        vt_watch_set_referenced(&inbox.bell, inbox.referenced = wanted);
    }
}

/* Makes sure that the next ring, or one that is waiting, gets its answer. */
static void stay_alert(void)
{
    bool ticking = inbox.spinning || !vt_notifier_arm();
    if (ticking != inbox.ticking) {
        vt_watch_set_enabled(&inbox.ticker, inbox.ticking = ticking);
    }
}

static void expect_ring(void)
{
    inbox.spinning = inbox.spinning || (inbox.retained && vt_participant_count() > 1 && vt_spin_allowed());
    inbox.spin_end = 0;
    stay_alert();
}

bool vt_notifier_watch_poll(void)
{
    bool rung = vt_notifier_answer();
    for (size_t i = 0; rung && i < listener_count && vt_self; i++) {
        listeners[i]();
    }
    if (inbox.generation == vt_arena.generation) {
        rung ? expect_ring() : stay_alert();
    }
    return rung;
}

/* In the child of a fork the watchers are still there, but the notifier is the parent's. */
static bool stop_if_forked(void)
{
    bool forked = inbox.generation != vt_arena.generation;
    if (forked) {
        stop_watching();
    }
    return forked;
}

static void on_readable(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    if (!stop_if_forked()) {
        vt_notifier_drain();
        vt_notifier_watch_poll();
    }
}

static void on_tick(ZEND_ATTRIBUTE_UNUSED vt_job *job)
{
    if (stop_if_forked()) {
        return;
    }
    inbox.spinning = inbox.spinning && inbox.retained;
    if (inbox.spinning && !vt_notifier_spin(SLICE_NANOSECONDS)) {
        uint64_t now = vt_now();
        if (!inbox.spin_end) {
            inbox.spin_end = now + VT_SPIN_NANOSECONDS;
        } else if (now > inbox.spin_end) {
            inbox.spinning = false;
            vt_spin_failed();
        }
    }
    vt_notifier_watch_poll();
}

static const vt_job_type bell_job = {.run = on_readable, .name = "Voltaic's notifier"};
static const vt_job_type tick_job = {.run = on_tick, .name = "Voltaic's notifier"};

static bool watch_bell(void)
{
    inbox.descriptor = fcntl(vt_participant_descriptor(vt_self_slot()), F_DUPFD_CLOEXEC, 0);
    if (inbox.descriptor < 0) {
        zend_throw_error(NULL, "Cannot wait for other workers: %s", strerror(errno));
        return false;
    }
    php_stream *stream = php_stream_fopen_from_fd(inbox.descriptor, "r", NULL);
    php_stream_to_zval(stream, &inbox.stream);
    return vt_watch_readable(&inbox.bell, &inbox.stream, &bell_job, NULL);
}

/* Swaps the parent's notifier for one that has rung, so that the watchers go at the child's first tick. */
static void ring_in_child(void)
{
    int rung = Z_ISUNDEF(inbox.stream) || !Z_RES(inbox.stream)->ptr ? -1 : eventfd(1, EFD_NONBLOCK);
    if (rung >= 0) {
        dup3(rung, inbox.descriptor, O_CLOEXEC);
        close(rung);
    }
}

static bool start_watching(void)
{
    if (EXPECTED(inbox.generation == vt_arena.generation && vt_watch_is_current(&inbox.bell))) {
        return true;
    }
    stop_watching();
    bool watching = watch_bell() && vt_watch_timer(&inbox.ticker, 0, true, &tick_job, NULL);
    inbox.generation = vt_arena.generation;
    if (!watching) {
        vt_watch_cancel(&inbox.bell);
        return false;
    }
    inbox.referenced = inbox.ticking = true;
    vt_watch_set_referenced(&inbox.ticker, false);
    return true;
}

bool vt_notifier_watch_unreferenced(void)
{
    if (!start_watching()) {
        return false;
    }
    update_reference();
    stay_alert();
    return true;
}

bool vt_notifier_watch_retain(void)
{
    if (!start_watching()) {
        return false;
    }
    inbox.retained++;
    update_reference();
    expect_ring();
    return true;
}

void vt_notifier_watch_release(void)
{
    if (inbox.retained) {
        inbox.retained--;
        update_reference();
    }
}

void vt_notifier_watch_startup(void)
{
    vt_participant_reserved = update_reference;
    pthread_atfork(NULL, NULL, ring_in_child);
}
