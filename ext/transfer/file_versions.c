#include "ext/transfer/file_versions.h"

#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"
#include "ext/engine/hooks.h"
#include "ext/engine/script.h"
#include "ext/transfer/cached_versions.h"
#include "loop/clock.h"

#include <pthread.h>
#include <sys/stat.h>

#define KEY "cached file versions"

typedef struct versions_state {
    zend_array *current;  /* For vt_file_versions_current(). */
    zend_array *compiled; /* A path's hash => the version that this request read, unless opcache keeps old ones. */
    uint64_t changes;     /* vt_cached_versions_changes() when CURRENT was made. */

    /* In a worker. */
    zend_array *adopted;   /* The latest caller's section. */
    zend_array *wanted;    /* Its content: a path's hash => version. */
    zend_array *loaded;    /* Path => version. NULL outside a worker. */
    struct timespec since; /* When it started, by the clock that stamps files. */
    uint64_t next_disk_check;
} versions_state;

ZEND_TLS versions_state state;
static vt_include_handler next_include;

static bool keeps_old_versions(void)
{
    const zend_ini_entry *validates =
        zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("opcache.validate_timestamps"));
    return validates && validates->value && !zend_ini_parse_bool(validates->value);
}

/* Of a file that has been read. Never VT_NO_VERSION, since the top bit of PHP's hashes is set. */
static uint64_t version_of(const zend_file_handle *file)
{
    return zend_hash_func(file->buf, file->len);
}

/* Opcache reads a file only if it has not cached it, so a buffer means that this version was just compiled. */
static zend_op_array *include_and_record(zend_file_handle *file, int type, bool was_cached)
{
    zend_op_array *script = next_include(file, type);
    if (!script || !file->buf) {
        return script;
    }
    if (!keeps_old_versions() || !vt_script_is_cached(script)) {
        state.compiled = state.compiled ? state.compiled : zend_new_array(0);
        ZVAL_LONG(zend_hash_index_lookup(state.compiled, zend_string_hash_val(script->filename)),
                  (zend_long)version_of(file));
    } else if (!was_cached) {
        vt_cached_version_set(script->filename, version_of(file));
    }
    return script;
}

static uint64_t find_version(const zend_array *versions, zend_string *path)
{
    const zval *version = versions ? zend_hash_index_find(versions, zend_string_hash_val(path)) : NULL;
    return version ? (uint64_t)Z_LVAL_P(version) : VT_NO_VERSION;
}

void vt_file_versions_throw(const zend_string *path)
{
    zend_throw_error(NULL,
                     "A worker cannot load the version of %s that the caller runs: the file has changed since opcache "
                     "stored it. Reset opcache or reload PHP after changing code",
                     ZSTR_VAL(path));
}

static bool invalidate(zend_string *path)
{
    zval arguments[2], succeeded;
    ZVAL_STR(&arguments[0], path);
    ZVAL_TRUE(&arguments[1]);
    return vt_builtin_call("opcache_invalidate", arguments, 2, &succeeded) && zend_is_true(&succeeded);
}

static zend_op_array *include_in_worker(zend_file_handle *file, int type, zend_string *path)
{
    uint64_t version = find_version(state.wanted, path), cached = vt_cached_version_get(path);
    if ((version || cached) && version != cached && vt_script_read(file)) {
        if (version && version != version_of(file)) {
            vt_file_versions_throw(path);
            return NULL;
        }
        version = version_of(file);
    }
    bool is_outdated = cached && version && cached != version;
    zend_op_array *script = is_outdated && !invalidate(path) ? vt_compile_uncached(file, type)
                                                             : include_and_record(file, type, cached && !is_outdated);
    if (script && (version || file->buf)) {
        ZVAL_LONG(zend_hash_lookup(state.loaded, path), (zend_long)(version ? version : version_of(file)));
    }
    return script;
}

static zend_op_array *include_file(zend_file_handle *file, int type)
{
    if (EXPECTED(!state.loaded) || !keeps_old_versions()) {
        return include_and_record(file, type, false);
    }
    zend_string *path = vt_included_path(file);
    zend_op_array *script = include_in_worker(file, type, path);
    zend_string_release(path);
    return script;
}

zend_array *vt_file_versions_current(void)
{
    if (state.adopted) {
        return state.adopted;
    }
    if (UNEXPECTED(!state.current || state.changes != vt_cached_versions_changes())) {
        state.changes = vt_cached_versions_changes();
        vt_array_assign_new(&state.current, zend_new_array(1));
        zval bytes;
        ZVAL_STR(&bytes, vt_cached_versions_export());
        zend_hash_str_add_new(state.current, ZEND_STRL(KEY), &bytes);
    }
    return state.current;
}

