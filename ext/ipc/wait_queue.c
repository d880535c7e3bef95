#include "ext/ipc/wait_queue.h"

#include "ext/ipc/heap.h"
#include "ext/ipc/notifier.h"

static vt_ticket *ticket_at(vt_offset offset)
{
    return vt_at(offset);
}

vt_ticket *vt_wait_queue_enter(vt_wait_queue *queue, uint32_t token)
{
    vt_ticket *ticket = vt_heap_alloc(sizeof(vt_ticket));
    if (!ticket) {
        return NULL;
    }
    *ticket = (vt_ticket){.previous = queue->last, .participant = vt_self_id, .token = token};
    vt_lock *lock = &queue->lock;
    vt_offset offset = vt_offset_of(ticket);
    vt_lock_set(lock, queue->last ? &ticket_at(queue->last)->next : &queue->first, offset);
    vt_lock_set(lock, &queue->last, offset);
    if (!queue->next_in_line) {
        vt_lock_set(lock, &queue->next_in_line, offset);
    }
    vt_lock_set(lock, &queue->waiting, queue->waiting + 1);
    vt_lock_commit(lock);
    /* A fence. A Channel adds to the supply without this lock and then reads `waiting`: one side sees the other. */
    __atomic_fetch_add(&queue->waiting, 0, __ATOMIC_SEQ_CST);
    return ticket;
}

void vt_wait_queue_exit(vt_wait_queue *queue, vt_ticket *ticket)
{
    vt_lock *lock = &queue->lock;
    vt_lock_set(lock, ticket->previous ? &ticket_at(ticket->previous)->next : &queue->first, ticket->next);
    vt_lock_set(lock, ticket->next ? &ticket_at(ticket->next)->previous : &queue->last, ticket->previous);
    if (queue->next_in_line == vt_offset_of(ticket)) {
        vt_lock_set(lock, &queue->next_in_line, ticket->next);
    }
    uint64_t *count = ticket->granted ? &queue->granted : &queue->waiting;
    assert(*count > 0 && "a ticket leaves the queue that it entered, once");
    vt_lock_set(lock, count, *count - 1);
    vt_lock_commit(lock);
    vt_heap_free(ticket);
}

bool vt_wait_queue_grant_and_unlock(vt_wait_queue *queue, uint64_t supply)
{
    vt_lock *lock = &queue->lock;
    bool own = false;
    vt_lock_commit(lock);
    while (queue->next_in_line && queue->granted < supply) {
        vt_ticket *ticket = ticket_at(queue->next_in_line);
        vt_lock_set(lock, &ticket->granted, true);
        vt_lock_set(lock, &queue->next_in_line, ticket->next);
        vt_lock_set(lock, &queue->granted, queue->granted + 1);
        vt_lock_set(lock, &queue->waiting, queue->waiting - 1);
        vt_lock_commit(lock);
        vt_notifier_post(vt_slot_of(ticket->participant), ticket->token);
        own |= ticket->participant == vt_self_id;
    }
    vt_unlock(lock);
    vt_notifier_flush();
    return own;
}

vt_ticket *vt_wait_queue_find_grant(const vt_wait_queue *queue, uint32_t participant)
{
    for (vt_offset offset = queue->first; offset != queue->next_in_line; offset = ticket_at(offset)->next) {
        if (ticket_at(offset)->participant == participant) {
            return ticket_at(offset);
        }
    }
    return NULL;
}

void vt_wait_queue_purge(vt_wait_queue *queue, uint32_t participant)
{
    for (vt_offset offset = queue->first; offset;) {
        vt_ticket *ticket = ticket_at(offset);
        offset = ticket->next;
        if (ticket->participant == participant) {
            vt_wait_queue_exit(queue, ticket);
        }
    }
}
