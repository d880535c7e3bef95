#include "ext/pool/resource_table.h"

/* Keeps the cost of finding a pool full constant, however large it is. */
#define RECORDS_PER_SEARCH 32

/* Arrays that differ only below this share a hash. */
#define HASHED_DEPTH 64

void vt_resource_table_init(vt_resource_table *table, void (*on_lost)(vt_resource_table *, zend_long, uint64_t))
{
    *table = (vt_resource_table){.on_lost = on_lost};
    zend_hash_init(&table->by_hash, 0, NULL, NULL, false);
    vt_list_init(&table->resources);
}

static zend_always_inline uint64_t shallow_identity(const zval *value)
{
    uint64_t bits;
    switch (Z_TYPE_P(value)) {
    case IS_OBJECT:
        return Z_OBJ_HANDLE_P(value);
    case IS_RESOURCE:
        return Z_RES_HANDLE_P(value);
    case IS_LONG:
        return Z_LVAL_P(value);
    case IS_DOUBLE:
        memcpy(&bits, &Z_DVAL_P(value), sizeof(bits));
        return bits ^ (bits >> 32);
    case IS_STRING:
        return zend_string_hash_val(Z_STR_P(value));
    default:
        return Z_TYPE_P(value);
    }
}

static uint64_t mix(uint64_t hash, uint64_t part)
{
    hash = (hash ^ part) * 0x9e3779b97f4a7c15;
    return hash ^ hash >> 32;
}

/* KNOWN, made when first needed, has the hashes of nested arrays: one may occur exponentially often. */
/* NOLINTNEXTLINE(misc-no-recursion): HASHED_DEPTH bounds it. */
static uint64_t hash_of_array(zend_array *array, unsigned depth, HashTable **known)
{
    zend_ulong identity = (uintptr_t)array / ZEND_MM_ALIGNMENT + ((zend_ulong)depth << 56), index;
    const zval *found = *known ? zend_hash_index_find(*known, identity) : NULL;
    if (found) {
        return (uint64_t)Z_LVAL_P(found);
    }
    uint64_t hash = IS_ARRAY;
    zend_string *key;
    zval *element, entry;
    ZEND_HASH_FOREACH_KEY_VAL(array, index, key, element)
        bool descends = Z_TYPE_P(element) == IS_ARRAY && depth < HASHED_DEPTH;
        hash = mix(hash, key ? zend_string_hash_val(key) : index);
        hash = mix(hash, descends ? hash_of_array(Z_ARR_P(element), depth + 1, known) : shallow_identity(element));
    ZEND_HASH_FOREACH_END();
    if (depth > 0 && GC_REFCOUNT(array) > 1) {
        ZVAL_LONG(&entry, (zend_long)hash);
        *known = *known ? *known : zend_new_array(0);
        zend_hash_index_add_new(*known, identity, &entry);
    }
    return hash;
}

static zend_always_inline zend_ulong hash_of(const zval *value)
{
    if (EXPECTED(Z_TYPE_P(value) != IS_ARRAY)) {
        return shallow_identity(value);
    }
    HashTable *known = NULL;
    uint64_t hash = hash_of_array(Z_ARR_P(value), 0, &known);
    if (known) {
        zend_array_destroy(known);
    }
    return hash;
}

/* As ===, except that NAN matches itself. */
static zend_always_inline bool is_same(zval *left, zval *right)
{
    if (Z_TYPE_P(left) != Z_TYPE_P(right)) {
        return false;
    }
    switch (Z_TYPE_P(left)) {
    case IS_OBJECT:
        return Z_OBJ_P(left) == Z_OBJ_P(right);
    case IS_DOUBLE:
        return Z_DVAL_P(left) == Z_DVAL_P(right) || (zend_isnan(Z_DVAL_P(left)) && zend_isnan(Z_DVAL_P(right)));
    default:
        return zend_is_identical(left, right);
    }
}

static zend_never_inline vt_resource *search(vt_resource_table *table, zval *value)
{
    vt_resource *resource = zend_hash_index_find_ptr(&table->by_hash, hash_of(value));
    while (resource && !is_same(&resource->value, value)) {
        resource = resource->same_hash;
    }
    return resource;
}

vt_resource *vt_resource_table_find(vt_resource_table *table, zval *value)
{
    if (EXPECTED(Z_TYPE_P(value) == IS_OBJECT)) {
        vt_resource *first = zend_hash_index_find_ptr(&table->by_hash, hash_of(value));
        if (EXPECTED(first && is_same(value, &first->value))) {
            return first;
        }
    }
    return search(table, value);
}

