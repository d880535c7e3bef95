/* voltaic.stall_threshold_ms: logging turns that hold the loop for too long. */
#include "ext/amp/coroutine_id.h"
#include "ext/engine/exception.h"
#include "ext/engine/fiber_frames.h"
#include "ext/inspect/coroutine_scan.h"
#include "ext/inspect/inspect.h"
#include "ext/inspect/text.h"
#include "ext/inspect/watchdog.h"
#include "ext/offload/environment.h"
#include "ext/revolt/activity.h"
#include "ext/yield/yield.h"

#define CHECKS_PER_THRESHOLD 10
#define MIN_PERIOD VT_MILLISECOND
#define MAX_PERIOD (10 * VT_MILLISECOND)

/* Running PHP code serves an interrupt far sooner than this, so a later one was held up by a built-in call. */
#define LATE (VT_MILLISECOND / 5)

/* A turn that goes on for this long past the threshold may never end, so it is reported at once too. */
#define EARLY_REPORT_DELAY VT_SECOND

#define REPORT_BURST 10
#define REPORT_INTERVAL (6 * VT_SECOND)

/* The line on which this turn has spent most of its time, by a majority vote (Boyer-Moore) in which each sample weighs
 * the time since the one before. */
typedef struct {
    vt_site site;       /* Owned. */
    zend_string *trace; /* Owned. */
    zend_string *call;  /* Owned: the blocking call on that line, if it could have yielded. */
    uint64_t lead;      /* How far it is ahead in the vote. */
    uint64_t sampled_at;
    bool is_announced; /* The turn has been reported while it was still going on. */
} hot_line;

ZEND_TLS uint64_t threshold; /* 0 when off. */
ZEND_TLS hot_line hottest;
ZEND_TLS uint64_t stall_count, unreported;
ZEND_TLS uint64_t allowance_full_at; /* When a whole burst of reports will be allowed again. */

uint64_t vt_stall_count(void)
{
    return stall_count;
}

/* {main} counts too, when it keeps something else waiting between two waits of its own. */
static bool is_loop_held_up(void)
{
    const vt_list *drivers = vt_drivers();
    VT_LIST_FOREACH (node, drivers) {
        const vt_driver *driver = VT_CONTAINER(node, vt_driver, node);
        if (driver->in_run ||
            (driver->running && (driver->keeping_alive || vt_microtasks_count(&driver->microtasks)))) {
            return true;
        }
    }
    return false;
}

static void clear_line(void)
{
    vt_clear_string(&hottest.site.file);
    vt_clear_string(&hottest.trace);
    vt_clear_string(&hottest.call);
}

static void next_turn(void)
{
    clear_line();
    hottest = (hot_line){0};
    vt_watchdog_next_turn();
}

static void set_line(vt_site site, bool with_trace)
{
    clear_line();
    hottest.site = (vt_site){site.file ? zend_string_copy(site.file) : NULL, site.line};
    if (with_trace) {
        zval trace;
        vt_fiber_trace(EG(active_fiber), &trace);
        hottest.trace = vt_trace_format(Z_ARR(trace));
        zval_ptr_dtor_nogc(&trace);
    }
}

/* A blocking call that throws is not followed by an interrupt, but its exception knows the line. */
static vt_site thrown_site(zend_object *exception)
{
    if (!instanceof_function(exception->ce, zend_ce_throwable)) {
        return (vt_site){0};
    }
    const zval *file = vt_exception_slot(exception, ZEND_STR_FILE), *line = vt_exception_slot(exception, ZEND_STR_LINE);
    return Z_TYPE_P(file) == IS_STRING && Z_TYPE_P(line) == IS_LONG ? (vt_site){Z_STR_P(file), (uint32_t)Z_LVAL_P(line)}
                                                                    : (vt_site){0};
}

static void sample(uint64_t start, uint64_t now, bool is_late)
{
    uint64_t weight = now - MAX(start, hottest.sampled_at);
    hottest.sampled_at = now;
    vt_site site = EG(exception) ? thrown_site(EG(exception)) : vt_interrupted_site(is_late);
    if (!site.file) {
        return;
    }
    if (site.file == hottest.site.file && site.line == hottest.site.line) {
        hottest.lead += weight;
    } else if (weight < hottest.lead) {
        hottest.lead -= weight;
    } else {
        hottest.lead = weight - hottest.lead;
        set_line(site, !EG(exception));
        hottest.call = vt_take_slow_call();
    }
}

