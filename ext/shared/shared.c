#include "ext/shared/shared.h"

#include "ext/engine/settings.h"
#include "ext/ipc/value.h"
#include "ext/shared/channel.h"
#include "ext/shared/errors.h"
#include "ext/shared/graph.h"
#include "ext/shared/local_pool.h"
#include "ext/shared/owner.h"
#include "ext/shared/result.h"

#include <main/SAPI.h>

#define MIB ((zend_long)1 << 20)

static const struct {
    vt_setting setting;
    size_t field;
} settings[] = {
    {{"SHARED_MAX_ENTRIES", VT_SETTING_COUNT, 100000, 1, ZEND_LONG_MAX}, offsetof(vt_shared_limits, entries)},
    {{"SHARED_MAX_BYTES", VT_SETTING_BYTES, 1024 * MIB, 1, ZEND_LONG_MAX}, offsetof(vt_shared_limits, bytes)},
    {{"SHARED_MAX_VALUE_SIZE", VT_SETTING_BYTES, MIB, 32, VT_VALUE_MAX_SIZE}, offsetof(vt_shared_limits, value_size)},
    {{"SHARED_MAX_CHANNEL_BYTES", VT_SETTING_BYTES, 64 * MIB, 32, VT_ARENA_MAX_SIZE},
     offsetof(vt_shared_limits, channel_bytes)},
    {{"SHARED_CYCLE_DETECT_DEPTH", VT_SETTING_COUNT, 16, 1, ZEND_LONG_MAX}, offsetof(vt_shared_limits, cycle_depth)},
    {{"SHARED_CYCLE_DETECT_EDGES", VT_SETTING_COUNT, 10000, 1, ZEND_LONG_MAX}, offsetof(vt_shared_limits, cycle_edges)},
};

#define SETTING_COUNT (sizeof(settings) / sizeof(settings[0]))

bool vt_shared_open(void)
{
    if (EXPECTED(vt_shared_exists())) {
        return true;
    }
    vt_shared_limits limits;
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        zend_long *limit = (zend_long *)((char *)&limits + settings[i].field);
        if (!vt_setting_read(&settings[i].setting, limit, vt_shared_exception_ce)) {
            return false;
        }
    }
    uint64_t secret[4];
    if (getentropy(secret, sizeof(secret)) != 0) {
        zend_throw_exception_ex(vt_shared_exception_ce, 0, "Cannot get random bytes: %s", strerror(errno));
        return false;
    }
    if (!vt_ipc_open(vt_shared_exception_ce)) {
        return false;
    }
    vt_shared_root *root = vt_heap_zalloc(sizeof(vt_shared_root));
    if (!root) {
        vt_shared_throw_exhausted();
        return false;
    }
    root->limits = limits;
    memcpy(root->hash_secret, secret, sizeof(secret));
    vt_offset none = 0;
    if (!atomic_compare_exchange_strong(vt_arena_root(VT_ROOT_SHARED), &none, vt_offset_of(root))) {
        vt_heap_free(root);
    }
    vt_heap_set_limit(VT_HEAP_STORED, (uint64_t)vt_shared_state()->limits.bytes);
    return true;
}

int64_t vt_shared_bytes(void)
{
    int64_t bytes = 0;
    for (vt_kind kind = 0; kind < VT_KIND_COUNT; kind++) {
        bytes += vt_kind_is_stored(kind) ? vt_kind_bytes(kind) : 0;
    }
    return MAX(bytes, 0);
}

bool vt_shared_fits(int64_t growth)
{
    /* The footprint is at least vt_shared_bytes(), and far cheaper to read, so it is asked first. */
    int64_t limit = vt_shared_state()->limits.bytes;
    if ((int64_t)vt_heap_footprint(VT_HEAP_STORED) + growth <= limit || vt_shared_bytes() + growth <= limit) {
        return true;
    }
    errno = EDQUOT;
    return false;
}

void vt_shared_class(zend_class_entry *class, vt_kind kind, vt_kind_hooks hooks)
{
    class->create_object = vt_handle_create;
    vt_handle_classes[kind] = class;
    vt_kinds[kind] = hooks;
}

