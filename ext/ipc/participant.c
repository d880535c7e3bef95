#include "ext/ipc/participant.h"

#include "loop/fork.h"

#include <errno.h>
#include <fcntl.h>
#include <sys/eventfd.h>
#include <unistd.h>

typedef struct roster {
    _Atomic uint32_t count;
    vt_participant slots[VT_MAX_PARTICIPANTS];
} roster;

VT_THREAD_LOCAL vt_participant *vt_self;
VT_THREAD_LOCAL uint32_t vt_self_id;
void (*vt_participant_reserved)(void);

/* Only the process that created the arena adds slots, so a lock of its own is enough. */
static pthread_mutex_t admission = PTHREAD_MUTEX_INITIALIZER;
static int notifiers[VT_MAX_PARTICIPANTS];
static uint32_t notifier_count;

static roster *the_roster(void)
{
    return vt_at(atomic_load_explicit(vt_arena_root(VT_ROOT_PARTICIPANTS), memory_order_relaxed));
}

uint32_t vt_participant_count(void)
{
    return the_roster()->count;
}

vt_participant *vt_participant_at(uint32_t slot)
{
    return &the_roster()->slots[slot];
}

int vt_participant_descriptor(uint32_t slot)
{
    return notifiers[slot];
}

static void forget_parent(void)
{
    while (notifier_count) {
        close(notifiers[--notifier_count]);
    }
    pthread_mutex_init(&admission, NULL);
    vt_self = NULL;
    vt_self_id = 0;
    vt_arena_forget();
}

static bool create_arena(void)
{
    vt_on_fork(forget_parent);
    if (!vt_arena_create()) {
        return false;
    }
    /* Even the smallest arena has room for these. */
    *vt_arena_root(VT_ROOT_PARTICIPANTS) = vt_arena_carve(sizeof(roster));
    return vt_heap_create();
}

static int add_slot(bool reserved)
{
    if (notifier_count == VT_MAX_PARTICIPANTS) {
        errno = EUSERS;
        return -1;
    }
    int notifier = eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK);
    if (notifier < 0) {
        return -1;
    }
    uint32_t slot = notifier_count++;
    notifiers[slot] = notifier;
    vt_participant *participant = vt_participant_at(slot);
    participant->id = slot;
    participant->reserved = reserved;

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&participant->life, &attributes);
    pthread_mutexattr_destroy(&attributes);

    the_roster()->count = notifier_count;
    return (int)slot;
}

/* A threaded server's threads come and go without telling us. They hold nothing between requests. */
static int find_slot(void)
{
    for (uint32_t slot = 0; slot < notifier_count; slot++) {
        const vt_participant *participant = vt_participant_at(slot);
        if (!participant->reserved && vt_participant_gone(participant->id)) {
            return (int)slot;
        }
    }
    return add_slot(false);
}

bool vt_participant_open(void)
{
    if (vt_self) {
        return true;
    }
    pthread_mutex_lock(&admission);
    int slot = vt_arena.base || create_arena() ? find_slot() : -1;
    if (slot >= 0) {
        vt_participant_join((uint32_t)slot);
    }
    pthread_mutex_unlock(&admission);
    return slot >= 0;
}

int vt_participant_reserve(uint32_t count)
{
    pthread_mutex_lock(&admission);
    uint32_t first = notifier_count;
    while (notifier_count < first + count && add_slot(true) >= 0) {
    }
    int slot = notifier_count == first + count ? (int)first : -1;
    while (slot < 0 && notifier_count > first) {
        the_roster()->count = --notifier_count;
        close(notifiers[notifier_count]);
    }
    pthread_mutex_unlock(&admission);
    if (slot >= 0 && vt_participant_reserved) {
        vt_participant_reserved();
    }
    return slot;
}

size_t vt_participant_descriptors(int descriptors[static VT_MAX_PARTICIPANTS + 1])
{
    uint32_t count = vt_participant_count();
    descriptors[0] = vt_arena.descriptor;
    for (uint32_t slot = 0; slot < count; slot++) {
        descriptors[slot + 1] = notifiers[slot];
    }
    return count + 1;
}

bool vt_participant_attach(const int *descriptors, size_t count)
{
    assert(!vt_arena.base && count >= 1 && count <= VT_MAX_PARTICIPANTS + 1);
    vt_on_fork(forget_parent);
    for (size_t i = 0; i < count; i++) {
        if (fcntl(descriptors[i], F_SETFD, FD_CLOEXEC) != 0) {
            return false;
        }
    }
    for (notifier_count = 0; notifier_count + 1 < count; notifier_count++) {
        notifiers[notifier_count] = descriptors[notifier_count + 1];
    }
    return vt_arena_attach(descriptors[0]);
}

static bool take_life(vt_participant *participant)
{
    int status = pthread_mutex_trylock(&participant->life);
    if (status == EOWNERDEAD) {
        status = pthread_mutex_consistent(&participant->life);
    }
    return status == 0;
}

void vt_participant_join(uint32_t slot)
{
    vt_participant *participant = vt_participant_at(slot);
    while (!take_life(participant)) {
        sched_yield(); /* Somebody is looking whether the last occupant has gone. */
    }
    uint32_t id = participant->id + VT_MAX_PARTICIPANTS;
    vt_self_id = id < VT_MAX_PARTICIPANTS ? id + VT_MAX_PARTICIPANTS : id;
    participant->id = vt_self_id;
    vt_self = participant;
}

void vt_participant_leave(void)
{
    if (!vt_self) {
        return;
    }
    vt_holdings_clear(&vt_self->holdings, vt_self_id);
    pthread_mutex_unlock(&vt_self->life);
    vt_self = NULL;
    vt_self_id = 0;
}

bool vt_participant_gone(uint32_t id)
{
    vt_participant *participant = vt_participant_at(vt_slot_of(id));
    if (participant->id != id) {
        return true;
    }
    if (!take_life(participant)) {
        return false;
    }
    pthread_mutex_unlock(&participant->life);
    return true;
}

void vt_participant_reclaim(uint32_t slot)
{
    vt_participant *participant = vt_participant_at(slot);
    vt_holdings_clear(&participant->holdings, participant->id);
    for (uint32_t other = 0; other < vt_participant_count(); other++) {
        vt_notifier_alarm(other);
    }
}
