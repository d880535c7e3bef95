#include "ext/ipc/participant.h"
#include "ext/ipc/wait_queue.h"

#include <errno.h>
#include <limits.h>
#include <setjmp.h>
#include <signal.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include <cmocka.h>

#define WORKERS 3
#define ROUNDS 20000
#define KILLS 60
#define MAILBOXES 64
#define BALANCE 1000

/* What the workers of one test share. */
typedef struct fixture {
    vt_wait_queue queue;
    uint64_t accounts[4], total, supply;
    _Atomic uint64_t inside, progress, faults;
    _Atomic vt_offset mailboxes[MAILBOXES];
    vt_offset object;
} fixture;

typedef void work(fixture *fixture, unsigned seed);

typedef struct assignment {
    work *work;
    vt_offset fixture;
    uint32_t slot;
} assignment;

static uint32_t slots[WORKERS];
static _Atomic unsigned destroyed, abandoned;

static int open_arena(void **state)
{
    (void)state;
    bool opened = vt_participant_open();
    for (size_t i = 0; opened && i < WORKERS; i++) {
        slots[i] = (uint32_t)vt_participant_reserve(1);
    }
    return !opened;
}

static fixture *new_fixture(void)
{
    fixture *fixture = vt_heap_zalloc(sizeof(*fixture));
    assert_non_null(fixture);
    fixture->accounts[0] = BALANCE;
    fixture->supply = 2;
    return fixture;
}

static void *participate(void *argument)
{
    const assignment *assignment = argument;
    vt_participant_join(assignment->slot);
    assignment->work(vt_at(assignment->fixture), vt_self_id);
    vt_participant_leave();
    return NULL;
}

static void run_on_threads(work *work, fixture *fixture)
{
    pthread_t threads[WORKERS];
    assignment assignments[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        assignments[i] = (assignment){work, vt_offset_of(fixture), slots[i]};
        assert_int_equal(pthread_create(&threads[i], NULL, participate, &assignments[i]), 0);
    }
    for (size_t i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(fixture->faults, 0);
}

/* Moves a unit between accounts, whose sum must be seen whole by whoever has the lock. */
static void transfer(fixture *fixture, unsigned seed)
{
    vt_lock *lock = &fixture->queue.lock;
    uint64_t *accounts = fixture->accounts;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t *from = &accounts[rand_r(&seed) % 4], *to = &accounts[rand_r(&seed) % 4];
        vt_lock_acquire(lock);
        fixture->faults += accounts[0] + accounts[1] + accounts[2] + accounts[3] != BALANCE;
        vt_lock_set(lock, from, *from - 1);
        vt_lock_set(lock, &fixture->total, fixture->total + 1);
        vt_lock_set(lock, to, *to + 1);
        vt_unlock(lock);
        fixture->progress++;
    }
}

static void locks_exclude(void **state)
{
    (void)state;
    fixture *fixture = new_fixture();
    run_on_threads(transfer, fixture);
    assert_int_equal(fixture->total, WORKERS * ROUNDS);
}

/* Each block starts with its size and is filled with it, so one that is handed out twice gets overwritten. */
static void exchange_blocks(fixture *fixture, unsigned seed)
{
    for (int round = 0; round < ROUNDS; round++) {
        size_t words = 1 + (size_t)rand_r(&seed) % (round % 500 ? 64 : 20000);
        uint64_t *block = vt_heap_alloc(words * sizeof(uint64_t));
        for (size_t i = 0; i < words; i++) {
            block[i] = words;
        }
        vt_offset other = atomic_exchange(&fixture->mailboxes[rand_r(&seed) % MAILBOXES], vt_offset_of(block));
        if (other) {
            block = vt_at(other);
            for (size_t i = 0; i < block[0]; i++) {
                if (block[i] != block[0]) {
                    fixture->faults++;
                }
            }
            vt_heap_free(block);
        }
        fixture->progress++;
    }
}

static void blocks_cross_threads_and_are_reused(void **state)
{
    (void)state;
    fixture *fixture = new_fixture();
    run_on_threads(exchange_blocks, fixture);
    uint64_t before = vt_heap_footprint(VT_HEAP_GENERAL);
    run_on_threads(exchange_blocks, fixture);
    assert_in_range(vt_heap_footprint(VT_HEAP_GENERAL), 0, before + (4 << 20)); /* A run allocates over 20 MB. */
}