void vt_shared_destroy(vt_object *object)
{
    if (((vt_shared *)object)->id) {
        vt_shared_state()->live--;
        vt_shared_state()->live_by_kind[object->kind]--;
    }
}

static vt_shared *create(vt_kind kind, size_t size)
{
    vt_shared_root *root = vt_shared_state();
    vt_shared *shared = NULL;
    if (++root->live > root->limits.entries) {
        vt_shared_throw(vt_capacity_ce, "there are " ZEND_LONG_FMT " Shared objects already (SHARED_MAX_ENTRIES)",
                        root->limits.entries);
    } else if (!vt_shared_fits((int64_t)size) || !(shared = vt_object_create(kind, size))) {
        vt_shared_throw_exhausted();
    }
    if (!shared) {
        root->live--;
    }
    return shared;
}

void *vt_shared_construct(zval *this, vt_kind kind, size_t size, size_t extra)
{
    vt_handle *handle = vt_handle_from(Z_OBJ_P(this));
    if (handle->generation) {
        vt_shared_throw(vt_shared_exception_ce, "the object is already constructed");
        return NULL;
    }
    /* Whole cache lines, so that neighbours do not slow each other. */
    vt_shared *shared = vt_shared_open() ? create(kind, ZEND_MM_ALIGNED_SIZE_EX(size + extra, VT_CACHE_LINE)) : NULL;
    if (!shared) {
        return NULL;
    }
    memset(shared + 1, 0, size - sizeof(vt_shared));
    shared->id = ++vt_shared_state()->last_id;
    vt_shared_state()->live_by_kind[kind]++;
    bool bound = vt_handle_bind(handle, &shared->object);
    vt_object_release(&shared->object);
    if (!bound) {
        vt_shared_throw_exhausted();
        return NULL;
    }
    return shared;
}

void vt_shared_throw_stale(const vt_handle *handle)
{
    if (handle->generation) {
        vt_shared_throw(vt_stale_handle_ce, "the object belongs to the process that this one was forked from");
    } else {
        vt_shared_throw(vt_uninitialized_ce, "the object was not constructed");
    }
}

vt_hold *vt_shared_hold(vt_object *object)
{
    vt_hold *hold = vt_hold_take(object);
    if (!hold) {
        vt_shared_throw_exhausted();
    }
    return hold;
}

ZEND_METHOD(OxPHP_Shared_Counter, id)
{
    ZEND_PARSE_PARAMETERS_NONE();
    const vt_shared *shared = vt_shared_this(ZEND_THIS);
    if (shared) {
        RETURN_LONG((zend_long)shared->id);
    }
}

static zend_object *refuse_clone(zend_object *object)
{
    zend_throw_exception(vt_shared_exception_ce, "Shared instances cannot be cloned. Pass the object itself around.",
                         0);
    return vt_handle_create(object->ce);
}

static void startup(int module_number)
{
    for (size_t i = 0; i < SETTING_COUNT; i++) {
        vt_setting_register(&settings[i].setting, module_number);
    }
    vt_handle_handlers.clone_obj = refuse_clone;
    vt_shared_errors_startup();
    vt_graph_startup();
    vt_owners_startup();
    vt_atomics_startup();
    vt_mutex_startup();
    vt_once_startup();
    vt_map_startup();
    vt_channel_startup();
    vt_pool_startup();
    vt_registry_startup();
}

static void deactivate(void)
{
    vt_results_deactivate();
    vt_local_pools_deactivate();
    /* A script's end is its process's. Under a server, state outlives the request. */
    if (vt_shared_exists() && !vt_self->reserved && strcmp(sapi_module.name, "cli") == 0) {
        vt_shared_state()->closing = true;
        vt_channels_close();
    }
}

/* A session handler or a stream wrapper may have used Shared objects since deactivate(). */
static void after_request(void)
{
    vt_results_after_request();
    vt_local_pools_after_request();
}

const vt_component vt_shared_component = {.startup = startup, .deactivate = deactivate, .after_request = after_request};
