#include "ext/yield/imports.h"

#include <link.h>
#include <stdbool.h>
#include <stdint.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#if UINTPTR_MAX > UINT32_MAX
#define SYMBOL_INDEX ELF64_R_SYM
#else
#define SYMBOL_INDEX ELF32_R_SYM
#endif

typedef struct {
    vt_object_filter filter;
    vt_import_chooser choose;
    const void *context;
    size_t count;
} rewrite;

typedef struct {
    uintptr_t base;
    uintptr_t read_only_start, read_only_end; /* The pages that the loader closed after relocating. */
    const ElfW(Dyn) * dynamic;
    const ElfW(Sym) * symbols;
    const char *names;
} loaded_object;

static void *at(uintptr_t address)
{
    return (void *)address; /* NOLINT(performance-no-int-to-ptr): the loader deals in numbers. */
}

static uintptr_t page_of(uintptr_t address)
{
    return address & ~((uintptr_t)getpagesize() - 1);
}

static uintptr_t dynamic_value(const loaded_object *object, long tag)
{
    for (const ElfW(Dyn) *entry = object->dynamic; entry->d_tag != DT_NULL; entry++) {
        if (entry->d_tag == tag) {
            return entry->d_un.d_val;
        }
    }
    return 0;
}

/* glibc's loader has added the base already, and musl's has not. */
static const void *dynamic_table(const loaded_object *object, long tag)
{
    uintptr_t value = dynamic_value(object, tag);
    return at(value && value < object->base ? object->base + value : value);
}

static bool write_slot(const loaded_object *object, void **slot, void *value)
{
    uintptr_t page = page_of((uintptr_t)slot);
    bool is_closed = page >= object->read_only_start && page < object->read_only_end;
    if (is_closed && mprotect(at(page), (size_t)getpagesize(), PROT_READ | PROT_WRITE) != 0) {
        return false;
    }
    __atomic_store_n(slot, value, __ATOMIC_RELEASE);
    if (is_closed) {
        mprotect(at(page), (size_t)getpagesize(), PROT_READ);
    }
    return true;
}

static void rewrite_table(rewrite *self, const loaded_object *object, const ElfW(Rela) * table, size_t first,
                          size_t size)
{
    for (size_t i = first; table && i < size / sizeof(*table); i++) {
        const ElfW(Sym) *symbol = &object->symbols[SYMBOL_INDEX(table[i].r_info)];
        if (!symbol->st_name || symbol->st_shndx != SHN_UNDEF || table[i].r_addend) {
            continue;
        }
        void **slot = at(object->base + table[i].r_offset);
        void *value = self->choose(object->names + symbol->st_name, *slot, self->context);
        self->count += value && (value == *slot || write_slot(object, slot, value));
    }
}

static bool has_prefix(const char *path, const char *prefix)
{
    const char *slash = strrchr(path, '/');
    return strncmp(slash ? slash + 1 : path, prefix, strlen(prefix)) == 0;
}

static int visit(struct dl_phdr_info *info, size_t size, void *argument)
{
    (void)size;
    rewrite *self = argument;
    loaded_object object = {.base = info->dlpi_addr};
    bool is_picked = !self->filter.address && has_prefix(info->dlpi_name, self->filter.prefix);
    for (const ElfW(Phdr) *segment = info->dlpi_phdr; segment < info->dlpi_phdr + info->dlpi_phnum; segment++) {
        uintptr_t start = object.base + segment->p_vaddr;
        if (segment->p_type == PT_LOAD) {
            is_picked |= self->filter.address && (uintptr_t)self->filter.address - start < segment->p_memsz;
        } else if (segment->p_type == PT_DYNAMIC) {
            object.dynamic = at(start);
        } else if (segment->p_type == PT_GNU_RELRO) {
            object.read_only_start = page_of(start);
            object.read_only_end = page_of(start + segment->p_memsz);
        }
    }
    if (!is_picked || !object.dynamic || !dynamic_value(&object, DT_SYMTAB)) {
        return 0;
    }
    object.symbols = dynamic_table(&object, DT_SYMTAB);
    object.names = dynamic_table(&object, DT_STRTAB);
    /* The relocations that name no symbol come first, and are most of them. */
    rewrite_table(self, &object, dynamic_table(&object, DT_RELA), dynamic_value(&object, DT_RELACOUNT),
                  dynamic_value(&object, DT_RELASZ));
    if (dynamic_value(&object, DT_PLTREL) == DT_RELA) {
        rewrite_table(self, &object, dynamic_table(&object, DT_JMPREL), 0, dynamic_value(&object, DT_PLTRELSZ));
    }
    return 0;
}

size_t vt_imports_rewrite(vt_object_filter filter, vt_import_chooser choose, const void *context)
{
    rewrite self = {filter, choose, context, 0};
    dl_iterate_phdr(visit, &self);
    return self.count;
}
