#include "ext/engine/stacks.h"

#include "ext/engine/engine.h"
#include "ext/engine/stack_guards.h"

#include <sys/mman.h>

#define SLAB_BYTES ((size_t)128 << 20)
#define MAX_SLAB_STACKS 32
#define MAX_WARM 1024
#define TRIM_BATCH 256

typedef struct vt_slab {
    vt_list node;
    char *base;
    size_t bytes;
    uint32_t count, cold_count;
    vt_stack stacks[];
} vt_slab;

/* Free stacks: warm ones hold memory, most recently used last; cold ones hold none. */
ZEND_TLS vt_list slabs, warm, cold;
ZEND_TLS size_t warm_count;
ZEND_TLS size_t stale_count; /* The oldest warm ones, which nobody has needed since the last review. */
ZEND_TLS bool is_reviewed;

static void throw_exhausted(void)
{
    zend_throw_exception_ex(NULL, 0,
                            "Fiber stack allocate failed: the process is out of address space (see ulimit -v and "
                            "vm.overcommit_memory) or of memory mappings (see vm.max_map_count)");
}

static bool add_slab(size_t requested_size)
{
    size_t page = zend_get_page_size();
    if (requested_size < 2 * page) {
        zend_throw_exception_ex(NULL, 0, "Fiber stack size is too small, it needs to be at least %zu bytes", 2 * page);
        return false;
    }
    size_t size = ZEND_MM_ALIGNED_SIZE_EX(requested_size, page);
    size_t stride = size + page;
    uint32_t count = (uint32_t)MAX(1, MIN(MAX_SLAB_STACKS, SLAB_BYTES / stride));

    /* The first page is spare: valgrind's unwinder reads past the top of an engine's stack that lies just below. */
    size_t bytes = page + count * stride;

    /* Without MAP_NORESERVE, fork() would refuse a merged mapping that is larger than memory. */
    char *base =
        mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS | MAP_STACK | MAP_NORESERVE, -1, 0);
    if (base == MAP_FAILED) {
        throw_exhausted();
        return false;
    }
    madvise(base, bytes, MADV_NOHUGEPAGE);

    vt_slab *slab = pemalloc(sizeof(vt_slab) + count * sizeof(vt_stack), true);
    *slab = (vt_slab){.base = base, .bytes = bytes, .count = count, .cold_count = count};
    vt_list_append(&slabs, &slab->node);
    for (uint32_t i = 0; i < count; i++) {
        char *bottom = base + page + i * stride + page;
        slab->stacks[i] = (vt_stack){.bottom = bottom,
                                     .size = size,
                                     .asan_bottom = bottom,
                                     .asan_size = size,
                                     .requested_size = requested_size,
                                     .slab = slab};
        vt_list_init(&slab->stacks[i].guard_node);
        vt_list_append(&cold, &slab->stacks[i].node);
    }
    vt_guards_add_slab(&slab->stacks[count - 1]);
    return true;
}

static void free_slab(vt_slab *slab)
{
    for (uint32_t i = 0; i < slab->count; i++) {
        vt_list_remove(&slab->stacks[i].node);
    }
    vt_list_remove(&slab->node);
    vt_guards_remove_slab(slab->stacks, slab->count);
    munmap(slab->base, slab->bytes);
    pefree(slab, true);
}

/* The last stack of LIST, if it has the size that fiber.stack_size now asks for. */
static vt_stack *last_that_fits(vt_list *list)
{
    vt_stack *stack = VT_CONTAINER(list->prev, vt_stack, node);
    return !vt_list_empty(list) && stack->requested_size == (size_t)EG(fiber_stack_size) ? stack : NULL;
}

static zend_never_inline vt_stack *acquire_cold(void)
{
    if (!slabs.next) {
        vt_list_init(&slabs);
        vt_list_init(&warm);
        vt_list_init(&cold);
    }
    if (!last_that_fits(&cold) && !add_slab((size_t)EG(fiber_stack_size))) {
        return NULL;
    }
    vt_stack *stack = last_that_fits(&cold);
    if (stack->guard == VT_UNGUARDED && !vt_guard(stack)) {
        throw_exhausted();
        return NULL;
    }
    vt_list_remove(&stack->node);
    stack->slab->cold_count--;
    return stack;
}

vt_stack *vt_stack_acquire(void)
{
    vt_stack *stack = warm_count ? last_that_fits(&warm) : NULL;
    if (!stack) {
        return acquire_cold();
    }
    vt_list_remove(&stack->node);
    warm_count--;
    stale_count = MIN(stale_count, warm_count);
    return stack;
}

/* Whole slabs go first, since one munmap() is cheaper than clearing their stacks one by one. */
static zend_never_inline void trim(size_t keep)
{
    stale_count -= MIN(stale_count, warm_count - keep);
    vt_list cooling;
    vt_list_init(&cooling);
    for (; warm_count > keep; warm_count--) {
        vt_stack *stack = VT_CONTAINER(vt_list_shift(&warm), vt_stack, node);
        vt_list_append(&cooling, &stack->node);
        if (++stack->slab->cold_count == stack->slab->count) {
            free_slab(stack->slab);
        }
    }
    for (vt_list *node; (node = vt_list_shift(&cooling));) {
        vt_stack *stack = VT_CONTAINER(node, vt_stack, node);
        madvise(stack->bottom, stack->size, MADV_DONTNEED);
        vt_list_append(&cold, node);
    }
}

static void limit_warm(void)
{
    if (!is_reviewed && UNEXPECTED(warm_count > MAX_WARM + TRIM_BATCH)) {
        trim(MAX_WARM);
    }
}

void vt_stack_release(vt_stack *stack)
{
    vt_list_append(&warm, &stack->node);
    warm_count++;
    limit_warm();
}

size_t vt_stacks_warm(void)
{
    return warm_count;
}

void vt_stacks_expect_reviews(bool expected)
{
    is_reviewed = expected;
    limit_warm();
}

bool vt_stacks_review(size_t keep)
{
    size_t surplus = MIN(stale_count, warm_count - MIN(keep, warm_count));
    trim(warm_count - MIN(surplus, TRIM_BATCH));
    if (surplus <= TRIM_BATCH) {
        stale_count = warm_count;
    }
    return surplus > TRIM_BATCH;
}

void vt_stacks_after_request(void)
{
    for (vt_list *node = slabs.next, *next; node && node != &slabs; node = next) {
        next = node->next;
        free_slab(VT_CONTAINER(node, vt_slab, node));
    }
    warm_count = stale_count = 0;
    is_reviewed = false;
}
