#include "ext/ipc/slots.h"

#include <assert.h>
#include <errno.h>
#include <sched.h>
#include <sys/syscall.h>
#include <unistd.h>

typedef struct slot_table {
    _Atomic uint32_t count;
    vt_participant slots[VT_MAX_PARTICIPANTS];
} slot_table;

VT_THREAD_LOCAL vt_participant *vt_self;
VT_THREAD_LOCAL uint32_t vt_self_id;

/* The head of this thread's circular list of the robust mutexes that it holds. Its first word is the next node. */
static VT_THREAD_LOCAL void **held_mutexes;

static slot_table *the_table(void)
{
    return vt_arena_table(VT_ROOT_SLOTS);
}

void vt_slots_create(void)
{
    vt_arena_add_table(VT_ROOT_SLOTS, sizeof(slot_table));
}

uint32_t vt_participant_count(void)
{
    return the_table()->count;
}

vt_participant *vt_participant_at(uint32_t slot)
{
    return &the_table()->slots[slot];
}

void vt_slots_add(bool reserved)
{
    uint32_t slot = the_table()->count;
    assert(slot < VT_MAX_PARTICIPANTS && "the caller checks for room");
    vt_participant *participant = vt_participant_at(slot);
    participant->id = slot;
    participant->reserved = reserved;

    pthread_mutexattr_t attributes;
    pthread_mutexattr_init(&attributes);
    pthread_mutexattr_setpshared(&attributes, PTHREAD_PROCESS_SHARED);
    pthread_mutexattr_setrobust(&attributes, PTHREAD_MUTEX_ROBUST);
    pthread_mutex_init(&participant->life, &attributes);
    pthread_mutexattr_destroy(&attributes);

    the_table()->count = slot + 1;
}

void vt_slots_remove_last(void)
{
    the_table()->count--;
}

static bool take_life(vt_participant *participant)
{
    int status = pthread_mutex_trylock(&participant->life);
    if (status == EOWNERDEAD) {
        status = pthread_mutex_consistent(&participant->life);
    }
    return status == 0;
}

pid_t vt_thread_id(void)
{
    return (pid_t)syscall(SYS_gettid); /* glibc has gettid() only from 2.30. */
}

void vt_slots_occupy(uint32_t slot)
{
    vt_participant *participant = vt_participant_at(slot);
    while (!take_life(participant)) {
        sched_yield(); /* Somebody is looking whether the last occupant has gone. */
    }
    uint32_t id = participant->id + VT_MAX_PARTICIPANTS;
    vt_self_id = id < VT_MAX_PARTICIPANTS ? id + VT_MAX_PARTICIPANTS : id;
    participant->stopped = false;
    participant->thread = vt_thread_id();
    participant->id = vt_self_id;
    vt_self = participant;
    size_t size;
    syscall(SYS_get_robust_list, 0, &held_mutexes, &size);
}

void vt_slots_forget(void)
{
    /* musl leaves the parent's mutex on the list, and the next lock would write into the parent's arena. */
    if (held_mutexes) {
        *held_mutexes = held_mutexes;
    }
    vt_self = NULL;
    vt_self_id = 0;
}

void vt_slots_vacate(void)
{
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
