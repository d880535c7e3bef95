/* The guard page below each stack, which turns an overflow into a fault.
 *
 * From Linux 6.13 a guard costs nothing to keep. Before, it splits a mapping in three, and vm.max_map_count allows
 * about 31,000. Only a running coroutine can overflow, so past that number the stacks that have not run for longest
 * lose their guards, and get them back just before any switch to them. */
#ifndef VOLTAIC_ENGINE_STACK_GUARDS_H
#define VOLTAIC_ENGINE_STACK_GUARDS_H

#include "ext/engine/stacks.h"

void vt_guards_startup(void);

/* As a slab is mapped, with the stack in it that will be used FIRST; and as it is unmapped. */
void vt_guards_add_slab(vt_stack *first);
void vt_guards_remove_slab(vt_stack *stacks, uint32_t count);

/* Guards a stack that has no guard. Returns false if the process is out of mappings. */
bool vt_guard(vt_stack *stack);

#endif
