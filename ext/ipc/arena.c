#include "ext/ipc/arena.h"

#include "loop/descriptor.h"

#include <assert.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <unistd.h>

#define SMALLEST_ARENA ((size_t)16 << 20)

/* At the start of the arena, in a chunk of its own. */
typedef struct arena_header {
    _Atomic vt_offset roots[VT_ROOT_COUNT];
    vt_offset tables_end;
} arena_header;

vt_arena_mapping vt_arena = {.descriptor = -1, .generation = 1};

static bool map(int descriptor, size_t size)
{
    void *base = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_NORESERVE, descriptor, 0);
    if (base == MAP_FAILED) {
        return false;
    }
    madvise(base, size, MADV_DONTDUMP); /* A core dump would fill every hole. */
    vt_arena.base = base;
    vt_arena.size = size;
    vt_arena.descriptor = descriptor;
    return true;
}

static size_t limit_of(int resource)
{
    struct rlimit limit;
    return getrlimit(resource, &limit) == 0 ? limit.rlim_cur : SIZE_MAX;
}

/* Valgrind's search for leaks reads every page of the arena, which makes each of them real. */
static size_t largest_size(void)
{
    const char *preloaded = getenv("LD_PRELOAD");
    return preloaded && strstr(preloaded, "vgpreload") ? 8 * SMALLEST_ARENA : VT_ARENA_MAX_SIZE;
}

bool vt_arena_create(void)
{
    int descriptor = vt_above_standard_streams(memfd_create("voltaic", MFD_CLOEXEC));
    if (descriptor < 0) {
        return false;
    }
    fchmod(descriptor, 0); /* So that it cannot be opened again through /proc. */

    /* Only the pages in use cost memory, but the whole counts against these two limits. */
    size_t file_limit = limit_of(RLIMIT_FSIZE), address_limit = limit_of(RLIMIT_AS) / 4;
    errno = ENOMEM;
    for (size_t size = largest_size(); size >= SMALLEST_ARENA; size /= 2) {
        if (size <= file_limit && size <= address_limit && ftruncate(descriptor, (off_t)size) == 0 &&
            map(descriptor, size)) {
            ((arena_header *)vt_arena.base)->tables_end = VT_ARENA_CHUNK;
            return true;
        }
    }
    close(descriptor);
    return false;
}

bool vt_arena_attach(int descriptor)
{
    struct stat status;
    return fstat(descriptor, &status) == 0 && map(descriptor, (size_t)status.st_size);
}

void vt_arena_forget(void)
{
    if (!vt_arena.base) {
        return;
    }
    /* The addresses stay taken, by zeroes that cost nothing, so that an old pointer never points into a new arena. */
    (void)mmap(vt_arena.base, vt_arena.size, PROT_READ, MAP_PRIVATE | MAP_ANONYMOUS | MAP_FIXED, -1, 0);
    close(vt_arena.descriptor);
    vt_arena = (vt_arena_mapping){.descriptor = -1, .generation = vt_arena.generation + 1};
}

void vt_arena_add_table(vt_root root, size_t size)
{
    arena_header *header = (arena_header *)vt_arena.base;
    header->roots[root] = header->tables_end;
    header->tables_end += (size + VT_ARENA_CHUNK - 1) / VT_ARENA_CHUNK * VT_ARENA_CHUNK;
    assert(header->tables_end < vt_arena.size && "the tables must leave room for the heap");
}

vt_offset vt_arena_tables_end(void)
{
    return ((const arena_header *)vt_arena.base)->tables_end;
}