static const zend_string *bytes_of(const zend_array *section)
{
    return Z_STR_P(zend_hash_str_find(section, ZEND_STRL(KEY)));
}

static void read_versions(const zend_string *bytes)
{
    const vt_cached_version *entries = (const vt_cached_version *)ZSTR_VAL(bytes);
    size_t count = ZSTR_LEN(bytes) / sizeof(*entries);
    vt_array_assign_new(&state.wanted, zend_new_array(count));
    for (size_t i = 0; i < count; i++) {
        if (entries[i].version != VT_NO_VERSION) {
            ZVAL_LONG(zend_hash_index_lookup(state.wanted, entries[i].path), (zend_long)entries[i].version);
        }
    }
}

static bool has_changed_on_disk(const zend_string *path)
{
    struct stat status;
    return ZSTR_VAL(path)[0] == '/' &&
           (stat(ZSTR_VAL(path), &status) != 0 || status.st_ctim.tv_sec > state.since.tv_sec ||
            (status.st_ctim.tv_sec == state.since.tv_sec && status.st_ctim.tv_nsec >= state.since.tv_nsec));
}

const zend_string *vt_file_versions_adopt(zend_array *versions, bool is_new_request)
{
    if (EXPECTED(versions == state.adopted && !is_new_request)) {
        return NULL;
    }
    bool differ = !state.adopted || !zend_string_equals(bytes_of(versions), bytes_of(state.adopted));
    if (differ) {
        read_versions(bytes_of(versions));
    }
    vt_array_assign(&state.adopted, versions);
    uint64_t start = vt_now();
    bool checks_disk = is_new_request && (differ || start >= state.next_disk_check);
    zend_string *path;
    ZEND_HASH_FOREACH_STR_KEY(differ || checks_disk ? &EG(included_files) : (HashTable *)&zend_empty_array, path)
        uint64_t wanted = find_version(state.wanted, path);
        const zval *loaded = wanted ? zend_hash_find(state.loaded, path) : NULL;
        if (loaded ? (uint64_t)Z_LVAL_P(loaded) != wanted : checks_disk && has_changed_on_disk(path)) {
            return path;
        }
    ZEND_HASH_FOREACH_END();
    if (checks_disk) {
        state.next_disk_check = start + 100 * (vt_now() - start);
    }
    return NULL;
}

uint64_t vt_file_version(zend_string *path)
{
    return find_version(state.compiled, path);
}

bool vt_file_has_version(zend_file_handle *file, uint64_t version)
{
    return version == VT_NO_VERSION || (vt_script_read(file) && version_of(file) == version);
}

bool vt_file_versions_in_worker(void)
{
    return state.loaded;
}

void vt_file_versions_begin_worker(void)
{
    state.loaded = zend_new_array(0);
    clock_gettime(CLOCK_REALTIME_COARSE, &state.since);
}

static ZEND_NAMED_FUNCTION(note_reset)
{
    vt_builtin_proceed(execute_data, return_value);
    if (Z_TYPE_P(return_value) == IS_TRUE) {
        vt_cached_versions_clear();
    }
}

static ZEND_NAMED_FUNCTION(note_invalidation)
{
    vt_builtin_proceed(execute_data, return_value);
    const zval *name = ZEND_CALL_ARG(execute_data, 1);
    zend_string *path =
        Z_TYPE_P(return_value) == IS_TRUE && Z_TYPE_P(name) == IS_STRING ? zend_resolve_path(Z_STR_P(name)) : NULL;
    if (path) {
        vt_cached_version_set(path, VT_NO_VERSION);
        if (state.wanted) {
            zend_hash_index_del(state.wanted, zend_string_hash_val(path));
        }
        zend_string_release(path);
    }
}

static void wrap_opcache(void)
{
    vt_builtins_wrap((const char *const[]){"opcache_reset", NULL}, note_reset);
    vt_builtins_wrap((const char *const[]){"opcache_invalidate", NULL}, note_invalidation);
}

void vt_file_versions_startup(void)
{
    vt_cached_versions_startup();
    next_include = vt_include_hook(include_file);
}

void vt_file_versions_activate(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, wrap_opcache);
}

void vt_file_versions_deactivate(void)
{
    vt_array_assign(&state.current, NULL);
    vt_array_assign(&state.adopted, NULL);
    vt_array_assign(&state.wanted, NULL);
    vt_array_assign(&state.loaded, NULL);
    state.next_disk_check = 0;
}

/* Other extensions may still include files while they end the request. */
void vt_file_versions_after_request(void)
{
    vt_array_assign(&state.compiled, NULL);
}

void vt_file_versions_shutdown(void)
{
    vt_cached_versions_shutdown();
}