static void ignore_token(uint32_t token)
{
    (void)token;
}

/* A lost wake-up hangs this. Some waiters give up at once, as if cancelled. */
static void use_queue(fixture *fixture, unsigned seed)
{
    vt_wait_queue *queue = &fixture->queue;
    for (int round = 0; round < ROUNDS / 10; round++) {
        bool patient = rand_r(&seed) % 4;
        vt_lock_acquire(&queue->lock);
        vt_ticket *ticket = vt_wait_queue_enter(queue, 0);
        vt_wait_queue_grant_and_unlock(queue, fixture->supply);
        while (patient && !vt_lock_peek(&ticket->granted)) {
            vt_notifier_sleep(-1);
            vt_notifier_answer();
            vt_notifier_read_tokens(ignore_token);
        }
        vt_lock_acquire(&queue->lock);
        vt_wait_queue_exit(queue, ticket);
        vt_lock_set(&queue->lock, &fixture->supply, fixture->supply - patient);
        vt_wait_queue_grant_and_unlock(queue, fixture->supply);
        if (patient) {
            fixture->faults += ++fixture->inside > 2;
            sched_yield();
            fixture->inside--;
            vt_lock_acquire(&queue->lock);
            vt_lock_set(&queue->lock, &fixture->supply, fixture->supply + 1);
            vt_wait_queue_grant_and_unlock(queue, fixture->supply);
        }
    }
}

static void queues_admit_no_more_than_the_supply(void **state)
{
    (void)state;
    fixture *fixture = new_fixture();
    run_on_threads(use_queue, fixture);
    assert_int_equal(fixture->supply, 2);
    assert_int_equal(fixture->queue.first + fixture->queue.granted + fixture->queue.waiting, 0);
}

static uint32_t tokens[4];
static size_t token_count;

static void keep_token(uint32_t token)
{
    tokens[token_count++ % 4] = token;
}

static bool grant(vt_wait_queue *queue, uint64_t supply)
{
    bool own = vt_wait_queue_grant_and_unlock(queue, supply);
    vt_lock_acquire(&queue->lock);
    return own;
}

static void grants_go_in_order_and_pass_on(void **state)
{
    (void)state;
    vt_wait_queue *queue = &new_fixture()->queue;
    vt_ticket *tickets[4];
    vt_lock_acquire(&queue->lock);
    for (uint32_t i = 0; i < 4; i++) {
        tickets[i] = vt_wait_queue_enter(queue, i);
    }
    assert_true(grant(queue, 1));
    assert_false(vt_wait_queue_admits(queue, 1));
    vt_wait_queue_exit(queue, tickets[1]);
    assert_false(grant(queue, 1));
    vt_wait_queue_exit(queue, tickets[0]);
    grant(queue, 2);
    vt_wait_queue_purge(queue, vt_self_id);
    assert_true(vt_wait_queue_admits(queue, 1));
    vt_unlock(&queue->lock);

    assert_true(vt_notifier_answer());
    assert_true(vt_notifier_read_tokens(keep_token));
    assert_int_equal(token_count, 3);
    assert_memory_equal(tokens, ((uint32_t[]){0, 2, 3}), 3 * sizeof(uint32_t));
}

static void lost_tokens_are_reported(void **state)
{
    (void)state;
    for (uint32_t i = 0; i <= VT_NOTIFIER_TOKENS; i++) {
        vt_notifier_post(vt_self_slot(), i);
    }
    vt_notifier_flush();
    assert_false(vt_notifier_read_tokens(ignore_token));
    assert_true(vt_notifier_read_tokens(ignore_token));
}

static void only_a_sleeper_costs_a_write(void **state)
{
    (void)state;
    uint64_t count;
    int descriptor = vt_participant_descriptor(vt_self_slot());
    vt_notifier_answer();
    vt_notifier_drain();
    vt_notify(vt_self_slot());
    assert_int_equal(read(descriptor, &count, sizeof(count)), -1);
    assert_false(vt_notifier_arm());
    assert_true(vt_notifier_answer());
    assert_true(vt_notifier_arm());
    vt_notify(vt_self_slot());
    assert_int_equal(read(descriptor, &count, sizeof(count)), sizeof(count));
}