/* Frees the record, but not its value. */
static void erase(vt_resource *resource)
{
    vt_resource_table *table = resource->table;
    vt_resource *before = zend_hash_index_find_ptr(&table->by_hash, resource->hash);
    if (before != resource) {
        while (before->same_hash != resource) {
            before = before->same_hash;
        }
        before->same_hash = resource->same_hash;
    } else if (resource->same_hash) {
        zend_hash_index_update_ptr(&table->by_hash, resource->hash, resource->same_hash);
    } else {
        zend_hash_index_del(&table->by_hash, resource->hash);
    }
    if (resource->proxy) {
        resource->proxy->target = NULL;
    }
    table->streams -= Z_TYPE(resource->value) == IS_RESOURCE;
    vt_list_remove(&resource->node);
    efree(resource);
}

static void on_proxy_freed(void *target)
{
    vt_resource *resource = target;
    resource->proxy = NULL;
    if (resource->held) {
        return; /* The pool is being freed along with it. */
    }
    vt_resource lost = *resource;
    erase(resource);
    lost.table->on_lost(lost.table, lost.lent, lost.probe);
}

static void watch_object(vt_resource_table *table, vt_resource *resource)
{
    zval entry;
    if (!table->weak_map) {
        object_init_ex(&entry, zend_hash_str_find_ptr(CG(class_table), ZEND_STRL("weakmap")));
        table->weak_map = Z_OBJ(entry);
    }
    resource->proxy = vt_proxy_object_new(resource, on_proxy_freed);
    ZVAL_OBJ(&entry, &resource->proxy->std);
    table->weak_map->handlers->write_dimension(table->weak_map, &resource->value, &entry);
    Z_DELREF(entry);
}

vt_resource *vt_resource_table_add(vt_resource_table *table, zval *value)
{
    vt_resource *resource = vt_resource_table_find(table, value);
    if (resource) {
        vt_resource_hold(resource);
        zval_ptr_dtor_nogc(value);
        return resource;
    }

    resource = emalloc(sizeof(*resource));
    *resource = (vt_resource){.value = *value, .held = 1, .hash = hash_of(value), .table = table};
    resource->same_hash = zend_hash_index_find_ptr(&table->by_hash, resource->hash);
    zend_hash_index_update_ptr(&table->by_hash, resource->hash, resource);
    vt_list_append(&table->resources, &resource->node);
    table->streams += Z_TYPE_P(value) == IS_RESOURCE;
    if (Z_TYPE_P(value) == IS_OBJECT) {
        watch_object(table, resource);
    }
    return resource;
}

void vt_resource_table_remove(vt_resource *resource)
{
    zval value = resource->value;
    zend_object *weak_map = resource->table->weak_map;
    resource->held--;
    if (!resource->held && !resource->lent) {
        erase(resource);
        if (Z_TYPE(value) == IS_OBJECT) {
            weak_map->handlers->unset_dimension(weak_map, &value);
        }
    } else if (vt_resource_owns_value(resource)) {
        return;
    }
    vt_clear_value(&value);
}

vt_resource *vt_resource_table_find_dropped_stream(vt_resource_table *table)
{
    for (zend_long left = MIN(table->streams, RECORDS_PER_SEARCH); left > 0; left--) {
        vt_resource *resource = VT_CONTAINER(vt_list_shift(&table->resources), vt_resource, node);
        vt_list_append(&table->resources, &resource->node);
        if (Z_TYPE(resource->value) == IS_RESOURCE && resource->lent && Z_REFCOUNT(resource->value) == 1) {
            return resource;
        }
    }
    return NULL;
}

void vt_resource_table_report(vt_resource_table *table, zend_get_gc_buffer *buffer)
{
    VT_LIST_FOREACH (node, &table->resources) {
        vt_resource *resource = VT_CONTAINER(node, vt_resource, node);
        if (vt_resource_owns_value(resource)) {
            zend_get_gc_buffer_add_zval(buffer, &resource->value);
        }
    }
    vt_report_object(buffer, table->weak_map);
}

void vt_resource_table_free(vt_resource_table *table)
{
    while (!vt_list_empty(&table->resources)) {
        vt_resource *resource = VT_CONTAINER(table->resources.next, vt_resource, node);
        vt_resource last = *resource;
        erase(resource);
        if (vt_resource_owns_value(&last)) {
            vt_clear_value(&last.value);
        }
    }
    zend_hash_destroy(&table->by_hash);
    vt_clear_object(&table->weak_map);
}
