/*
 * Which Shared objects hold which. Reference counts cannot free a cycle, so none may form: a stored value that holds
 * a container is wrapped in a link, an edge of this graph, and making the link is what checks.
 */
#ifndef VOLTAIC_SHARED_GRAPH_H
#define VOLTAIC_SHARED_GRAPH_H

#include "ext/ipc/arena_list.h"
#include "ext/ipc/value.h"
#include "ext/shared/shared.h"

/* How many live objects of each class have metrics of their own. */
#define VT_MOST_SERIES 100

/* The first member of the objects that can hold others. All of it is under the graph's lock. */
typedef struct vt_container {
    vt_shared shared;
    vt_arena_list links;    /* The links that it stores. */
    vt_arena_list listed;   /* Its place among the containers that vt_graph_visit() shows. */
    uint64_t search, depth; /* The last search to reach it, and how far in. */
    vt_offset next_to_search;
    bool has_series; /* Its metrics carry its id. Set once, by vt_graph_register(). */
} vt_container;

/* Belongs to one cell of one container. */
typedef struct vt_link {
    vt_object object;
    vt_arena_list siblings;
    vt_offset blob; /* Owned. */
} vt_link;

void vt_graph_startup(void);

/*
 * Takes over BLOB, and returns what CONTAINER should store: the blob itself, or a link to it. NULL with a
 * CycleException or a CapacityException. A container that nobody else knows yet needs no CHECK.
 */
vt_object *vt_graph_admit(vt_container *container, vt_blob *blob, bool check);

/* Shows a finished container to vt_graph_visit(). */
void vt_graph_register(vt_container *container);

/* The start of a container's destroy hook; it calls vt_shared_destroy(). */
void vt_container_destroy(vt_container *container);

/* VISIT runs under the graph's lock. It may take a container's own locks, but no reference to it. */
void vt_graph_visit(void (*visit)(vt_container *container, void *context), void *context);

#endif
