/* One tick of the loop. Callbacks become due in the originals' order: defers, signals, reads, writes, timers. */
#include "ext/engine/hooks.h"
#include "ext/engine/stacks.h"
#include "ext/revolt/activity.h"
#include "ext/revolt/raw_watch.h"
#include "ext/revolt/scheduler.h"
#include "ext/revolt/watchers.h"

/* Spare runners, stacks and queue slots are kept for a moment after a burst of work, in case another follows. */
#define TRIM_DELAY (2 * VT_SECOND)
#define TRIM_PAUSE VT_MILLISECOND
#define SPARE_COROUTINES 16
#define SPARE_SLOTS 4096

/* Ticks that have only defers to run rarely read the clock. */
#define TICKS_PER_READING 64

bool (*vt_driver_waits_in_vain)(vt_driver *driver);

static bool has_surplus(const vt_driver *driver)
{
    return driver->idle_count > SPARE_COROUTINES || vt_stacks_warm() > SPARE_COROUTINES ||
           vt_microtasks_capacity(&driver->microtasks) > SPARE_SLOTS || driver->due_capacity > SPARE_SLOTS ||
           (driver->watchers.size > SPARE_SLOTS && driver->watchers.count < driver->watchers.size / 8);
}

static void trim(vt_driver *driver)
{
    if (vt_microtasks_capacity(&driver->microtasks) > SPARE_SLOTS) {
        vt_microtasks_make_room(&driver->microtasks, SPARE_SLOTS);
    }
    if (driver->due_capacity > SPARE_SLOTS) {
        driver->due = erealloc(driver->due, SPARE_SLOTS * sizeof(*driver->due));
        driver->due_capacity = SPARE_SLOTS;
    }
    vt_ids_shrink(&driver->watchers);
    vt_release_idle_runners(driver, SPARE_COROUTINES);
    driver->trim_deadline = vt_stacks_review(SPARE_COROUTINES) ? vt_deadline(TRIM_PAUSE) : 0;
}

static bool has_work(const vt_driver *driver)
{
    return driver->due_count || vt_microtasks_count(&driver->microtasks) || !vt_list_empty(&driver->deferred) ||
           !vt_list_empty(&driver->enabling) || driver->main_wakeup || driver->stopped || !driver->keeping_alive;
}

static uint64_t next_deadline(vt_driver *driver)
{
    const vt_timer *timer = vt_timers_first(&driver->timers);
    uint64_t deadline = timer ? timer->deadline : VT_NEVER;
    return driver->trim_deadline ? MIN(deadline, driver->trim_deadline) : deadline;
}

static void collect_timers(vt_driver *driver, uint64_t now)
{
    for (vt_timer *timer; (timer = vt_timers_first(&driver->timers)) && timer->deadline <= now;) {
        if (timer->is_raw) {
            vt_raw_timer_fire(timer);
            continue;
        }
        vt_watcher *watcher = VT_CONTAINER(timer, vt_watcher, timer);
        vt_watcher_mark_due(driver, watcher);
        vt_timers_remove(&driver->timers, timer);
        watcher->scheduled = false;
    }
}

/* The part of a tick that may run PHP code, none of which may suspend the loop. Returns true if a stream is ready. */
static bool prepare(vt_driver *driver)
{
    vt_poll_interrupt();
    zend_fiber_switch_block();
    vt_signals_collect(driver);
    bool is_ready = vt_streams_prepare(driver);
    zend_fiber_switch_unblock();
    return is_ready;
}

static vt_io *sleep_until(vt_driver *driver, uint64_t deadline)
{
    vt_inspector.before_sleep(driver);
    vt_io *ready = vt_reactor_poll(&driver->reactor, deadline, vt_signals_interrupt());
    uint64_t now = vt_now();
    vt_activity.idle += now - vt_activity.busy_since;
    vt_activity.busy_since = now;
    vt_inspector.after_sleep();
    return ready;
}

void vt_tick(vt_driver *driver)
{
    vt_job_begin(NULL);
    if (UNEXPECTED(driver->trim_deadline && driver->trim_deadline <= vt_activity.busy_since)) {
        trim(driver);
        return;
    }
    vt_watchers_activate(driver);
    bool is_ready = prepare(driver);
    if (UNEXPECTED(EG(exception))) {
        vt_streams_collect(driver, NULL);
        return;
    }

    bool is_idle = !is_ready && !has_work(driver) && vt_signals_allow_sleep(driver);
    uint64_t now = 0;
    if (++vt_activity.ticks % TICKS_PER_READING == 0 || is_idle || driver->reactor.watching ||
        vt_timers_first(&driver->timers)) {
        now = vt_now();
        vt_activity_mark(driver, now);
        if (!driver->trim_deadline && has_surplus(driver)) {
            driver->trim_deadline = now + TRIM_DELAY;
        }
    }
    uint64_t deadline = is_idle ? next_deadline(driver) : 0;
    if (deadline > now && vt_driver_waits_in_vain && UNEXPECTED(vt_driver_waits_in_vain(driver))) {
        driver->running = false;
        deadline = 0;
    }
    vt_streams_collect(driver,
                       deadline > now ? sleep_until(driver, deadline) : vt_reactor_poll(&driver->reactor, 0, false));
    collect_timers(driver, vt_activity.busy_since);
}
