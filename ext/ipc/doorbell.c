#include "ext/ipc/doorbell.h"

#include "ext/ipc/participant.h"

#include <poll.h>
#include <sys/eventfd.h>

enum {
    AWAKE,
    RUNG,
    ASLEEP
};

#define MOST_OWED 16

static VT_THREAD_LOCAL uint16_t owed[MOST_OWED];
static VT_THREAD_LOCAL unsigned owed_count;

void vt_doorbell_ring(uint32_t slot)
{
    if (atomic_exchange(&vt_participant_at(slot)->doorbell.state, RUNG) == ASLEEP) {
        eventfd_write(vt_participant_descriptor(slot), 1);
    }
}

void vt_doorbell_ring_later(uint32_t slot)
{
    if (owed_count && owed[owed_count - 1] == slot) {
        return;
    }
    if (owed_count == MOST_OWED) {
        vt_doorbell_flush();
    }
    owed[owed_count++] = (uint16_t)slot;
}

void vt_doorbell_flush(void)
{
    for (unsigned i = 0; i < owed_count; i++) {
        vt_doorbell_ring(owed[i]);
    }
    owed_count = 0;
}

void vt_doorbell_alarm(uint32_t slot)
{
    vt_doorbell *doorbell = &vt_participant_at(slot)->doorbell;
    doorbell->notes_lost = true;
    doorbell->state = RUNG;
    eventfd_write(vt_participant_descriptor(slot), 1);
}

bool vt_doorbell_asleep(uint32_t slot)
{
    return vt_participant_at(slot)->doorbell.state == ASLEEP;
}

static bool has_rung(const void *doorbell)
{
    return ((const vt_doorbell *)doorbell)->state == RUNG;
}

bool vt_doorbell_rung(void)
{
    return has_rung(&vt_self->doorbell);
}

bool vt_doorbell_spin(uint64_t nanoseconds)
{
    uint32_t asleep = ASLEEP;
    atomic_compare_exchange_strong(&vt_self->doorbell.state, &asleep, AWAKE);
    return vt_spin_for(nanoseconds, has_rung, &vt_self->doorbell);
}

bool vt_doorbell_answer(void)
{
    return vt_self->doorbell.state != AWAKE && atomic_exchange(&vt_self->doorbell.state, AWAKE) == RUNG;
}

bool vt_doorbell_arm(void)
{
    uint32_t state = AWAKE;
    return atomic_compare_exchange_strong(&vt_self->doorbell.state, &state, ASLEEP) || state == ASLEEP;
}

void vt_doorbell_drain(void)
{
    eventfd_t count;
    eventfd_read(vt_participant_descriptor(vt_self_slot()), &count);
}

bool vt_doorbell_sleep(int milliseconds)
{
    struct pollfd bell = {.fd = vt_participant_descriptor(vt_self_slot()), .events = POLLIN};
    /* The descriptor can still be readable from a ring that has been answered. */
    while (vt_doorbell_arm() && poll(&bell, 1, milliseconds) > 0) {
        vt_doorbell_drain();
    }
    return vt_doorbell_rung();
}

void vt_doorbell_post(uint32_t slot, uint32_t note)
{
    vt_doorbell *doorbell = &vt_participant_at(slot)->doorbell;
    vt_lock_acquire(&doorbell->notes_lock);
    uint32_t written = doorbell->notes_written;
    if (written - doorbell->notes_read < VT_DOORBELL_NOTES) {
        doorbell->notes[written % VT_DOORBELL_NOTES] = note;
        atomic_store_explicit(&doorbell->notes_written, written + 1, memory_order_release);
    } else {
        doorbell->notes_lost = true;
    }
    vt_unlock(&doorbell->notes_lock);
    vt_doorbell_ring_later(slot);
}

bool vt_doorbell_read_notes(void (*read)(uint32_t note))
{
    vt_doorbell *doorbell = &vt_self->doorbell;
    for (uint32_t next = doorbell->notes_read, end = doorbell->notes_written; next != end; next++) {
        uint32_t note = doorbell->notes[next % VT_DOORBELL_NOTES];
        atomic_store_explicit(&doorbell->notes_read, next + 1, memory_order_release);
        read(note);
    }
    return !doorbell->notes_lost || !atomic_exchange(&doorbell->notes_lost, false);
}