typedef struct node {
    vt_object object;
    vt_offset next;
} node;

static void destroy_node(vt_object *object)
{
    destroyed++;
    if (((node *)object)->next) {
        vt_object_release(vt_at(((node *)object)->next));
    }
}

static void abandon_node(vt_object *object, uint32_t id)
{
    (void)object;
    abandoned += id != 0;
}

static vt_offset new_chain(unsigned length)
{
    vt_kinds[VT_KIND_TASK] = (vt_kind_hooks){destroy_node, abandon_node};
    destroyed = abandoned = 0;
    vt_offset first = 0;
    while (length--) {
        node *node = vt_object_create(VT_KIND_TASK, sizeof(*node));
        node->next = first;
        first = vt_offset_of(node);
    }
    return first;
}

/* Keeps every tenth hold for whoever clears up. */
static void take_holds(fixture *fixture, unsigned seed)
{
    (void)seed;
    for (int round = 0; round < ROUNDS; round++) {
        vt_hold *hold = vt_hold_take(vt_at(fixture->object));
        vt_hold_drop(round % 10 ? hold : NULL);
    }
}

static void the_last_holder_frees_a_long_chain(void **state)
{
    (void)state;
    fixture *fixture = new_fixture();
    fixture->object = new_chain(300000);
    run_on_threads(take_holds, fixture);
    assert_int_equal(abandoned, WORKERS * ROUNDS / 10);
    assert_int_equal(destroyed, 0);
    vt_object_release(vt_at(fixture->object));
    assert_int_equal(destroyed, 300000);
    assert_int_equal(vt_kind_bytes(VT_KIND_TASK), 0);
}

#ifndef THREADS_ONLY

static pid_t start_process(work *work, fixture *fixture, uint32_t slot)
{
    int descriptors[VT_MAX_PARTICIPANTS + 1];
    size_t count = vt_participant_descriptors(descriptors);
    for (size_t i = 0; i < count; i++) {
        descriptors[i] = dup(descriptors[i]);
    }
    assignment assignment = {work, vt_offset_of(fixture), slot};
    pid_t child = fork();
    if (!child) {
        if (vt_participant_attach(descriptors, count)) {
            participate(&assignment);
        }
        _exit(0);
    }
    for (size_t i = 0; i < count; i++) {
        close(descriptors[i]);
    }
    return child;
}

/* Kills workers at whatever instruction they have reached, and does the same work itself before reclaiming. */
static void run_and_kill(work *work)
{
    fixture *fixture = new_fixture();
    unsigned seed = 1;
    for (int kills = 0; kills < KILLS; kills++) {
        uint64_t start = fixture->progress;
        pid_t child = start_process(work, fixture, slots[0]);
        while (fixture->progress == start) {
            usleep(10);
        }
        usleep((unsigned)rand_r(&seed) % 100);
        kill(child, SIGKILL);
        if (kills % 4 == 0) {
            work(fixture, seed);
        }
        waitpid(child, NULL, 0);
        vt_participant_reclaim(slots[0]);
    }
    assert_int_equal(fixture->faults, 0);
}

static void sections_survive_kills(void **state)
{
    (void)state;
    run_and_kill(transfer);
}

static void the_heap_survives_kills(void **state)
{
    (void)state;
    run_and_kill(exchange_blocks);
}

static void die_in_a_section(fixture *fixture, unsigned seed)
{
    take_holds(fixture, seed);
    vt_lock_acquire(&fixture->queue.lock);
    vt_lock_set(&fixture->queue.lock, &fixture->total, 1);
    vt_lock_commit(&fixture->queue.lock);
    vt_lock_set(&fixture->queue.lock, &fixture->total, 2);
    vt_lock_set(&fixture->queue.lock, &fixture->total, 3);
    (void)raise(SIGKILL);
}

