#include "ext/transfer/cached_versions.h"

#include <stdatomic.h>
#include <sys/mman.h>

/* Pages are touched only as files are added. Later files go unrecorded, like those that opcache has no room for. */
#define MAX_FILES ((uint32_t)1 << 17)
#define INDEX_SIZE (2 * MAX_FILES)

/* It has no lock, since any of the processes may be killed at any moment. */
typedef struct table {
    _Atomic uint64_t changes;
    _Atomic uint32_t count;
    _Atomic uint32_t index[INDEX_SIZE]; /* Open addressing: a position in entries plus one, or 0. */
    struct entry {
        _Atomic uint64_t path, version;
    } entries[MAX_FILES];
} table;

static table *versions;

void vt_cached_versions_startup(void)
{
    versions = mmap(NULL, sizeof(*versions), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);
    versions = versions == MAP_FAILED ? NULL : versions;
}

void vt_cached_versions_shutdown(void)
{
    if (versions) {
        munmap(versions, sizeof(*versions));
        versions = NULL;
    }
}

static struct entry *find_entry(uint64_t path, bool may_add)
{
    for (uint32_t slot = path % INDEX_SIZE; versions; slot = (slot + 1) % INDEX_SIZE) {
        uint32_t position = versions->index[slot];
        if (!position) {
            uint32_t added = may_add && versions->count < MAX_FILES ? ++versions->count : 0;
            if (!added || added > MAX_FILES) {
                return NULL;
            }
            versions->entries[added - 1].path = path;
            position = atomic_compare_exchange_strong(&versions->index[slot], &position, added) ? added : position;
        }
        if (versions->entries[position - 1].path == path) {
            return &versions->entries[position - 1];
        }
    }
    return NULL;
}

uint64_t vt_cached_version_get(zend_string *path)
{
    const struct entry *entry = find_entry(zend_string_hash_val(path), false);
    return entry ? entry->version : VT_NO_VERSION;
}

void vt_cached_version_set(zend_string *path, uint64_t version)
{
    struct entry *entry = find_entry(zend_string_hash_val(path), version != VT_NO_VERSION);
    if (entry && atomic_exchange(&entry->version, version) != version) {
        versions->changes++;
    }
}

static uint32_t count_entries(void)
{
    uint32_t count = versions ? versions->count : 0;
    return MIN(count, MAX_FILES);
}

void vt_cached_versions_clear(void)
{
    for (uint32_t i = count_entries(); i-- > 0;) {
        versions->entries[i].version = VT_NO_VERSION;
        versions->changes++;
    }
}

uint64_t vt_cached_versions_changes(void)
{
    return versions ? atomic_load_explicit(&versions->changes, memory_order_relaxed) : 0;
}

zend_string *vt_cached_versions_export(void)
{
    uint32_t count = count_entries();
    zend_string *bytes = zend_string_alloc(count * sizeof(vt_cached_version), false);
    vt_cached_version *copies = (vt_cached_version *)ZSTR_VAL(bytes);
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = (vt_cached_version){versions->entries[i].path, versions->entries[i].version};
    }
    ZSTR_VAL(bytes)[ZSTR_LEN(bytes)] = '\0';
    return bytes;
}
