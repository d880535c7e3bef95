/*
 * How many objects each participant has, in use or idle. The objects themselves never leave the
 * participant that made them. The counts outlive the Pool until every participant has destroyed its objects.
 *
 * Only objects in use take a slot. When a new one would exceed the cap, somebody's idle object is marked surplus, to be
 * destroyed and make room, so an acquirer never starves behind objects that it cannot use.
 */
#ifndef VOLTAIC_SHARED_POOL_COUNTS_H
#define VOLTAIC_SHARED_POOL_COUNTS_H

#include "ext/shared/shared.h"

/* One participant's objects. */
typedef struct vt_account {
    vt_offset next;
    uint64_t participant;
    uint64_t in_use, idle, surplus;
    uint64_t living; /* Those three, and the objects that are being destroyed. */
} vt_account;

/* Under the lock of SLOTS. */
typedef struct vt_pool_counts {
    vt_object object;
    uint64_t max_size, in_use, living;
    vt_offset accounts;
    _Atomic bool closed; /* The Pool is gone. */
    bool has_series;     /* The Pool has metrics of its own, which EVENTS counts. */
    _Atomic int64_t events[VT_POOL_EVENT_COUNT];
    vt_wait_queue slots;
    vt_wait_queue room; /* Where a creator waits for surplus objects to be destroyed. */
} vt_pool_counts;

typedef struct vt_pool_stats {
    uint64_t in_use, idle, waiting, max_size;
} vt_pool_stats;

typedef enum vt_checkout {
    VT_CHECKOUT_REUSE,
    VT_CHECKOUT_CREATE,
    VT_CHECKOUT_NONE, /* After the deadline, or with an exception. */
} vt_checkout;

void vt_pool_counts_startup(void);

/* Both give NULL when the arena is full. The caller keeps a hold on the counts while it has an account. */
vt_pool_counts *vt_pool_counts_create(uint64_t max_size);
vt_account *vt_pool_counts_open_account(vt_pool_counts *counts);

/* Frees the account, and takes its objects off the Pool's counts. */
void vt_pool_counts_close_account(vt_pool_counts *counts, vt_account *account);

/* Tells every participant that the Pool is gone. */
void vt_pool_counts_close(vt_pool_counts *counts);

/* Counts an event for the metrics. */
void vt_pool_counts_note(vt_pool_counts *counts, vt_shared_event event, uint64_t times);

/* Waits for a slot, and says how to fill it. Before creating, it waits briefly for surplus objects to go. */
vt_checkout vt_pool_counts_check_out(vt_pool_counts *counts, vt_account *account, const vt_wait_options *options);

/* Frees a slot. Its object becomes idle, if one was MADE. */
void vt_pool_counts_check_in(vt_pool_counts *counts, vt_account *account, bool made);

typedef enum vt_eviction {
    VT_EVICT_NOTHING,
    VT_EVICT_SURPLUS,
    VT_EVICT_IDLE,
} vt_eviction;

/*
 * Takes a surplus object off the account or, if it has none and EVEN_IDLE, an idle one. Unless it took nothing, the
 * caller destroys an object and then calls vt_pool_counts_end_destroying().
 */
vt_eviction vt_pool_counts_begin_destroying(vt_pool_counts *counts, vt_account *account, bool even_idle);
void vt_pool_counts_end_destroying(vt_pool_counts *counts, vt_account *account);

vt_pool_stats vt_pool_counts_stats(vt_pool_counts *counts);

#endif
