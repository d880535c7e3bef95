/*
 * Every chunk of the arena serves one size class for good, so blocks need no header. Small blocks move between the
 * participants' caches and a depot in batches. Large ones come in powers of two, whose untouched pages cost nothing,
 * and give their pages back to the system when freed.
 *
 * A block always leaves one list before it joins another: a death in between loses it, and never shares it.
 */
#include "ext/ipc/heap.h"

#include "ext/ipc/participant.h"

#include <string.h>
#include <sys/mman.h>

#define GRAIN 16
#define LARGEST_SMALL (VT_ARENA_CHUNK / 2)
#define LARGE_CLASSES 19
#define CLASSES (VT_HEAP_SMALL_CLASSES + LARGE_CLASSES)
#define BATCH_BYTES 8192
#define WARM_BYTES ((uint64_t)32 << 20) /* How much of the free large blocks keeps its pages, to spare the faults. */

typedef struct free_block {
    uint32_t next;  /* In grains. */
    uint32_t bytes; /* Of the batch, from this block on. */
    vt_offset next_batch;
} free_block;

typedef struct shelf {
    _Alignas(VT_CACHE_LINE) vt_lock lock;
    vt_offset first;
} shelf;

typedef struct depot {
    shelf warm[CLASSES], cold[CLASSES];
    _Atomic uint64_t warm_bytes;
    uint8_t chunk_classes[VT_ARENA_MAX_SIZE / VT_ARENA_CHUNK];
} depot;

static depot *the_depot(void)
{
    return vt_at(atomic_load_explicit(vt_arena_root(VT_ROOT_HEAP), memory_order_relaxed));
}

bool vt_heap_create(void)
{
    vt_offset offset = vt_arena_carve(sizeof(depot));
    *vt_arena_root(VT_ROOT_HEAP) = offset;
    return offset;
}

static unsigned highest_bit(size_t number)
{
    return 63 - (unsigned)__builtin_clzl(number);
}

/* Steps of 16 bytes up to 128, then four steps to each doubling. */
static unsigned small_class(size_t size)
{
    if (size <= 128) {
        return size ? (unsigned)(size - 1) / GRAIN : 0;
    }
    unsigned bit = highest_bit(size - 1);
    return 8 + (bit - 7) * 4 + (unsigned)((size - 1) >> (bit - 2)) % 4;
}

static size_t small_size(unsigned class)
{
    return class < 8 ? (size_t)(class + 1) * GRAIN : (size_t)(5 + class % 4) << (class / 4 + 3);
}

static size_t large_size(unsigned class)
{
    return VT_ARENA_CHUNK << (class - VT_HEAP_SMALL_CLASSES);
}

static void shelve(shelf *shelf, vt_offset batch)
{
    vt_lock_acquire(&shelf->lock);
    ((free_block *)vt_at(batch))->next_batch = shelf->first;
    vt_lock_set(&shelf->lock, &shelf->first, batch);
    vt_unlock(&shelf->lock);
}

static vt_offset unshelve(shelf *shelf)
{
    vt_lock_acquire(&shelf->lock);
    vt_offset batch = shelf->first;
    if (batch) {
        vt_lock_set(&shelf->lock, &shelf->first, ((free_block *)vt_at(batch))->next_batch);
    }
    vt_unlock(&shelf->lock);
    return batch;
}

static vt_offset take(vt_offset *list)
{
    vt_offset first = *list;
    *list = 0;
    vt_order_stores();
    return first;
}

static vt_offset carve(unsigned class, size_t size)
{
    vt_offset start = vt_arena_carve(size);
    if (start) {
        the_depot()->chunk_classes[start / VT_ARENA_CHUNK] = (uint8_t) class;
    }
    return start;
}

static void free_small(vt_offset offset, unsigned class)
{
    vt_heap_cache *cache = &vt_self->cache;
    vt_offset next = cache->active[class];
    uint32_t bytes = next ? ((free_block *)vt_at(next))->bytes : 0;
    if (bytes >= BATCH_BYTES) {
        if (cache->spare[class]) {
            shelve(&the_depot()->warm[class], take(&cache->spare[class]));
        }
        cache->spare[class] = take(&cache->active[class]);
        next = bytes = 0;
    }
    free_block *block = vt_at(offset);
    block->next = (uint32_t)(next / GRAIN);
    block->bytes = bytes + (uint32_t)small_size(class);
    vt_order_stores();
    cache->active[class] = offset;
}

/* Returns the first block of a batch that is in no list but the cache's active one. */
static vt_offset refill(vt_heap_cache *cache, unsigned class)
{
    vt_offset batch = cache->spare[class] ? take(&cache->spare[class]) : unshelve(&the_depot()->warm[class]);
    if (batch) {
        return batch;
    }
    vt_offset chunk = carve(class, VT_ARENA_CHUNK);
    size_t size = small_size(class);
    for (size_t count = chunk ? VT_ARENA_CHUNK / size : 0; count-- > 0;) {
        free_small(chunk + count * size, class);
    }
    return cache->active[class];
}

static void *alloc_large(size_t size)
{
    if (size > large_size(CLASSES - 1)) {
        return NULL;
    }
    unsigned class = VT_HEAP_SMALL_CLASSES + highest_bit(size - 1) - highest_bit(LARGEST_SMALL);
    depot *depot = the_depot();
    vt_offset block = unshelve(&depot->warm[class]);
    if (block) {
        depot->warm_bytes -= large_size(class);
    } else if (!(block = unshelve(&depot->cold[class])) && !(block = carve(class, large_size(class)))) {
        return NULL;
    }
    return vt_at(block);
}

static void free_large(vt_offset block, unsigned class)
{
    depot *depot = the_depot();
    size_t size = large_size(class);
    if (depot->warm_bytes + size <= WARM_BYTES) {
        depot->warm_bytes += size;
        shelve(&depot->warm[class], block);
    } else {
        madvise(vt_at(block), size, MADV_REMOVE);
        shelve(&depot->cold[class], block);
    }
}

void *vt_heap_alloc(size_t size)
{
    if (size > LARGEST_SMALL) {
        return alloc_large(size);
    }
    unsigned class = small_class(size);
    vt_heap_cache *cache = &vt_self->cache;
    vt_offset offset = cache->active[class];
    if (!offset && !(offset = refill(cache, class))) {
        return NULL;
    }
    free_block *block = vt_at(offset);
    cache->active[class] = (vt_offset)block->next * GRAIN;
    vt_order_stores();
    return block;
}

void *vt_heap_zalloc(size_t size)
{
    void *block = vt_heap_alloc(size);
    return block ? memset(block, 0, size) : NULL;
}

void vt_heap_free(void *block)
{
    vt_offset offset = vt_offset_of(block);
    unsigned class = the_depot()->chunk_classes[offset / VT_ARENA_CHUNK];
    if (class < VT_HEAP_SMALL_CLASSES) {
        free_small(offset, class);
    } else {
        free_large(offset, class);
    }
}
