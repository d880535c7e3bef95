/*
 * The arena: one sparse, nameless memory file that a process and its workers all map. Every process maps it at an
 * address of its own, so what lives in it refers to other things in it by offset. Only the child of a fork unmaps it.
 *
 * From the bottom up, arena, slots, lock, chunks, heap, object, spin, notifier, wait_queue and participant are plain C.
 * Each calls only those before it, and they report failure through errno.
 * Code in the extension starts from vt_ipc_open() in ipc.h.
 */
#ifndef VOLTAIC_IPC_ARENA_H
#define VOLTAIC_IPC_ARENA_H

#include <main/php_config.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef ZTS
#define VT_THREAD_LOCAL _Thread_local
#else
#define VT_THREAD_LOCAL
#endif

#define VT_CACHE_LINE 64

/* A place in the arena; 0 is none. */
typedef uint64_t vt_offset;

/* Where each layer keeps the offset of its own state. */
typedef enum vt_root {
    VT_ROOT_SLOTS,
    VT_ROOT_CHUNKS,
    VT_ROOT_HEAP,
    VT_ROOT_HOLDINGS,
    VT_ROOT_NOTIFIERS,
    VT_ROOT_OFFLOAD,
    VT_ROOT_SHARED,
    VT_ROOT_COUNT
} vt_root;

typedef struct vt_arena_mapping {
    char *base; /* NULL until the arena is created or attached, and again in the child of a fork. */
    size_t size;
    int descriptor;
    /*
     * Never 0, and changes in the child of a fork, which forgets its parent's arena and may create its own. Whoever
     * keeps an offset or a pointer across a call into PHP keeps this beside it, and once they differ drops it
     * without freeing, releasing or unlocking anything.
     */
    uint32_t generation;
} vt_arena_mapping;

extern vt_arena_mapping vt_arena;

static inline void *vt_at(vt_offset offset)
{
    return vt_arena.base + offset;
}

static inline vt_offset vt_offset_of(const void *pointer)
{
    return (vt_offset)((const char *)pointer - vt_arena.base);
}

/* False, too, for every pointer from before a fork: a check for code that has no generation at hand. */
static inline bool vt_arena_contains(const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)vt_arena.base < vt_arena.size;
}

/* 0 until its layer stores something. */
static inline _Atomic vt_offset *vt_arena_root(vt_root root)
{
    return (_Atomic vt_offset *)vt_arena.base + root;
}

/* The rest is for the plain C layers of ipc/. */

bool vt_arena_create(void);
bool vt_arena_attach(int descriptor);
void vt_arena_forget(void);

/* While the arena is being created: gives ROOT a table of SIZE zeroed bytes. Even the smallest arena has room. */
void vt_arena_add_table(vt_root root, size_t size);

/* Where the tables end, aligned to VT_ARENA_CHUNK. */
vt_offset vt_arena_tables_end(void);

static inline void *vt_arena_table(vt_root root)
{
    return vt_at(atomic_load_explicit(vt_arena_root(root), memory_order_relaxed));
}

#define VT_ARENA_CHUNK ((size_t)64 << 10)
#define VT_ARENA_MAX_SIZE ((size_t)32 << 30)

#endif
