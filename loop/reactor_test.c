#include "loop/reactor.h"

#include "loop/signals.h"
#include "loop/testing.h"

#include <errno.h>
#include <stdio.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#define READ VT_BIT(VT_READ)
#define PATIENCE (60 * VT_SECOND)

static vt_reactor reactor;
static vt_io io;
static int ends[2];

static int set_up(void **state)
{
    (void)state;
    io = (vt_io){0};
    return socketpair(AF_UNIX, SOCK_STREAM, 0, ends);
}

static int tear_down(void **state)
{
    (void)state;
    vt_io_forget(&io);
    assert_int_equal(reactor.watching, 0);
    assert_int_equal(reactor.registered, 0);
    vt_reactor_free(&reactor);
    close(ends[0]);
    return close(ends[1]);
}

static void send_byte(void)
{
    assert_int_equal(write(ends[1], "x", 1), 1);
}

static unsigned poll_now(vt_io *expected)
{
    vt_io *ready = vt_reactor_poll(&reactor, 0, false);
    unsigned mask = expected->ready;
    expected->ready = 0;
    assert_ptr_equal(ready, mask ? expected : NULL);
    return mask;
}

static void readiness_is_level_triggered(void **state)
{
    (void)state;
    assert_int_equal(vt_io_watch(&reactor, &io, ends[0], READ), 0);
    assert_int_equal(poll_now(&io), 0);
    send_byte();
    assert_int_equal(poll_now(&io), READ);
    assert_int_equal(vt_io_watch(&reactor, &io, ends[0], READ | VT_BIT(VT_WRITE)), 0);
    assert_int_equal(poll_now(&io), READ | VT_BIT(VT_WRITE));
}

/* Even a sleep that is over before it begins registers whatever is watched. */
static void sleep_briefly(void)
{
    assert_null(vt_reactor_poll(&reactor, 1, false));
}

static void a_descriptor_is_registered_once_it_is_quiet(void **state)
{
    (void)state;
    vt_io_watch(&reactor, &io, ends[0], READ);
    assert_int_equal(poll_now(&io), 0);
    assert_int_equal(io.registered, 0);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(poll_now(&io), 0);
    }
    assert_int_equal(io.registered, READ);
    assert_true(vt_list_empty(&reactor.polled));
}

static void a_busy_descriptor_goes_back_to_being_polled_and_misses_nothing(void **state)
{
    (void)state;
    vt_io_watch(&reactor, &io, ends[0], READ);
    sleep_briefly();
    assert_int_equal(io.registered, READ);
    send_byte();
    for (int i = 0; i < 100; i++) {
        assert_int_equal(poll_now(&io), READ);
    }
    assert_int_equal(io.registered, 0);
}

static void reading_stays_registered_until_unwanted_data_arrives(void **state)
{
    (void)state;
    vt_io other = {0};
    vt_io_watch(&reactor, &other, ends[1], READ);
    vt_io_watch(&reactor, &io, ends[0], READ);
    sleep_briefly();
    vt_io_watch(&reactor, &io, ends[0], 0);
    assert_int_equal(io.registered, READ);
    send_byte();
    assert_int_equal(poll_now(&io), 0);
    assert_int_equal(io.registered, 0);
    vt_io_watch(&reactor, &io, ends[0], READ);
    assert_int_equal(poll_now(&io), READ);
    vt_io_forget(&other);
}

static void files_are_always_ready(void **state)
{
    (void)state;
    FILE *file = tmpfile();
    assert_int_equal(vt_io_watch(&reactor, &io, fileno(file), READ), 0);
    for (int i = 0; i < 100; i++) {
        assert_int_equal(poll_now(&io), READ);
    }
    assert_int_equal(fclose(file), 0);
}

static void a_descriptor_that_is_not_open_is_reported_once(void **state)
{
    (void)state;
    vt_io_watch(&reactor, &io, ends[0], READ);
    int closed = dup(ends[0]);
    close(closed);
    vt_io_watch(&reactor, &io, closed, READ);
    assert_ptr_equal(vt_reactor_poll(&reactor, vt_deadline(PATIENCE), false), &io);
    assert_int_equal(io.ready, 0);
    assert_int_equal(poll_now(&io), 0);
    assert_int_equal(vt_io_watch(&reactor, &io, closed, READ), EBADF);
}

#define PAIRS 8

/* Phases of much and of little traffic move the descriptors between polling and libevent. */
static void random_traffic_is_reported_exactly(void **state)
{
    (void)state;
    static vt_io ios[PAIRS];
    int pairs[PAIRS][2];
    bool has_data[PAIRS] = {0};
    unsigned wanted[PAIRS] = {0}, seed = 1, mixed_rounds = 0;
    for (size_t i = 0; i < PAIRS; i++) {
        assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, pairs[i]), 0);
    }
    for (int step = 0; step < 20000; step++) {
        size_t chosen = (size_t)rand_r(&seed) % (step / 500 % 2 ? PAIRS : 20 * PAIRS);
        char byte = 0;
        if (chosen < PAIRS && rand_r(&seed) % 2) {
            assert_int_equal(has_data[chosen] ? read(pairs[chosen][0], &byte, 1) : write(pairs[chosen][1], &byte, 1),
                             1);
            has_data[chosen] = !has_data[chosen];
        } else if (chosen < PAIRS) {
            wanted[chosen] = (unsigned)rand_r(&seed) % 4;
            assert_int_equal(vt_io_watch(&reactor, &ios[chosen], pairs[chosen][0], wanted[chosen]), 0);
        }
        mixed_rounds += reactor.registered && !vt_list_empty(&reactor.polled);

        unsigned found[PAIRS] = {0};
        for (vt_io *ready = vt_reactor_poll(&reactor, 0, false); ready; ready = ready->next_ready) {
            found[ready - ios] = ready->ready;
            ready->ready = 0;
        }
        for (size_t i = 0; i < PAIRS; i++) {
            assert_int_equal(found[i], wanted[i] & (VT_BIT(VT_WRITE) | (has_data[i] ? READ : 0)));
        }
    }
    assert_true(mixed_rounds > 1000);
    for (size_t i = 0; i < PAIRS; i++) {
        vt_io_forget(&ios[i]);
        close(pairs[i][0]);
        close(pairs[i][1]);
    }
}