static bool may_report(uint64_t now)
{
    if (allowance_full_at > now + (REPORT_BURST - 1) * REPORT_INTERVAL) {
        return false;
    }
    allowance_full_at = MAX(allowance_full_at, now) + REPORT_INTERVAL;
    return true;
}

static void report(const char *tense, uint64_t duration, const char *preposition)
{
    smart_str text = {0};
    smart_str_append_printf(&text, "Voltaic: the event loop %s blocked for ", tense);
    vt_append_duration(&text, duration);
    vt_append_site(&text, preposition, hottest.site);
    smart_str_appends(&text, " by ");
    vt_append_coroutine(&text, vt_coroutine_id(EG(active_fiber)));
    if (EG(active_fiber)) {
        vt_append_site(&text, ", started at ", vt_coroutine_origin(EG(active_fiber)));
    }
    if (unreported) {
        smart_str_append_printf(&text, " (%" PRIu64 " earlier stalls were not logged)", unreported);
        unreported = 0;
    }
    if (hottest.trace) {
        vt_append_trace(&text, hottest.trace);
    }
    if (hottest.call) {
        smart_str_append_printf(&text, "\n    Inside Voltaic\\yielding(), %s() would let other coroutines run.",
                                ZSTR_VAL(hottest.call));
    }
    smart_str_0(&text);
    php_log_err(ZSTR_VAL(text.s));
    smart_str_free(&text);
}

static void take_sample(void)
{
    uint64_t asked_at = vt_watchdog_take_request(), start = vt_watchdog_turn_start();
    if (!asked_at || !start) {
        return;
    }
    if (!is_loop_held_up()) {
        next_turn();
        return;
    }
    uint64_t now = vt_now();
    uint64_t running_for = MAX(start, hottest.sampled_at) - start; /* Not counting a call that has just returned. */
    sample(start, now, now - asked_at > LATE);
    if (!hottest.is_announced && running_for > threshold + EARLY_REPORT_DELAY && may_report(now)) {
        hottest.is_announced = true;
        report("has been", now - start, " at ");
    }
}

void vt_stalls_interrupt(void)
{
    take_sample();
    zend_string *unused = vt_take_slow_call(); /* It says nothing about the next interrupt. */
    vt_clear_string(&unused);
}

static void count_stall(uint64_t start, uint64_t now)
{
    stall_count++;
    if (!may_report(now)) {
        unreported++;
        return;
    }
    if (EG(exception)) {
        sample(start, now, true);
    }
    bool is_located = hottest.site.file != NULL;
    if (!is_located) {
        set_line(vt_interrupted_site(false), true);
    }
    report("was", now - start, is_located ? " at " : " before ");
}

static void start_watchdog(void)
{
    if (vt_environment_is_entered()) {
        vt_stalls_configure(0); /* Workers are there to be blocked. */
        return;
    }
    int error = vt_watchdog_start(MAX(MIN_PERIOD, MIN(MAX_PERIOD, threshold / CHECKS_PER_THRESHOLD)));
    if (error) {
        vt_stalls_configure(0);
        zend_string *message = zend_strpprintf(0, "Voltaic: cannot start stall reports: %s", strerror(error));
        php_log_err(ZSTR_VAL(message));
        zend_string_release(message);
    }
}

void vt_stalls_turn_ended(void)
{
    uint64_t start = vt_watchdog_turn_start(), now = vt_now();
    if (start && now - start >= threshold && is_loop_held_up()) {
        count_stall(start, now);
    }
    next_turn();
    if (threshold) {
        start_watchdog();
    }
}

void vt_stalls_set_asleep(bool asleep)
{
    if (!threshold) {
        return;
    }
    if (!asleep && vt_activity.probed) {
        next_turn();
        start_watchdog();
    }
    vt_watchdog_set_asleep(asleep);
}

void vt_stalls_configure(uint64_t new_threshold)
{
    vt_watchdog_stop();
    next_turn();
    threshold = new_threshold;
    vt_activity.probed = threshold != 0; /* So the watchdog starts with the first turn, if there ever is one. */
    if (threshold && is_loop_held_up()) {
        start_watchdog();
    }
}
