#include "ext/ipc/notifier.h"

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

void vt_notify(uint32_t slot)
{
    if (atomic_exchange(&vt_participant_at(slot)->notifier.state, RUNG) == ASLEEP) {
        eventfd_write(vt_participant_descriptor(slot), 1);
    }
}

void vt_notify_later(uint32_t slot)
{
    if (owed_count && owed[owed_count - 1] == slot) {
        return;
    }
    if (owed_count == MOST_OWED) {
        vt_notifier_flush();
    }
    owed[owed_count++] = (uint16_t)slot;
}

void vt_notifier_flush(void)
{
    for (unsigned i = 0; i < owed_count; i++) {
        vt_notify(owed[i]);
    }
    owed_count = 0;
}

void vt_notifier_alarm(uint32_t slot)
{
    vt_notifier *notifier = &vt_participant_at(slot)->notifier;
    notifier->notes_lost = true;
    notifier->state = RUNG;
    eventfd_write(vt_participant_descriptor(slot), 1);
}

bool vt_notifier_asleep(uint32_t slot)
{
    return vt_participant_at(slot)->notifier.state == ASLEEP;
}

static bool has_rung(const void *notifier)
{
    return ((const vt_notifier *)notifier)->state == RUNG;
}

bool vt_notifier_pending(void)
{
    return has_rung(&vt_self->notifier);
}

bool vt_notifier_spin(uint64_t nanoseconds)
{
    uint32_t asleep = ASLEEP;
    atomic_compare_exchange_strong(&vt_self->notifier.state, &asleep, AWAKE);
    return vt_spin_for(nanoseconds, has_rung, &vt_self->notifier);
}

bool vt_notifier_answer(void)
{
    return vt_self->notifier.state != AWAKE && atomic_exchange(&vt_self->notifier.state, AWAKE) == RUNG;
}

bool vt_notifier_arm(void)
{
    uint32_t state = AWAKE;
    return atomic_compare_exchange_strong(&vt_self->notifier.state, &state, ASLEEP) || state == ASLEEP;
}

void vt_notifier_drain(void)
{
    eventfd_t count;
    eventfd_read(vt_participant_descriptor(vt_self_slot()), &count);
}

bool vt_notifier_sleep(int milliseconds)
{
    struct pollfd bell = {.fd = vt_participant_descriptor(vt_self_slot()), .events = POLLIN};
    /* The descriptor can still be readable from a ring that has been answered. */
    while (vt_notifier_arm() && poll(&bell, 1, milliseconds) > 0) {
        vt_notifier_drain();
    }
    return vt_notifier_pending();
}

void vt_notifier_post(uint32_t slot, uint32_t note)
{
    vt_notifier *notifier = &vt_participant_at(slot)->notifier;
    vt_lock_acquire(&notifier->notes_lock);
    uint32_t written = notifier->notes_written;
    if (written - notifier->notes_read < VT_NOTIFIER_NOTES) {
        notifier->notes[written % VT_NOTIFIER_NOTES] = note;
        atomic_store_explicit(&notifier->notes_written, written + 1, memory_order_release);
    } else {
        notifier->notes_lost = true;
    }
    vt_unlock(&notifier->notes_lock);
    vt_notify_later(slot);
}

bool vt_notifier_read_notes(void (*read)(uint32_t note))
{
    vt_notifier *notifier = &vt_self->notifier;
    for (uint32_t next = notifier->notes_read, end = notifier->notes_written; next != end; next++) {
        uint32_t note = notifier->notes[next % VT_NOTIFIER_NOTES];
        atomic_store_explicit(&notifier->notes_read, next + 1, memory_order_release);
        read(note);
    }
    return !notifier->notes_lost || !atomic_exchange(&notifier->notes_lost, false);
}
