#include "ext/ipc/participant.h"

#include "loop/fork.h"

#include <errno.h>
#include <fcntl.h>

void (*vt_participant_reserved)(void);

/* Only the process that created the arena adds slots, so a lock of its own is enough. */
static pthread_mutex_t slots_mutex = PTHREAD_MUTEX_INITIALIZER;

static void forget_parent(void)
{
    vt_notifiers_close_from(0);
    pthread_mutex_init(&slots_mutex, NULL);
    vt_slots_forget();
    vt_arena_forget();
}

static bool create_arena(void)
{
    vt_on_fork(forget_parent);
    if (!vt_arena_create()) {
        return false;
    }
    vt_slots_create();
    vt_notifiers_create();
    vt_holdings_create();
    vt_heap_create(); /* Last, since it takes the rest. */
    return true;
}

static int add_slot(bool reserved)
{
    uint32_t slot = vt_participant_count();
    if (slot == VT_MAX_PARTICIPANTS) {
        errno = EUSERS;
        return -1;
    }
    if (!vt_notifiers_open_next()) {
        return -1;
    }
    vt_slots_add(reserved);
    return (int)slot;
}

/* A threaded server's threads come and go without telling us. They hold nothing between requests. */
static int find_slot(void)
{
    for (uint32_t slot = 0; slot < vt_participant_count(); slot++) {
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
    pthread_mutex_lock(&slots_mutex);
    int slot = vt_arena.base || create_arena() ? find_slot() : -1;
    if (slot >= 0) {
        vt_participant_join((uint32_t)slot);
    }
    pthread_mutex_unlock(&slots_mutex);
    return slot >= 0;
}

int vt_participant_reserve(uint32_t count)
{
    pthread_mutex_lock(&slots_mutex);
    uint32_t first = vt_participant_count(), added = 0;
    while (added < count && add_slot(true) >= 0) {
        added++;
    }
    bool reserved = added == count;
    if (!reserved) {
        while (added-- > 0) {
            vt_slots_remove_last();
        }
        vt_notifiers_close_from(first);
    }
    pthread_mutex_unlock(&slots_mutex);
    if (reserved && vt_participant_reserved) {
        vt_participant_reserved();
    }
    return reserved ? (int)first : -1;
}

size_t vt_participant_descriptors(int descriptors[static VT_MAX_PARTICIPANTS + 1])
{
    uint32_t count = vt_participant_count();
    descriptors[0] = vt_arena.descriptor;
    for (uint32_t slot = 0; slot < count; slot++) {
        descriptors[slot + 1] = vt_participant_descriptor(slot);
    }
    return count + 1;
}

bool vt_participant_attach(const int *descriptors, size_t count)
{
    assert(!vt_arena.base && count >= 1 && count <= VT_MAX_PARTICIPANTS + 1 && "a new process attaches once");
    vt_on_fork(forget_parent);
    for (size_t i = 0; i < count; i++) {
        if (fcntl(descriptors[i], F_SETFD, FD_CLOEXEC) != 0) {
            return false;
        }
    }
    vt_notifiers_adopt(descriptors + 1, (uint32_t)count - 1);
    return vt_arena_attach(descriptors[0]);
}

void vt_participant_join(uint32_t slot)
{
    assert(!vt_self && "a thread occupies one slot at a time");
    vt_slots_occupy(slot);
    vt_heap_join();
    vt_own_holdings = vt_holdings_at(slot);
}

void vt_participant_leave(void)
{
    if (vt_self) {
        vt_holdings_clear(vt_own_holdings, vt_self_id);
        vt_heap_flush(vt_self_slot());
        vt_slots_vacate();
    }
}

void vt_participant_reclaim(uint32_t slot)
{
    vt_holdings_clear(vt_holdings_at(slot), vt_participant_at(slot)->id);
    vt_heap_flush(slot);
    vt_heap_flush(vt_self_slot());
    for (uint32_t other = 0; other < vt_participant_count(); other++) {
        vt_notify_of_everything(other);
    }
}
