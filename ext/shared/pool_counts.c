#include "ext/shared/pool_counts.h"

/* How long an owner that is busy or blocked may keep a surplus object before its successor is made anyway. */
#define GRACE_MILLISECONDS 100

static uint64_t free_slots(const vt_object *object)
{
    const vt_pool_counts *counts = (const vt_pool_counts *)object;
    return counts->max_size - vt_lock_peek(&counts->in_use);
}

static uint64_t room_to_create(const vt_object *object)
{
    const vt_pool_counts *counts = (const vt_pool_counts *)object;
    return vt_lock_peek(&counts->living) <= counts->max_size ? VT_SUPPLY_ENDED : 0;
}

static const vt_shared_wait slots = {offsetof(vt_pool_counts, slots), free_slots, "pool", false};
static const vt_shared_wait room = {offsetof(vt_pool_counts, room), room_to_create, "pool", false};

static void add(vt_pool_counts *counts, uint64_t *count, int64_t amount)
{
    ZEND_ASSERT((amount >= 0 || *count >= (uint64_t)-amount) && "only what was counted is taken off");
    vt_lock_set(&counts->slots.lock, count, *count + (uint64_t)amount);
}

static vt_account *account_at(vt_offset offset)
{
    return offset ? vt_at(offset) : NULL;
}

static uint64_t count_idle(const vt_pool_counts *counts)
{
    uint64_t idle = 0;
    for (const vt_account *account = account_at(counts->accounts); account; account = account_at(account->next)) {
        idle += account->idle;
    }
    return idle;
}

static void notify_owner(const vt_account *account)
{
    vt_shared_state()->pool_changes++;
    vt_notify_later(vt_slot_of((uint32_t)account->participant));
}

vt_pool_counts *vt_pool_counts_create(uint64_t max_size)
{
    vt_pool_counts *counts = vt_object_create(VT_KIND_POOL_COUNTS, sizeof(vt_pool_counts));
    if (counts) {
        memset(&counts->max_size, 0, sizeof(vt_pool_counts) - sizeof(vt_object));
        counts->max_size = max_size;
    }
    return counts;
}

vt_account *vt_pool_counts_open_account(vt_pool_counts *counts)
{
    vt_account *account = vt_heap_alloc(sizeof(vt_account));
    if (account) {
        vt_lock_acquire(&counts->slots.lock);
        *account = (vt_account){.next = counts->accounts, .participant = vt_self_id};
        vt_lock_set(&counts->slots.lock, &counts->accounts, vt_offset_of(account));
        vt_unlock(&counts->slots.lock);
    }
    return account;
}

/* Closes WANTED or, given NULL, every account of PARTICIPANT. Then grants the slots and the room that they took. */
static void close_accounts(vt_pool_counts *counts, const vt_account *wanted, uint32_t participant)
{
    vt_lock_acquire(&counts->slots.lock);
    vt_offset *place = &counts->accounts;
    for (vt_account *account; (account = account_at(*place));) {
        if (wanted ? account != wanted : account->participant != participant) {
            place = &account->next;
            continue;
        }
        vt_lock_set(&counts->slots.lock, place, account->next);
        add(counts, &counts->in_use, -(int64_t)account->in_use);
        add(counts, &counts->living, -(int64_t)account->living);
        vt_lock_commit(&counts->slots.lock);
        vt_heap_free(account);
    }
    vt_unlock(&counts->slots.lock);
    vt_shared_wait_abandon(&slots, &counts->object, participant);
    vt_shared_wait_abandon(&room, &counts->object, participant);
}

void vt_pool_counts_close_account(vt_pool_counts *counts, vt_account *account)
{
    close_accounts(counts, account, VT_NO_PARTICIPANT);
}

static void abandon(vt_object *object, uint32_t participant)
{
    close_accounts((vt_pool_counts *)object, NULL, participant);
}

void vt_pool_counts_close(vt_pool_counts *counts)
{
    vt_lock_acquire(&counts->slots.lock);
    counts->closed = true;
    for (const vt_account *account = account_at(counts->accounts); account; account = account_at(account->next)) {
        notify_owner(account);
    }
    vt_unlock(&counts->slots.lock);
    vt_notifier_flush();
}

/* Marks an idle object of the account that has the most. */
static void mark_one_surplus(vt_pool_counts *counts)
{
    vt_account *fullest = vt_at(counts->accounts);
    for (vt_account *account = fullest; account; account = account_at(account->next)) {
        fullest = account->idle > fullest->idle ? account : fullest;
    }
    add(counts, &fullest->idle, -1);
    add(counts, &fullest->surplus, 1);
    vt_lock_commit(&counts->slots.lock);
    notify_owner(fullest);
}

void vt_pool_counts_note(vt_pool_counts *counts, vt_shared_event event, uint64_t times)
{
    vt_shared_count(counts->has_series, event, (int64_t)times);
    if (counts->has_series) {
        atomic_fetch_add_explicit(&counts->events[event], (int64_t)times, memory_order_relaxed);
    }
}

static void note_wait(vt_pool_counts *counts, uint64_t waited)
{
    vt_pool_counts_note(counts, VT_EVENT_POOL_WAIT_NANOSECOND, waited);
    for (uint64_t i = 0, bound = VT_MILLISECOND; i < VT_WAIT_BOUNDS && waited > bound; i++, bound *= 10) {
        vt_pool_counts_note(counts, VT_EVENT_POOL_WAIT_PAST_BOUND + i, 1);
    }
}