static void a_death_is_undone_and_its_holds_dropped(void **state)
{
    (void)state;
    fixture *fixture = new_fixture();
    fixture->object = new_chain(1);
    waitpid(start_process(die_in_a_section, fixture, slots[1]), NULL, 0);
    vt_object_release(vt_at(fixture->object));

    vt_lock_acquire(&fixture->queue.lock);
    assert_int_equal(fixture->total, 1);
    vt_unlock(&fixture->queue.lock);
    assert_int_equal(destroyed, 0);
    vt_participant_reclaim(slots[1]);
    assert_int_equal(abandoned, ROUNDS / 10);
    assert_int_equal(destroyed, 1);
}

static void a_forked_child_starts_afresh(void **state)
{
    (void)state;
    fixture *inherited = new_fixture();
    pid_t child = fork();
    if (!child) {
        bool forgot = !vt_self && !inherited->supply;
        _exit(!(forgot && vt_participant_open() && vt_participant_count() == 1 && !vt_arena_contains(inherited)));
    }
    int status;
    waitpid(child, &status, 0);
    assert_int_equal(status, 0);
    assert_int_equal(inherited->supply, 2);
}

static long arena_blocks(void)
{
    struct stat status;
    assert_int_equal(fstat(vt_arena.descriptor, &status), 0);
    return status.st_blocks;
}

static void large_blocks_go_back_to_the_system(void **state)
{
    (void)state;
    long before = arena_blocks();
    void *block = vt_heap_zalloc(40 << 20);
    assert_in_range(arena_blocks() - before, (40 << 20) / 512, LONG_MAX);
    vt_heap_free(block);
    assert_in_range(arena_blocks() - before, 0, (4 << 20) / 512);
    assert_null(vt_heap_alloc(VT_ARENA_MAX_SIZE));
}

#define LIMIT ((size_t)16 << 20)

/* Fills the limited heap, and returns a list of the blocks, each of which starts with a pointer to the next. */
static void *fill_stored_heap(size_t size, size_t *bytes)
{
    void *list = NULL;
    *bytes = 0;
    for (void **block; (block = vt_heap_alloc_in(VT_HEAP_STORED, size)); list = block) {
        memset(block, 1, size);
        *block = list;
        *bytes += size;
    }
    assert_int_equal(errno, EDQUOT);
    return list;
}

static void the_limit_bounds_real_memory_which_serves_every_size(void **state)
{
    (void)state;
    size_t most = LIMIT + vt_participant_count() * VT_HEAP_ALLOWANCE, bytes;
    long before = arena_blocks();
    vt_heap_set_limit(VT_HEAP_STORED, LIMIT);
    for (size_t size = 200; size < LIMIT / 2; size *= 3) {
        for (void **block = fill_stored_heap(size, &bytes), **next; block; block = next) {
            next = *block;
            vt_heap_free(block);
        }
        assert_in_range(bytes, most * 2 / 3, most);
        assert_in_range(arena_blocks(), 0, before + (long)(most + (1 << 20)) / 512);
    }
}

#endif

int main(void)
{
    const char *scale = getenv("VOLTAIC_TEST_TIME_SCALE");
    alarm((unsigned)(120 * (scale ? strtod(scale, NULL) : 1))); /* Ends a test that hangs. */
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locks_exclude),
        cmocka_unit_test(blocks_cross_threads_and_are_reused),
        cmocka_unit_test(queues_admit_no_more_than_the_supply),
        cmocka_unit_test(grants_go_in_order_and_pass_on),
        cmocka_unit_test(lost_tokens_are_reported),
        cmocka_unit_test(only_a_sleeper_costs_a_write),
        cmocka_unit_test(the_last_holder_frees_a_long_chain),
#ifndef THREADS_ONLY
        cmocka_unit_test(sections_survive_kills),
        cmocka_unit_test(the_heap_survives_kills),
        cmocka_unit_test(a_death_is_undone_and_its_holds_dropped),
        cmocka_unit_test(a_forked_child_starts_afresh),
        cmocka_unit_test(large_blocks_go_back_to_the_system),
        cmocka_unit_test(the_limit_bounds_real_memory_which_serves_every_size),
#endif
    };
    return cmocka_run_group_tests(tests, open_arena, NULL);
}
