#include "loop/timers.h"

#include "loop/testing.h"

#define COUNT 512

static vt_timer timers[COUNT];
static bool queued[COUNT];

/* The model: a scan of all that are queued. */
static vt_timer *earliest(void)
{
    vt_timer *best = NULL;
    for (size_t i = 0; i < COUNT; i++) {
        vt_timer *timer = &timers[i];
        if (queued[i] && (!best || timer->deadline < best->deadline ||
                          (timer->deadline == best->deadline && timer->sequence < best->sequence))) {
            best = timer;
        }
    }
    return best;
}

static void random_operations_match_the_model(void **state)
{
    (void)state;
    vt_timers queue = {0};
    unsigned seed = 1;
    uint64_t now = 0;
    for (int step = 0; step < 50000; step++) {
        size_t chosen = (size_t)rand_r(&seed) % COUNT;
        if (step % 5 == 0 && earliest()) {
            chosen = (size_t)(earliest() - timers);
        }
        now += (uint64_t)rand_r(&seed) % 2;
        if (queued[chosen]) {
            vt_timers_remove(&queue, &timers[chosen]);
        } else {
            uint64_t interval = (uint64_t)rand_r(&seed) % (step % 2 ? 4 : 2000);
            timers[chosen].deadline = now + interval;
            vt_timers_add(&queue, &timers[chosen], interval);
        }
        queued[chosen] = !queued[chosen];
        assert_ptr_equal(vt_timers_first(&queue), earliest());
    }
    vt_timers_free(&queue);
}

static void equal_deadlines_keep_their_order_across_chains(void **state)
{
    (void)state;
    vt_timers queue = {0};
    for (size_t i = 0; i < COUNT; i++) {
        timers[i].deadline = 7;
        vt_timers_add(&queue, &timers[i], i % 13);
    }
    for (size_t i = 0; i < COUNT; i++) {
        assert_ptr_equal(vt_timers_first(&queue), &timers[i]);
        vt_timers_remove(&queue, &timers[i]);
    }
    assert_null(vt_timers_first(&queue));
    vt_timers_free(&queue);
}

static void durations_round_up_and_saturate(void **state)
{
    (void)state;
    assert_int_equal(vt_duration(0), 0);
    assert_int_equal(vt_duration(1e-12), 1);
    assert_int_equal(vt_duration(1.5), 1500000000);
    assert_true(vt_deadline(vt_duration(1e300)) == VT_NEVER);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_operations_match_the_model),
        cmocka_unit_test(equal_deadlines_keep_their_order_across_chains),
        cmocka_unit_test(durations_round_up_and_saturate),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
