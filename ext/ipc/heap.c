/*
 * A large block is a run of chunks. Small blocks are cut from a chunk, all of one size class, so they need no header.
 * Each participant caches a few; the others that are free are listed in their chunk, which is freed with the last.
 *
 * A block leaves one list before it joins another, so a death in between leaks it and never lists it twice.
 */
#include "ext/ipc/heap.h"

#include <string.h>

#define GRAIN 16
#define LARGEST_SMALL (VT_ARENA_CHUNK / 2)
#define SMALL_CLASSES 40
#define LARGE SMALL_CLASSES

/* The most freed blocks of one size that a participant caches, since each can keep a chunk from being freed. */
#define BATCH_BLOCKS 64
#define BATCH_BYTES 32768

typedef struct free_block {
    uint32_t next;  /* In grains. */
    uint32_t count; /* In a cache's `freed` list: of the blocks from this one on. */
} free_block;

/* A chunk's `free_blocks`, which change in one store. */
typedef union block_list {
    uint64_t word;
    struct {
        uint32_t first, count;
    };
} block_list;

typedef struct size_class {
    _Alignas(VT_CACHE_LINE) vt_lock lock;
    vt_arena_list chunks; /* Those that list a free block. */
} size_class;

/* One participant's lists for one size class, in grains. */
typedef struct class_cache {
    uint32_t freed;
    uint32_t taken; /* The rest of the free blocks that it last took from a chunk. */
} class_cache;

typedef struct slot_cache {
    _Alignas(VT_CACHE_LINE) class_cache classes[VT_HEAP_COUNT][SMALL_CLASSES];
} slot_cache;

typedef struct heap_table {
    size_class classes[VT_HEAP_COUNT][SMALL_CLASSES];
    slot_cache caches[VT_MAX_PARTICIPANTS];
} heap_table;

static VT_THREAD_LOCAL slot_cache *own_cache;

static heap_table *the_table(void)
{
    return vt_arena_table(VT_ROOT_HEAP);
}

void vt_heap_create(void)
{
    vt_arena_add_table(VT_ROOT_HEAP, sizeof(heap_table));
    vt_chunks_create();
}

void vt_heap_join(void)
{
    own_cache = &the_table()->caches[vt_self_slot()];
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

static free_block *block_at(uint32_t grains)
{
    return vt_at((vt_offset)grains * GRAIN);
}

/* Gives each block of a cache's list back to its chunk, and frees the chunks that have all of theirs again. */
static void give_back(uint32_t *list, vt_heap heap, unsigned number)
{
    uint32_t next = *list;
    *list = 0;
    vt_order_stores();
    size_class *class = &the_table()->classes[heap][number];
    size_t blocks_in_chunk = VT_ARENA_CHUNK / small_size(number);
    while (next) {
        const vt_chunk *emptied = NULL;
        vt_lock_acquire(&class->lock);
        while (next && !emptied) {
            vt_chunk *chunk = vt_chunk_at((vt_offset)next * GRAIN);
            block_list before = {chunk->free_blocks}, after = {.first = next, .count = before.count + 1};
            assert(after.count <= blocks_in_chunk && "a block is freed once");
            next = block_at(after.first)->next;
            block_at(after.first)->next = before.first;
            vt_lock_set(&class->lock, &chunk->free_blocks, after.word);
            if (!before.count) {
                vt_arena_list_add(&class->lock, &class->chunks, &chunk->node);
            }
            if (after.count == blocks_in_chunk) {
                vt_arena_list_remove(&class->lock, &chunk->node);
                emptied = chunk;
            }
            vt_lock_commit(&class->lock);
        }
        vt_unlock(&class->lock);
        if (emptied) {
            vt_run_free(vt_chunk_start(emptied));
        }
    }
}

void vt_heap_flush(uint32_t slot)
{
    for (vt_heap heap = 0; heap < VT_HEAP_COUNT; heap++) {
        for (unsigned number = 0; number < SMALL_CLASSES; number++) {
            class_cache *cache = &the_table()->caches[slot].classes[heap][number];
            give_back(&cache->freed, heap, number);
            give_back(&cache->taken, heap, number);
        }
    }
}

static vt_offset alloc_run(vt_heap heap, size_t size, unsigned number)
{
    vt_offset run = vt_run_alloc(heap, size);
    if (!run) {
        vt_heap_flush(vt_self_slot());
        run = vt_run_alloc(heap, size);
    }
    if (run) {
        vt_chunk_at(run)->size_class = (uint8_t)number;
        vt_chunk_at(run)->free_blocks = 0;
    }
    return run;
}

/* Returns a list of all the free blocks of one chunk, or 0. */
static uint32_t take_blocks(vt_heap heap, unsigned number)
{
    size_class *class = &the_table()->classes[heap][number];
    vt_lock_acquire(&class->lock);
    vt_chunk *chunk = (vt_chunk *)vt_arena_list_next(&class->chunks, &class->chunks);
    uint32_t first = chunk ? (block_list){chunk->free_blocks}.first : 0;
    if (chunk) {
        vt_lock_set(&class->lock, &chunk->free_blocks, 0);
        vt_arena_list_remove(&class->lock, &chunk->node);
    }
    vt_unlock(&class->lock);
    vt_offset start = first ? 0 : alloc_run(heap, VT_ARENA_CHUNK, number);
    size_t size = small_size(number);
    for (size_t count = start ? VT_ARENA_CHUNK / size : 0; count-- > 0;) {
        uint32_t block = (uint32_t)((start + count * size) / GRAIN);
        block_at(block)->next = first;
        first = block;
    }
    vt_order_stores();
    return first;
}

void *vt_heap_alloc_in(vt_heap heap, size_t size)
{
    assert(vt_self && "only a participant allocates");
    if (size > LARGEST_SMALL) {
        vt_offset run = alloc_run(heap, size, LARGE);
        return run ? vt_at(run) : NULL;
    }
    unsigned number = small_class(size);
    class_cache *cache = &own_cache->classes[heap][number];
    uint32_t *list = cache->freed ? &cache->freed : &cache->taken;
    if (!*list && !(*list = take_blocks(heap, number))) {
        return NULL;
    }
    free_block *block = block_at(*list);
    *list = block->next;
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
    const vt_chunk *chunk = vt_chunk_at(offset);
    unsigned number = chunk->size_class;
    if (number == LARGE) {
        vt_run_free(offset);
        return;
    }
    uint32_t *freed = &own_cache->classes[chunk->heap][number].freed;
    uint32_t count = *freed ? block_at(*freed)->count : 0;
    if (count == BATCH_BLOCKS || count * small_size(number) >= BATCH_BYTES) {
        give_back(freed, chunk->heap, number);
        count = 0;
    }
    *(free_block *)block = (free_block){*freed, count + 1};
    vt_order_stores();
    *freed = (uint32_t)(offset / GRAIN);
}
