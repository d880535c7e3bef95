/* A run is taken from one place before it is put in another, so a death in between leaks it and never lists it twice.
 */
#include "ext/ipc/chunks.h"

#include <errno.h>
#include <sys/mman.h>
#include <unistd.h>

#define ORDERS 19
#define WORD_ORDER 6                      /* A run of this order is one word of the bitmap. */
#define CACHED_BYTES ((uint64_t)32 << 20) /* How much of a heap's free runs keeps its pages, to spare the faults. */

typedef struct heap_runs {
    _Alignas(VT_CACHE_LINE) _Atomic uint64_t footprint, limit;
    _Alignas(VT_CACHE_LINE) uint64_t cached_bytes;
    vt_arena_list cached[ORDERS];
} heap_runs;

typedef struct chunk_table {
    vt_lock lock;
    uint64_t page_size;
    heap_runs heaps[VT_HEAP_COUNT];
    uint64_t taken[VT_ARENA_MAX_SIZE / VT_ARENA_CHUNK / 64]; /* One bit for each chunk. */
    vt_chunk chunks[];
} chunk_table;

static chunk_table *the_table(void)
{
    return vt_arena_table(VT_ROOT_CHUNKS);
}

void vt_chunks_create(void)
{
    vt_arena_add_table(VT_ROOT_CHUNKS, sizeof(chunk_table) + vt_arena.size / VT_ARENA_CHUNK * sizeof(vt_chunk));
    chunk_table *table = the_table();
    table->page_size = (uint64_t)sysconf(_SC_PAGESIZE);
    for (size_t chunk = 0; chunk < vt_arena_tables_end() / VT_ARENA_CHUNK; chunk++) {
        table->taken[chunk / 64] |= (uint64_t)1 << chunk % 64;
    }
}

vt_chunk *vt_chunk_at(vt_offset offset)
{
    return &the_table()->chunks[offset / VT_ARENA_CHUNK];
}

vt_offset vt_chunk_start(const vt_chunk *chunk)
{
    return (vt_offset)(chunk - the_table()->chunks) * VT_ARENA_CHUNK;
}

uint64_t vt_heap_footprint(vt_heap heap)
{
    return the_table()->heaps[heap].footprint;
}

void vt_heap_set_limit(vt_heap heap, uint64_t bytes)
{
    the_table()->heaps[heap].limit = bytes;
}

static uint64_t bytes_of(const vt_chunk *run)
{
    return run->pages * the_table()->page_size;
}

/* The bits, within one word, of a run that starts at the chunk FIRST. */
static uint64_t mask_of(size_t first, unsigned order)
{
    return order >= WORD_ORDER ? UINT64_MAX : (((uint64_t)1 << (1U << order)) - 1) << first % 64;
}

static bool is_free(const chunk_table *table, size_t first, unsigned order)
{
    for (size_t chunk = first; chunk < first + ((size_t)1 << order); chunk += 64) {
        if (table->taken[chunk / 64] & mask_of(first, order)) {
            return false;
        }
    }
    return true;
}

static void toggle(chunk_table *table, size_t first, unsigned order)
{
    for (size_t chunk = first; chunk < first + ((size_t)1 << order); chunk += 64) {
        table->taken[chunk / 64] ^= mask_of(first, order);
    }
}

/* The first free run that is aligned to its size. It has no pages. */
static vt_chunk *take_unused(vt_heap heap, unsigned order)
{
    chunk_table *table = the_table();
    size_t length = (size_t)1 << order, end = vt_arena.size / VT_ARENA_CHUNK;
    vt_chunk *run = NULL;
    vt_lock_acquire(&table->lock);
    for (size_t first = 0; !run && first + length <= end;) {
        if (is_free(table, first, order)) {
            toggle(table, first, order);
            run = &table->chunks[first];
            *run = (vt_chunk){.heap = (uint8_t)heap, .order = (uint8_t)order};
        }
        first += length < 64 && table->taken[first / 64] == UINT64_MAX ? 64 - first % 64 : length;
    }
    vt_unlock(&table->lock);
    return run;
}

/* Gives the system all but the run's first PAGES. */
static void shrink(vt_chunk *run, uint32_t pages)
{
    chunk_table *table = the_table();
    uint64_t kept = pages * table->page_size, excess = bytes_of(run) - kept;
    madvise(vt_at(vt_chunk_start(run) + kept), excess, MADV_REMOVE);
    run->pages = pages;
    table->heaps[run->heap].footprint -= excess;
}

