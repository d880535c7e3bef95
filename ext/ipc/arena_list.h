/* A circular list in the arena, changed under a vt_lock. */
#ifndef VOLTAIC_IPC_ARENA_LIST_H
#define VOLTAIC_IPC_ARENA_LIST_H

#include "ext/ipc/lock.h"

/* Both a list and a node. Zeroes before it is first used. */
typedef struct vt_arena_list {
    vt_offset next, previous;
} vt_arena_list;

/* The node after NODE, or NULL at the end of the list. */
static inline vt_arena_list *vt_arena_list_next(const vt_arena_list *list, const vt_arena_list *node)
{
    return node->next && node->next != vt_offset_of(list) ? vt_at(node->next) : NULL;
}

/* NULL if the list is empty. */
static inline vt_arena_list *vt_arena_list_last(const vt_arena_list *list)
{
    return list->previous && list->previous != vt_offset_of(list) ? vt_at(list->previous) : NULL;
}

/* Adds NODE at the end of LIST. */
static inline void vt_arena_list_add(vt_lock *lock, vt_arena_list *list, vt_arena_list *node)
{
    vt_arena_list *last = list->previous ? vt_at(list->previous) : list;
    vt_lock_set(lock, &node->next, vt_offset_of(list));
    vt_lock_set(lock, &node->previous, vt_offset_of(last));
    vt_lock_set(lock, &last->next, vt_offset_of(node));
    vt_lock_set(lock, &list->previous, vt_offset_of(node));
}

/* Harmless if NODE was never added. Given a list's head, it leaves the nodes linked to each other. */
static inline void vt_arena_list_remove(vt_lock *lock, const vt_arena_list *node)
{
    if (node->next) {
        vt_lock_set(lock, &((vt_arena_list *)vt_at(node->previous))->next, node->next);
        vt_lock_set(lock, &((vt_arena_list *)vt_at(node->next))->previous, node->previous);
    }
}

#endif
