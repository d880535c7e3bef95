/* A pool of guarded C stacks, cut from mappings that the kernel can merge. */
#ifndef VOLTAIC_ENGINE_STACKS_H
#define VOLTAIC_ENGINE_STACKS_H

#include "ext/compat.h"
#include "loop/list.h"

typedef struct vt_stack {
    /* Begins like the engine's zend_fiber_stack, which it reads in sanitizer builds and for its stack limit. */
    char *bottom;
    size_t size;
#ifdef HAVE_VALGRIND
    unsigned engine_valgrind_id;
#endif
    const void *asan_bottom;
    size_t asan_size;

    size_t requested_size; /* The fiber.stack_size that it was made for. */
    vt_list node;          /* While it is free. */
    struct vt_slab *slab;

    /* stack_guards.c */
    enum {
        VT_UNGUARDED,
        VT_GUARD_REGION,
        VT_GUARD_MAPPING,
    } guard;
    unsigned guard_fork_count;
    vt_list guard_node;
} vt_stack;

/* The one that CONTEXT runs on, or NULL for {main} and for a stack that the engine made. The engine starts each of its
 * contexts from a function, which ours lack. */
static inline vt_stack *vt_stack_of(const zend_fiber_context *context)
{
    return context->kind == zend_ce_fiber && !context->function ? (vt_stack *)context->stack : NULL;
}

/* A stack of fiber.stack_size, or NULL after an exception. */
vt_stack *vt_stack_acquire(void);

/* The caller may still be running on it, until its next switch. */
void vt_stack_release(vt_stack *stack);

/* How many free stacks still hold memory. */
size_t vt_stacks_warm(void);

/* Free stacks keep their memory, in any number, while a running loop reviews them. Otherwise only a few do. */
void vt_stacks_expect_reviews(bool expected);

/* Gives back the memory of some that have been free since the last review, down to KEEP. Returns true if it stopped to
 * let other work run, and should soon be called again. */
bool vt_stacks_review(size_t keep);

#endif
