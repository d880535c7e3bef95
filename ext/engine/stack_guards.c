#include "ext/engine/stack_guards.h"

#include "loop/fork.h"

#include <stdatomic.h>
#include <sys/mman.h>
#include <zend_observer.h>

#ifndef MADV_POPULATE_READ
#define MADV_POPULATE_READ 22
#endif
#ifndef MADV_GUARD_INSTALL
#define MADV_GUARD_INSTALL 102 /* Linux 6.13: a guard region, which is not a mapping of its own. */
#endif

#define SPARE_MAPPINGS 2048 /* Left to the rest of the process. */
#define MIN_GUARDS 16       /* For each thread, even if others have used up the budget. */

static bool has_guard_regions;
static bool observes_switches;

/* What the process's stacks take from the budget, in pairs of mappings. A slab may also split a neighbouring one. */
static atomic_size_t mapped_guards, slabs;

/* This thread's mapped guards that can be taken away, the one whose stack ran last at the end. */
ZEND_TLS vt_list removable;
ZEND_TLS size_t removable_count;
ZEND_TLS bool has_removed;

/* Success is no proof: qemu-user ignores all advice. A real guard cannot be read. */
static bool probe_guard_regions(void)
{
    size_t size = zend_get_page_size();
    void *page = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (page == MAP_FAILED) {
        return false;
    }
    bool works =
        madvise(page, size, MADV_GUARD_INSTALL) == 0 && madvise(page, size, MADV_POPULATE_READ) != 0 && errno == EFAULT;
    munmap(page, size);
    return works;
}

static size_t budget(void)
{
    ZEND_TLS size_t pairs;
    if (!pairs) {
        char text[32] = "65530";
        FILE *setting = fopen("/proc/sys/vm/max_map_count", "re");
        if (setting) {
            (void)!fgets(text, sizeof(text), setting);
            (void)fclose(setting);
        }
        size_t mappings = strtoul(text, NULL, 10);
        pairs = (mappings - MIN(SPARE_MAPPINGS, mappings / 2)) / 2;
    }
    return pairs;
}

/* While every stack has its guard, the slabs fit in SPARE_MAPPINGS. With more stacks than that, they count too. */
static bool is_over_budget(void)
{
    return mapped_guards + (has_removed ? slabs : 0) >= budget();
}

static bool protect(const vt_stack *stack, int protection)
{
    size_t page = zend_get_page_size();
    return mprotect(stack->bottom - page, page, protection) == 0;
}

static void unlist(vt_stack *stack)
{
    vt_list_remove(&stack->guard_node);
    removable_count--;
}

static void mark_used(vt_stack *stack)
{
    vt_list_remove(&stack->guard_node);
    vt_list_append(&removable, &stack->guard_node);
}

/* The engine calls this before every switch, whoever makes it: we, Fiber::resume(), the collector or shutdown. */
static void guard_before_switch(ZEND_ATTRIBUTE_UNUSED zend_fiber_context *from, zend_fiber_context *to)
{
    vt_stack *stack = vt_stack_of(to);
    if (!stack) {
        return;
    }
    if (vt_list_linked(&stack->guard_node)) {
        mark_used(stack);
    } else if (stack->guard == VT_UNGUARDED && !vt_guard(stack)) {
        zend_error_noreturn(E_ERROR, "Fiber stack protect failed: the process is out of memory mappings; "
                                     "raise vm.max_map_count");
    }
}

static void observe_switches(void)
{
    if (!observes_switches) {
        observes_switches = true;
        zend_observer_fiber_switch_register(guard_before_switch);
    }
}

/* Returns false if no guard is left to take away. */
static bool remove_oldest_guard(void)
{
#ifndef ZTS
    observe_switches(); /* Only now, so that switches cost nothing more while every stack has its guard. */
#endif
    while (observes_switches && removable_count > 1) {
        vt_stack *stack = VT_CONTAINER(removable.next, vt_stack, guard_node);
        if (stack == vt_stack_of(EG(current_fiber_context))) {
            mark_used(stack);
            continue;
        }
        unlist(stack);
        /* Mappings that were separate at a fork never merge in the child, so those guards may as well stay. */
        if (stack->guard_fork_count == vt_fork_count && protect(stack, PROT_READ | PROT_WRITE)) {
            stack->guard = VT_UNGUARDED;
            mapped_guards--;
            has_removed = true;
            return true;
        }
    }
    return false;
}

bool vt_guard(vt_stack *stack)
{
    ZEND_ASSERT(stack->guard == VT_UNGUARDED && "A guard is counted once");
    size_t page = zend_get_page_size();
    /* The kernel refuses a guard region in locked memory. */
    if (has_guard_regions && madvise(stack->bottom - page, page, MADV_GUARD_INSTALL) == 0) {
        stack->guard = VT_GUARD_REGION;
        return true;
    }

    /* Two guards go for each new one, since new slabs take from the budget too. */
    for (int i = 0; i < 2 && removable_count > MIN_GUARDS && is_over_budget(); i++) {
        remove_oldest_guard();
    }
    while (!protect(stack, PROT_NONE)) {
        if (!remove_oldest_guard()) {
            return false;
        }
    }
    if (!removable.next) {
        vt_list_init(&removable);
    }
    vt_list_append(&removable, &stack->guard_node);
    removable_count++;
    mapped_guards++;
    stack->guard = VT_GUARD_MAPPING;
    stack->guard_fork_count = vt_fork_count;
    return true;
}

void vt_guards_add_slab(vt_stack *first)
{
    slabs++;
    /* The kernel merges two parts of a mapping again only if they share its record of anonymous pages, which it makes
     * at the first write. So write before any guard splits the slab, where its first stack will write anyway. */
    *(volatile char *)(first->bottom + first->size - 1) = 0;
}

void vt_guards_remove_slab(vt_stack *stacks, uint32_t count)
{
    for (vt_stack *stack = stacks; stack < stacks + count; stack++) {
        if (stack->guard == VT_GUARD_MAPPING) {
            mapped_guards--;
        }
        if (vt_list_linked(&stack->guard_node)) {
            unlist(stack);
        }
    }
    slabs--;
    has_removed = has_removed && removable_count;
}

void vt_guards_startup(void)
{
    has_guard_regions = probe_guard_regions();
    vt_on_fork(NULL);
#ifdef ZTS
    if (!has_guard_regions) {
        observe_switches(); /* Later, other threads may be walking the engine's list of observers. */
    }
#endif
}
