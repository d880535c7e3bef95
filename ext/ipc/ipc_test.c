#include "ext/ipc/participant.h"
#include "ext/ipc/wait_queue.h"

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
typedef struct scene {
    vt_wait_queue gate;
    uint64_t accounts[4], total, supply;
    _Atomic uint64_t inside, progress, faults;
    _Atomic vt_offset mailboxes[MAILBOXES];
    vt_offset object;
} scene;

typedef void work(scene *scene, unsigned seed);

typedef struct assignment {
    work *work;
    vt_offset scene;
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

static scene *new_scene(void)
{
    scene *scene = vt_heap_zalloc(sizeof(*scene));
    assert_non_null(scene);
    scene->accounts[0] = BALANCE;
    scene->supply = 2;
    return scene;
}

static void *participate(void *argument)
{
    const assignment *assignment = argument;
    vt_participant_join(assignment->slot);
    assignment->work(vt_at(assignment->scene), vt_self_id);
    vt_participant_leave();
    return NULL;
}

static void run_on_threads(work *work, scene *scene)
{
    pthread_t threads[WORKERS];
    assignment assignments[WORKERS];
    for (size_t i = 0; i < WORKERS; i++) {
        assignments[i] = (assignment){work, vt_offset_of(scene), slots[i]};
        assert_int_equal(pthread_create(&threads[i], NULL, participate, &assignments[i]), 0);
    }
    for (size_t i = 0; i < WORKERS; i++) {
        pthread_join(threads[i], NULL);
    }
    assert_int_equal(scene->faults, 0);
}

/* Moves a unit between accounts, whose sum must be seen whole by whoever has the lock. */
static void transfer(scene *scene, unsigned seed)
{
    vt_lock *lock = &scene->gate.lock;
    uint64_t *accounts = scene->accounts;
    for (int round = 0; round < ROUNDS; round++) {
        uint64_t *from = &accounts[rand_r(&seed) % 4], *to = &accounts[rand_r(&seed) % 4];
        vt_lock_acquire(lock);
        scene->faults += accounts[0] + accounts[1] + accounts[2] + accounts[3] != BALANCE;
        vt_lock_set(lock, from, *from - 1);
        vt_lock_set(lock, &scene->total, scene->total + 1);
        vt_lock_set(lock, to, *to + 1);
        vt_unlock(lock);
        scene->progress++;
    }
}

static void locks_exclude(void **state)
{
    (void)state;
    scene *scene = new_scene();
    run_on_threads(transfer, scene);
    assert_int_equal(scene->total, WORKERS * ROUNDS);
}

/* Each block starts with its size and is filled with it, so one that is handed out twice gets overwritten. */
static void exchange_blocks(scene *scene, unsigned seed)
{
    for (int round = 0; round < ROUNDS; round++) {
        size_t words = 1 + (size_t)rand_r(&seed) % (round % 500 ? 64 : 20000);
        uint64_t *block = vt_heap_alloc(words * sizeof(uint64_t));
        for (size_t i = 0; i < words; i++) {
            block[i] = words;
        }
        vt_offset other = atomic_exchange(&scene->mailboxes[rand_r(&seed) % MAILBOXES], vt_offset_of(block));
        if (other) {
            block = vt_at(other);
            for (size_t i = 0; i < block[0]; i++) {
                if (block[i] != block[0]) {
                    scene->faults++;
                }
            }
            vt_heap_free(block);
        }
        scene->progress++;
    }
}

static void blocks_cross_threads_and_are_reused(void **state)
{
    (void)state;
    scene *scene = new_scene();
    run_on_threads(exchange_blocks, scene);
    vt_offset before = vt_arena_carve(0);
    run_on_threads(exchange_blocks, scene);
    assert_in_range(vt_arena_carve(0) - before, 0, 4 << 20); /* A run allocates over 20 MB. */
}

static void ignore_note(uint32_t note)
{
    (void)note;
}

/* A lost wake-up hangs this. Some waiters give up at once, as if cancelled. */
static void use_gate(scene *scene, unsigned seed)
{
    vt_wait_queue *gate = &scene->gate;
    for (int round = 0; round < ROUNDS / 10; round++) {
        bool patient = rand_r(&seed) % 4;
        vt_lock_acquire(&gate->lock);
        vt_ticket *ticket = vt_wait_queue_enter(gate, 0);
        vt_wait_queue_grant_and_unlock(gate, scene->supply);
        while (patient && !vt_lock_peek(&ticket->granted)) {
            vt_notifier_sleep(-1);
            vt_notifier_answer();
            vt_notifier_read_notes(ignore_note);
        }
        vt_lock_acquire(&gate->lock);
        vt_wait_queue_exit(gate, ticket);
        vt_lock_set(&gate->lock, &scene->supply, scene->supply - patient);
        vt_wait_queue_grant_and_unlock(gate, scene->supply);
        if (patient) {
            scene->faults += ++scene->inside > 2;
            sched_yield();
            scene->inside--;
            vt_lock_acquire(&gate->lock);
            vt_lock_set(&gate->lock, &scene->supply, scene->supply + 1);
            vt_wait_queue_grant_and_unlock(gate, scene->supply);
        }
    }
}

static void gates_admit_no_more_than_the_supply(void **state)
{
    (void)state;
    scene *scene = new_scene();
    run_on_threads(use_gate, scene);
    assert_int_equal(scene->supply, 2);
    assert_int_equal(scene->gate.first + scene->gate.granted + scene->gate.waiting, 0);
}

static uint32_t notes[4];
static size_t note_count;

static void keep_note(uint32_t note)
{
    notes[note_count++ % 4] = note;
}

static bool grant(vt_wait_queue *gate, uint64_t supply)
{
    bool own = vt_wait_queue_grant_and_unlock(gate, supply);
    vt_lock_acquire(&gate->lock);
    return own;
}

static void grants_go_in_order_and_pass_on(void **state)
{
    (void)state;
    vt_wait_queue *gate = &new_scene()->gate;
    vt_ticket *tickets[4];
    vt_lock_acquire(&gate->lock);
    for (uint32_t i = 0; i < 4; i++) {
        tickets[i] = vt_wait_queue_enter(gate, i);
    }
    assert_true(grant(gate, 1));
    assert_false(vt_wait_queue_admits(gate, 1));
    vt_wait_queue_exit(gate, tickets[1]);
    assert_false(grant(gate, 1));
    vt_wait_queue_exit(gate, tickets[0]);
    grant(gate, 2);
    vt_wait_queue_purge(gate, vt_self_id);
    assert_true(vt_wait_queue_admits(gate, 1));
    vt_unlock(&gate->lock);

    assert_true(vt_notifier_answer());
    assert_true(vt_notifier_read_notes(keep_note));
    assert_int_equal(note_count, 3);
    assert_memory_equal(notes, ((uint32_t[]){0, 2, 3}), 3 * sizeof(uint32_t));
}

static void lost_notes_are_reported(void **state)
{
    (void)state;
    for (uint32_t i = 0; i <= VT_NOTIFIER_NOTES; i++) {
        vt_notifier_post(vt_self_slot(), i);
    }
    vt_notifier_flush();
    assert_false(vt_notifier_read_notes(ignore_note));
    assert_true(vt_notifier_read_notes(ignore_note));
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
static void take_holds(scene *scene, unsigned seed)
{
    (void)seed;
    for (int round = 0; round < ROUNDS; round++) {
        vt_hold *hold = vt_hold_take(vt_at(scene->object));
        vt_hold_drop(round % 10 ? hold : NULL);
    }
}

static void the_last_holder_frees_a_long_chain(void **state)
{
    (void)state;
    scene *scene = new_scene();
    scene->object = new_chain(300000);
    run_on_threads(take_holds, scene);
    assert_int_equal(abandoned, WORKERS * ROUNDS / 10);
    assert_int_equal(destroyed, 0);
    vt_object_release(vt_at(scene->object));
    assert_int_equal(destroyed, 300000);
    assert_int_equal(vt_kind_bytes(VT_KIND_TASK), 0);
}

#ifndef THREADS_ONLY

static pid_t start_process(work *work, scene *scene, uint32_t slot)
{
    int descriptors[VT_MAX_PARTICIPANTS + 1];
    size_t count = vt_participant_descriptors(descriptors);
    for (size_t i = 0; i < count; i++) {
        descriptors[i] = dup(descriptors[i]);
    }
    assignment assignment = {work, vt_offset_of(scene), slot};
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
    scene *scene = new_scene();
    unsigned seed = 1;
    for (int kills = 0; kills < KILLS; kills++) {
        uint64_t start = scene->progress;
        pid_t child = start_process(work, scene, slots[0]);
        while (scene->progress == start) {
            usleep(10);
        }
        usleep((unsigned)rand_r(&seed) % 100);
        kill(child, SIGKILL);
        if (kills % 4 == 0) {
            work(scene, seed);
        }
        waitpid(child, NULL, 0);
        vt_participant_reclaim(slots[0]);
    }
    assert_int_equal(scene->faults, 0);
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

static void die_in_a_section(scene *scene, unsigned seed)
{
    take_holds(scene, seed);
    vt_lock_acquire(&scene->gate.lock);
    vt_lock_set(&scene->gate.lock, &scene->total, 1);
    vt_lock_commit(&scene->gate.lock);
    vt_lock_set(&scene->gate.lock, &scene->total, 2);
    vt_lock_set(&scene->gate.lock, &scene->total, 3);
    (void)raise(SIGKILL);
}

static void a_death_is_undone_and_its_holds_dropped(void **state)
{
    (void)state;
    scene *scene = new_scene();
    scene->object = new_chain(1);
    waitpid(start_process(die_in_a_section, scene, slots[1]), NULL, 0);
    vt_object_release(vt_at(scene->object));

    vt_lock_acquire(&scene->gate.lock);
    assert_int_equal(scene->total, 1);
    vt_unlock(&scene->gate.lock);
    assert_int_equal(destroyed, 0);
    vt_participant_reclaim(slots[1]);
    assert_int_equal(abandoned, ROUNDS / 10);
    assert_int_equal(destroyed, 1);
}

static void a_forked_child_starts_afresh(void **state)
{
    (void)state;
    scene *inherited = new_scene();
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

#endif

int main(void)
{
    alarm(120);
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(locks_exclude),
        cmocka_unit_test(blocks_cross_threads_and_are_reused),
        cmocka_unit_test(gates_admit_no_more_than_the_supply),
        cmocka_unit_test(grants_go_in_order_and_pass_on),
        cmocka_unit_test(lost_notes_are_reported),
        cmocka_unit_test(only_a_sleeper_costs_a_write),
        cmocka_unit_test(the_last_holder_frees_a_long_chain),
#ifndef THREADS_ONLY
        cmocka_unit_test(sections_survive_kills),
        cmocka_unit_test(the_heap_survives_kills),
        cmocka_unit_test(a_death_is_undone_and_its_holds_dropped),
        cmocka_unit_test(a_forked_child_starts_afresh),
        cmocka_unit_test(large_blocks_go_back_to_the_system),
#endif
    };
    return cmocka_run_group_tests(tests, open_arena, NULL);
}