static void release(vt_chunk *run)
{
    chunk_table *table = the_table();
    shrink(run, 0);
    vt_lock_acquire(&table->lock);
    toggle(table, (size_t)(run - table->chunks), run->order);
    vt_unlock(&table->lock);
}

/* The free run with pages that was used last, of the highest order that has one from HIGHEST down to LOWEST. */
static vt_chunk *take_cached(heap_runs *runs, unsigned highest, unsigned lowest)
{
    vt_lock *lock = &the_table()->lock;
    vt_chunk *run = NULL;
    vt_lock_acquire(lock);
    for (unsigned order = highest + 1; !run && order-- > lowest;) {
        run = (vt_chunk *)vt_arena_list_last(&runs->cached[order]);
    }
    if (run) {
        vt_arena_list_remove(lock, &run->node);
        vt_lock_set(lock, &runs->cached_bytes, runs->cached_bytes - bytes_of(run));
    }
    vt_unlock(lock);
    return run;
}

static bool release_a_cached_run(heap_runs *runs)
{
    vt_chunk *run = take_cached(runs, ORDERS - 1, 0);
    if (run) {
        release(run);
    }
    return run;
}

/* Adds to the footprint, unless that would pass the limit even without the cached runs. */
static bool charge(heap_runs *runs, uint64_t bytes)
{
    uint64_t limit = runs->limit ? runs->limit + vt_participant_count() * VT_HEAP_ALLOWANCE : UINT64_MAX;
    for (uint64_t footprint = runs->footprint;; footprint = runs->footprint) {
        if (footprint + bytes <= limit) {
            if (atomic_compare_exchange_weak(&runs->footprint, &footprint, footprint + bytes)) {
                return true;
            }
        } else if (!release_a_cached_run(runs)) {
            return false;
        }
    }
}

/* Cached runs of other sizes make way, so that the cache follows what the program uses now. */
static vt_chunk *take_new(vt_heap heap, unsigned order, size_t size)
{
    heap_runs *runs = &the_table()->heaps[heap];
    while (size <= CACHED_BYTES && vt_lock_peek(&runs->cached_bytes) + size > CACHED_BYTES &&
           release_a_cached_run(runs)) {
    }
    vt_chunk *run = take_unused(heap, order);
    for (vt_heap other = 0; other < VT_HEAP_COUNT; other++) {
        while (!run && release_a_cached_run(&the_table()->heaps[other])) {
            run = take_unused(heap, order);
        }
    }
    return run;
}

vt_offset vt_run_alloc(vt_heap heap, size_t size)
{
    chunk_table *table = the_table();
    heap_runs *runs = &table->heaps[heap];
    unsigned order = 0;
    while (order < ORDERS && VT_ARENA_CHUNK << order < size) {
        order++;
    }
    vt_chunk *run = order < ORDERS ? take_cached(runs, order, order) : NULL;
    if (!run && (order == ORDERS || !(run = take_new(heap, order, size)))) {
        errno = ENOMEM;
        return 0;
    }
    uint32_t pages = (uint32_t)((size + table->page_size - 1) / table->page_size);
    if (pages > run->pages) {
        if (!charge(runs, (pages - run->pages) * table->page_size)) {
            release(run);
            errno = EDQUOT;
            return 0;
        }
        run->pages = pages;
    } else if (runs->limit && run->pages > pages + pages / 4) {
        shrink(run, pages);
    }
    return vt_chunk_start(run);
}

void vt_run_free(vt_offset start)
{
    chunk_table *table = the_table();
    vt_chunk *run = vt_chunk_at(start);
    heap_runs *runs = &table->heaps[run->heap];
    assert(start % VT_ARENA_CHUNK == 0 && run->pages && "only the start of a run that is in use can be freed");
    vt_lock_acquire(&table->lock);
    bool fits = runs->cached_bytes + bytes_of(run) <= CACHED_BYTES;
    if (fits) {
        vt_arena_list_add(&table->lock, &runs->cached[run->order], &run->node);
        vt_lock_set(&table->lock, &runs->cached_bytes, runs->cached_bytes + bytes_of(run));
    }
    vt_unlock(&table->lock);
    if (!fits) {
        release(run);
    }
}
