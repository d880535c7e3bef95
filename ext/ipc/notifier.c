#include "ext/ipc/notifier.h"

#include "loop/descriptor.h"

#include <poll.h>
#include <string.h>
#include <sys/eventfd.h>
#include <unistd.h>

enum {
    AWAKE,
    NOTIFIED,
    ASLEEP
};

#define MOST_POSTPONED 16

typedef struct slot_notifier {
    _Alignas(VT_CACHE_LINE) _Atomic uint32_t state;
    _Atomic uint32_t tokens_written, tokens_read;
    _Atomic bool tokens_lost;
    _Alignas(VT_CACHE_LINE) vt_lock tokens_lock;
    uint32_t tokens[VT_NOTIFIER_TOKENS];
} slot_notifier;

static int descriptors[VT_MAX_PARTICIPANTS];
static uint32_t descriptor_count;

static VT_THREAD_LOCAL uint16_t postponed[MOST_POSTPONED];
static VT_THREAD_LOCAL unsigned postponed_count;

static slot_notifier *notifier_at(uint32_t slot)
{
    return (slot_notifier *)vt_arena_table(VT_ROOT_NOTIFIERS) + slot;
}

static slot_notifier *own_notifier(void)
{
    assert(vt_self && "only a participant has a notifier");
    return notifier_at(vt_self_slot());
}

void vt_notifiers_create(void)
{
    vt_arena_add_table(VT_ROOT_NOTIFIERS, VT_MAX_PARTICIPANTS * sizeof(slot_notifier));
}

bool vt_notifiers_open_next(void)
{
    int descriptor = vt_above_standard_streams(eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK));
    if (descriptor >= 0) {
        descriptors[descriptor_count++] = descriptor;
    }
    return descriptor >= 0;
}

void vt_notifiers_adopt(const int *inherited, uint32_t count)
{
    memcpy(descriptors, inherited, count * sizeof(int));
    descriptor_count = count;
}

void vt_notifiers_close_from(uint32_t slot)
{
    while (descriptor_count > slot) {
        close(descriptors[--descriptor_count]);
    }
}

int vt_participant_descriptor(uint32_t slot)
{
    return descriptors[slot];
}

void vt_notify(uint32_t slot)
{
    if (atomic_exchange(&notifier_at(slot)->state, NOTIFIED) == ASLEEP) {
        eventfd_write(vt_participant_descriptor(slot), 1);
    }
}

void vt_notify_later(uint32_t slot)
{
    if (postponed_count && postponed[postponed_count - 1] == slot) {
        return;
    }
    if (postponed_count == MOST_POSTPONED) {
        vt_notifier_flush();
    }
    postponed[postponed_count++] = (uint16_t)slot;
}

void vt_notifier_flush(void)
{
    for (unsigned i = 0; i < postponed_count; i++) {
        vt_notify(postponed[i]);
    }
    postponed_count = 0;
}

void vt_notify_of_everything(uint32_t slot)
{
    slot_notifier *notifier = notifier_at(slot);
    notifier->tokens_lost = true;
    notifier->state = NOTIFIED;
    eventfd_write(vt_participant_descriptor(slot), 1);
}

bool vt_notifier_asleep(uint32_t slot)
{
    return notifier_at(slot)->state == ASLEEP;
}

static bool is_notified(const void *notifier)
{
    return ((const slot_notifier *)notifier)->state == NOTIFIED;
}

bool vt_notifier_pending(void)
{
    return is_notified(own_notifier());
}

bool vt_notifier_spin(uint64_t nanoseconds)
{
    uint32_t asleep = ASLEEP;
    atomic_compare_exchange_strong(&own_notifier()->state, &asleep, AWAKE);
    return vt_spin_for(nanoseconds, is_notified, own_notifier());
}

bool vt_notifier_answer(void)
{
    return own_notifier()->state != AWAKE && atomic_exchange(&own_notifier()->state, AWAKE) == NOTIFIED;
}

bool vt_notifier_arm(void)
{
    uint32_t state = AWAKE;
    return atomic_compare_exchange_strong(&own_notifier()->state, &state, ASLEEP) || state == ASLEEP;
}

void vt_notifier_drain(void)
{
    eventfd_t count;
    eventfd_read(vt_participant_descriptor(vt_self_slot()), &count);
}

bool vt_notifier_sleep(int milliseconds)
{
    struct pollfd readable = {.fd = vt_participant_descriptor(vt_self_slot()), .events = POLLIN};
    /* The descriptor can still be readable from a notification that has been answered. */
    while (vt_notifier_arm() && poll(&readable, 1, milliseconds) > 0) {
        vt_notifier_drain();
    }
    return vt_notifier_pending();
}

void vt_notifier_post(uint32_t slot, uint32_t token)
{
    slot_notifier *notifier = notifier_at(slot);
    vt_lock_acquire(&notifier->tokens_lock);
    uint32_t written = notifier->tokens_written;
    if (written - notifier->tokens_read < VT_NOTIFIER_TOKENS) {
        notifier->tokens[written % VT_NOTIFIER_TOKENS] = token;
        atomic_store_explicit(&notifier->tokens_written, written + 1, memory_order_release);
    } else {
        notifier->tokens_lost = true;
    }
    vt_unlock(&notifier->tokens_lock);
    vt_notify_later(slot);
}

bool vt_notifier_read_tokens(void (*read)(uint32_t token))
{
    slot_notifier *notifier = own_notifier();
    for (uint32_t next = notifier->tokens_read, end = notifier->tokens_written; next != end; next++) {
        uint32_t token = notifier->tokens[next % VT_NOTIFIER_TOKENS];
        atomic_store_explicit(&notifier->tokens_read, next + 1, memory_order_release);
        read(token);
    }
    return !notifier->tokens_lost || !atomic_exchange(&notifier->tokens_lost, false);
}