/* Adds to WAITED, and reads the clock only if it has to wait. */
static vt_outcome acquire_timed(const vt_shared_wait *wait, vt_pool_counts *counts, const vt_wait_options *options,
                                uint64_t *waited)
{
    vt_outcome outcome = vt_shared_wait_acquire(wait, &counts->object, VT_WITHOUT_WAITING);
    if (outcome != VT_ACQUIRED && options->deadline != VT_NO_WAIT) {
        uint64_t start = vt_now();
        outcome = vt_shared_wait_acquire(wait, &counts->object, options);
        *waited += vt_now() - start;
    }
    return outcome;
}

/* Unlocks the slots. Returns whether the account has an idle object for it. */
static bool take_slot(vt_pool_counts *counts, vt_account *account)
{
    bool reuse = account->idle;
    /* Only ever counted here, under the lock, which spares an atomic addition. */
    vt_shared_count(counts->has_series, VT_EVENT_POOL_ACQUIRE, 1);
    vt_tally(&counts->events[VT_EVENT_POOL_ACQUIRE], 1);
    add(counts, &counts->in_use, 1);
    add(counts, &account->in_use, 1);
    if (reuse) {
        add(counts, &account->idle, -1);
    } else {
        add(counts, &counts->living, 1);
        add(counts, &account->living, 1);
        if (counts->in_use + count_idle(counts) > counts->max_size) {
            mark_one_surplus(counts);
        }
    }
    vt_unlock(&counts->slots.lock);
    vt_notifier_flush();
    return reuse;
}

/* Waits briefly for surplus objects to be destroyed. With an exception it gives the slot up, and returns false. */
static bool await_room(vt_pool_counts *counts, vt_account *account, vt_wait_options options, uint64_t *waited)
{
    options.deadline = MIN(options.deadline, vt_deadline_in(GRACE_MILLISECONDS));
    vt_outcome outcome = acquire_timed(&room, counts, &options, waited);
    if (outcome == VT_ACQUIRED) {
        vt_unlock(&counts->room.lock);
    } else if (outcome == VT_THROWN && vt_arena_contains(counts)) {
        vt_pool_counts_check_in(counts, account, false);
    }
    return outcome != VT_THROWN;
}

vt_checkout vt_pool_counts_check_out(vt_pool_counts *counts, vt_account *account, const vt_wait_options *options)
{
    uint64_t waited = 0;
    vt_outcome outcome = acquire_timed(&slots, counts, options, &waited);
    bool reuse = outcome == VT_ACQUIRED && take_slot(counts, account);
    bool creates = outcome == VT_ACQUIRED && !reuse;
    if (outcome == VT_THROWN || (creates && !await_room(counts, account, *options, &waited))) {
        return VT_CHECKOUT_NONE;
    }
    if (outcome == VT_TOO_LATE) {
        vt_pool_counts_note(counts, options->deadline == VT_NO_WAIT ? VT_EVENT_POOL_SATURATED : VT_EVENT_POOL_TIMEOUT,
                            1);
    }
    if (waited) {
        note_wait(counts, waited);
    }
    if (outcome != VT_ACQUIRED) {
        return VT_CHECKOUT_NONE;
    }
    return reuse ? VT_CHECKOUT_REUSE : VT_CHECKOUT_CREATE;
}

/* Unlocks the slots. */
static void count_destroyed(vt_pool_counts *counts, vt_account *account)
{
    add(counts, &counts->living, -1);
    add(counts, &account->living, -1);
    vt_shared_wait_unlock(&slots, &counts->object);
    vt_shared_wait_notify(&room, &counts->object);
}

void vt_pool_counts_check_in(vt_pool_counts *counts, vt_account *account, bool made)
{
    vt_lock_acquire(&counts->slots.lock);
    add(counts, &counts->in_use, -1);
    add(counts, &account->in_use, -1);
    if (made) {
        add(counts, &account->idle, 1);
        vt_shared_wait_unlock(&slots, &counts->object);
    } else {
        count_destroyed(counts, account);
    }
}

vt_eviction vt_pool_counts_begin_destroying(vt_pool_counts *counts, vt_account *account, bool even_idle)
{
    if (!even_idle && !vt_lock_peek(&account->surplus)) {
        return VT_EVICT_NOTHING;
    }
    vt_lock_acquire(&counts->slots.lock);
    vt_eviction eviction = VT_EVICT_NOTHING;
    if (account->surplus) {
        add(counts, &account->surplus, -1);
        eviction = VT_EVICT_SURPLUS;
    } else if (even_idle && account->idle) {
        add(counts, &account->idle, -1);
        eviction = VT_EVICT_IDLE;
    }
    vt_unlock(&counts->slots.lock);
    return eviction;
}

void vt_pool_counts_end_destroying(vt_pool_counts *counts, vt_account *account)
{
    vt_lock_acquire(&counts->slots.lock);
    count_destroyed(counts, account);
}

vt_pool_stats vt_pool_counts_stats(vt_pool_counts *counts)
{
    vt_lock_acquire(&counts->slots.lock);
    uint64_t waiting = counts->slots.waiting + counts->slots.granted;
    vt_pool_stats stats = {counts->in_use, count_idle(counts), waiting, counts->max_size};
    vt_unlock(&counts->slots.lock);
    return stats;
}

void vt_pool_counts_startup(void)
{
    vt_kinds[VT_KIND_POOL_COUNTS].abandon = abandon;
}
