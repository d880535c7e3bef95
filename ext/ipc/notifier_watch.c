/*
 * Two watchers take turns. While a notification is likely soon, a timer that is always due spins for a slice in each
 * tick, so that streams and other timers are served in between. Otherwise the notifier is armed, and its descriptor
 * watched.
 */
#include "ext/ipc/notifier_watch.h"

#include "ext/revolt/raw_watch.h"
#include "loop/fork.h"

#include <fcntl.h>
#include <main/SAPI.h>
#include <sys/eventfd.h>

#define MOST_LISTENERS 8
#define SLICE_NANOSECONDS 4000

typedef struct watch_state {
    uint32_t generation; /* The arena's, or 0 while nothing is watched. */
    uint32_t retained;
    int descriptor; /* A copy, so that the child of a fork can replace it under the watch; 0 for none. */
    vt_raw_watch readable, ticker;
    bool referenced, ticking, spinning;
    uint64_t spin_end; /* 0 until the first slice. */
} watch_state;

static void (*listeners[MOST_LISTENERS])(void);
static size_t listener_count;

ZEND_TLS watch_state state;

void vt_notifier_watch_listen(void (*listener)(void))
{
    ZEND_ASSERT(listener_count < MOST_LISTENERS && "only our components listen, once each");
    listeners[listener_count++] = listener;
}

static void reset_state(uint32_t retained)
{
    if (state.descriptor) {
        close(state.descriptor);
    }
    state = (watch_state){.retained = retained};
}

void vt_notifier_watch_deactivate(void)
{
    vt_raw_watch_abandon(&state.readable);
    vt_raw_watch_abandon(&state.ticker);
    reset_state(0);
}

void vt_notifier_watch_after_request(void)
{
    reset_state(0);
}

static void stop_watching(void)
{
    uint32_t retained = state.generation == vt_arena.generation ? state.retained : 0;
    vt_raw_watch_stop(&state.readable);
    vt_raw_watch_stop(&state.ticker);
    reset_state(retained);
}

/* With nobody to notify us, a wait that nothing else can end is a deadlock, which the loop reports by running dry. */
static bool has_other_participants(void)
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
    bool wanted = state.generation == vt_arena.generation && state.retained && has_other_participants();
    if (wanted != state.referenced) {
        vt_raw_watch_set_referenced(&state.readable, state.referenced = wanted);
    }
}

static void on_tick(vt_job *job);
static const vt_job_type tick_job = {.run = on_tick, .name = "Voltaic's notifier"};

/* Arms the notifier, or else runs the ticker: while spinning, and when a notification is pending already. */
static void rearm(void)
{
    bool ticking = state.spinning || !vt_notifier_arm();
    if (ticking == state.ticking) {
        return;
    }
    state.ticking = ticking;
    vt_raw_watch_stop(&state.ticker);
    if (ticking && vt_raw_watch_deadline(&state.ticker, 1, &tick_job, NULL)) {
        vt_raw_watch_set_referenced(&state.ticker, false);
    }
}

static void expect_notification(void)
{
    state.spinning = state.spinning || (state.retained && vt_participant_count() > 1 && vt_spin_allowed());
    state.spin_end = 0;
    rearm();
}

bool vt_notifier_watch_poll(void)
{
    bool notified = vt_notifier_answer();
    for (size_t i = 0; notified && i < listener_count && vt_self; i++) {
        listeners[i]();
    }
    if (state.generation == vt_arena.generation) {
        notified ? expect_notification() : rearm();
    }
    return notified;
}

/* In the child of a fork the watchers are still there, but the notifier is the parent's. */
static bool stop_if_forked(void)
{
    bool forked = state.generation != vt_arena.generation;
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
    state.ticking = false;
    state.spinning = state.spinning && state.retained;
    if (state.spinning && !vt_notifier_spin(SLICE_NANOSECONDS)) {
        uint64_t now = vt_now();
        if (!state.spin_end) {
            state.spin_end = now + VT_SPIN_NANOSECONDS;
        } else if (now > state.spin_end) {
            state.spinning = false;
            vt_spin_failed();
        }
    }
    vt_notifier_watch_poll();
}

static const vt_job_type readable_job = {.run = on_readable, .name = "Voltaic's notifier"};

static bool watch_descriptor(void)
{
    int copy = fcntl(vt_participant_descriptor(vt_self_slot()), F_DUPFD_CLOEXEC, STDERR_FILENO + 1);
    if (copy < 0) {
        zend_throw_error(NULL, "Cannot wait for other workers: %s", strerror(errno));
        return false;
    }
    state.descriptor = copy;
    return vt_raw_watch_descriptor(&state.readable, copy, VT_READ, &readable_job, NULL);
}

/* Swaps the parent's notifier for one that is ready, so that the watchers go at the child's first tick. */
static void notify_in_child(void)
{
    int notified = state.descriptor ? eventfd(1, EFD_NONBLOCK) : -1;
    if (notified >= 0) {
        dup3(notified, state.descriptor, O_CLOEXEC);
        close(notified);
    }
}

static bool start_watching(void)
{
    if (EXPECTED(state.generation == vt_arena.generation && vt_raw_watch_is_current(&state.readable))) {
        return true;
    }
    stop_watching();
    state.referenced = watch_descriptor();
    state.generation = vt_arena.generation;
    return state.referenced;
}

bool vt_notifier_watch_is_referenced(void)
{
    return state.referenced && state.generation == vt_arena.generation && vt_raw_watch_is_current(&state.readable);
}

bool vt_notifier_watch_unreferenced(void)
{
    if (!start_watching()) {
        return false;
    }
    update_reference();
    rearm();
    return true;
}

bool vt_notifier_watch_retain(void)
{
    if (!start_watching()) {
        return false;
    }
    state.retained++;
    update_reference();
    expect_notification();
    return true;
}

void vt_notifier_watch_release(void)
{
    if (state.retained) {
        state.retained--;
        update_reference();
    }
}

void vt_notifier_watch_startup(void)
{
    vt_participant_reserved = update_reference;
    vt_on_fork(notify_in_child);
}
