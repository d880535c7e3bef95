/* A circular doubly linked list whose nodes are embedded in their owners. */
#ifndef VOLTAIC_LOOP_LIST_H
#define VOLTAIC_LOOP_LIST_H

#include <stdbool.h>
#include <stddef.h>

/* The struct of TYPE in which MEMBER lives at POINTER. */
#define VT_CONTAINER(pointer, type, member) ((type *)((char *)(pointer)-offsetof(type, member)))

/* The body must not remove NODE. */
#define VT_LIST_FOREACH(node, list) for (vt_list *node = (list)->next; node != (list); node = node->next)

/* Both a list and a node. A node that is in no list points to itself, like an empty list. */
typedef struct vt_list {
    struct vt_list *next, *prev;
} vt_list;

static inline void vt_list_init(vt_list *list)
{
    list->next = list->prev = list;
}

static inline bool vt_list_empty(const vt_list *list)
{
    return list->next == list;
}

static inline bool vt_list_linked(const vt_list *node)
{
    return node->next != node;
}

static inline void vt_list_append(vt_list *list, vt_list *node)
{
    node->next = list;
    node->prev = list->prev;
    list->prev->next = node;
    list->prev = node;
}

/* Harmless on a node that is in no list. */
static inline void vt_list_remove(vt_list *node)
{
    node->prev->next = node->next;
    node->next->prev = node->prev;
    vt_list_init(node);
}

/* Removes and returns the first node, or NULL. */
static inline vt_list *vt_list_shift(vt_list *list)
{
    vt_list *first = list->next;
    if (first == list) {
        return NULL;
    }
    vt_list_remove(first);
    return first;
}

/* Moves every node of SOURCE to the end of LIST. */
static inline void vt_list_splice(vt_list *list, vt_list *source)
{
    if (vt_list_empty(source)) {
        return;
    }
    source->next->prev = list->prev;
    source->prev->next = list;
    list->prev->next = source->next;
    list->prev = source->prev;
    vt_list_init(source);
}

#endif