static void a_number_reused_behind_its_back_is_registered_again(void **state)
{
    vt_io stale = {0};
    int number = ends[0];
    vt_io_watch(&reactor, &stale, number, READ);
    sleep_briefly();
    vt_io_watch(&reactor, &stale, number, 0);
    close(ends[0]);
    close(ends[1]);
    set_up(state);
    assert_int_equal(ends[0], number);
    vt_io_watch(&reactor, &io, number, READ);
    sleep_briefly();
    send_byte();
    assert_int_equal(poll_now(&io), READ);
    vt_io_forget(&stale);
}

static void a_child_does_not_disturb_its_parent(void **state)
{
    (void)state;
    vt_io_watch(&reactor, &io, ends[0], READ);
    sleep_briefly();
    pid_t child = fork();
    if (child == 0) {
        vt_io_forget(&io);
        vt_reactor_free(&reactor);
        _exit(0);
    }
    waitpid(child, NULL, 0);
    send_byte();
    assert_int_equal(poll_now(&io), READ);
}

static void sleep_lasts_until_the_deadline(void **state)
{
    (void)state;
    for (int watching = 0; watching < 2; watching++) {
        uint64_t deadline = vt_deadline(vt_duration(0.0013));
        assert_null(vt_reactor_poll(&reactor, deadline, false));
        assert_true(vt_now() >= deadline);
        assert_int_equal(reactor.base != NULL, watching);
        vt_io_watch(&reactor, &io, ends[0], READ);
    }
}

static void waiting_awake_loses_no_wake_up_and_stops_when_it_fails(void **state)
{
    (void)state;
    int bell = eventfd(0, EFD_NONBLOCK);
    vt_io_watch(&reactor, &io, ends[0], READ);
    vt_reactor_wake_on(&reactor, bell);
    for (int i = 0; i < 300; i++) {
        uint64_t deadline = vt_deadline(PATIENCE);
        eventfd_write(bell, 1);
        assert_null(vt_reactor_poll(&reactor, deadline, false));
        assert_true(vt_now() < deadline);
        sleep_briefly();
    }
    assert_true(reactor.backoff.penalty > 100);
    vt_reactor_wake_on(&reactor, -1);
    close(bell);
}

static void install(int number, void (*handler)(int))
{
    sigaction(number, &(struct sigaction){.sa_handler = handler}, NULL);
}

static void ignore(int number)
{
    (void)number;
}

static void assert_alarm_ends_sleep(bool interruptible)
{
    uint64_t deadline = vt_deadline(PATIENCE);
    setitimer(ITIMER_REAL, &(struct itimerval){.it_value.tv_usec = 2000, .it_interval.tv_usec = 2000}, NULL);
    vt_reactor_poll(&reactor, deadline, interruptible);
    setitimer(ITIMER_REAL, &(struct itimerval){0}, NULL);
    assert_true(vt_now() < deadline);
}

static void a_foreign_signal_ends_an_interruptible_sleep(void **state)
{
    (void)state;
    install(SIGALRM, ignore);
    vt_io_watch(&reactor, &io, ends[0], READ);
    assert_alarm_ends_sleep(true);
}

static void signals_reach_every_mailbox_in_order_and_wake_it(void **state)
{
    (void)state;
    vt_mailbox *first = vt_mailbox_open(install), *second = vt_mailbox_open(install);
    vt_mailbox_want(first, SIGUSR1, true);
    vt_mailbox_want(first, SIGALRM, true);
    vt_mailbox_want(second, SIGUSR1, true);
    assert_int_equal(raise(SIGUSR1), 0);
    assert_int_equal(vt_reactor_wake_on(&reactor, vt_mailbox_fd(first)), 0);
    assert_alarm_ends_sleep(false);
    assert_int_equal(vt_mailbox_take(first), SIGUSR1);
    assert_int_equal(vt_mailbox_take(first), SIGALRM);
    assert_int_equal(vt_mailbox_take(second), SIGUSR1);
    assert_int_equal(vt_mailbox_take(second), 0);

    struct sigaction action;
    vt_mailbox_close(first);
    sigaction(SIGUSR1, NULL, &action);
    assert_true(action.sa_handler != SIG_DFL);
    vt_mailbox_close(second);
    sigaction(SIGUSR1, NULL, &action);
    assert_true(action.sa_handler == SIG_DFL);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void)
{
    const struct CMUnitTest tests[] = {
        TEST(readiness_is_level_triggered),
        TEST(reading_stays_registered_until_unwanted_data_arrives),
        TEST(a_descriptor_is_registered_once_it_is_quiet),
        TEST(a_busy_descriptor_goes_back_to_being_polled_and_misses_nothing),
        TEST(files_are_always_ready),
        TEST(a_descriptor_that_is_not_open_is_reported_once),
        TEST(random_traffic_is_reported_exactly),
        TEST(a_number_reused_behind_its_back_is_registered_again),
        TEST(a_child_does_not_disturb_its_parent),
        TEST(sleep_lasts_until_the_deadline),
        TEST(waiting_awake_loses_no_wake_up_and_stops_when_it_fails),
        TEST(a_foreign_signal_ends_an_interruptible_sleep),
        TEST(signals_reach_every_mailbox_in_order_and_wake_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
