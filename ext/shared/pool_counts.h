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

/* Whatever is still in it no longer counts. */
void vt_pool_counts_close_account(vt_pool_counts *counts, vt_account *account);

/* Tells every participant that the Pool is gone. */
void vt_pool_counts_close(vt_pool_counts *counts);

/* Waits for a slot, and says how to fill it. */
vt_checkout vt_pool_counts_check_out(vt_pool_counts *counts, vt_account *account, uint64_t deadline);

/* Before creating: waits briefly for surplus objects to go, so that the cap holds. False with an exception. */
bool vt_pool_counts_await_room(vt_pool_counts *counts, uint64_t deadline);

/* Frees a slot. Its object becomes idle, if one was MADE. */
void vt_pool_counts_check_in(vt_pool_counts *counts, vt_account *account, bool made);

/* Whether the caller must now destroy an object, surplus or else, if asked, IDLE; and then call the next. */
bool vt_pool_counts_begin_destroying(vt_pool_counts *counts, vt_account *account, bool idle);
void vt_pool_counts_end_destroying(vt_pool_counts *counts, vt_account *account);

vt_pool_stats vt_pool_counts_stats(vt_pool_counts *counts);

#endif
