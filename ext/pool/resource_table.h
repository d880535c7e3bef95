/* Which values a pool has made, and which of them are on loan. */
#ifndef VOLTAIC_POOL_RESOURCE_TABLE_H
#define VOLTAIC_POOL_RESOURCE_TABLE_H

#include "ext/pool/proxy_object.h"
#include "loop/list.h"

typedef struct vt_resource_table vt_resource_table;

/* A held copy's place in a queue. */
typedef struct vt_resource_place {
    vt_list node;
    struct vt_resource *resource; /* NULL while unused. */
} vt_resource_place;

/* Identical values share one record, which counts them. */
typedef struct vt_resource {
    zval value;     /* Owned, unless it is an object and none is held: then it dies if its borrower drops it. */
    zend_long held; /* Copies in the pool's hands: idle, in a callback, or inside with(). */
    uint64_t probe; /* The breaker's probe number that went out with one of them, or 0. */
    vt_resource_place place; /* Serves one copy; any others allocate theirs. */
    /* Copies that release() may bring back. Kept apart from `held`: compilers would merge their loads, which stalls. */
    zend_long lent;
    uint32_t borrower; /* The id of the coroutine that last acquired it. */
    bool is_borrowed;  /* Until it is queued again. */
    zend_ulong hash;
    struct vt_resource *same_hash;
    vt_list node;
    vt_resource_table *table;
    vt_proxy_object *proxy; /* For an object; owned by the table's WeakMap. */
} vt_resource;

struct vt_resource_table {
    HashTable by_hash;
    vt_list resources;
    zend_long streams;     /* How many records are of PHP's type `resource`. */
    zend_object *weak_map; /* Owned, or NULL: frees an object's proxy when the object dies. */
    /* An object died on loan. Runs inside a free_obj handler. */
    void (*on_lost)(vt_resource_table *table, zend_long loans, uint64_t probe);
};

void vt_resource_table_init(vt_resource_table *table, void (*on_lost)(vt_resource_table *, zend_long, uint64_t));
void vt_resource_table_report(vt_resource_table *table, zend_get_gc_buffer *buffer);
void vt_resource_table_free(vt_resource_table *table);

/* Takes over VALUE, as one more held copy. */
vt_resource *vt_resource_table_add(vt_resource_table *table, zval *value);

/* Drops a held copy, which may run PHP code. */
void vt_resource_table_remove(vt_resource *resource);

/* The record of a value that is identical to VALUE, or NULL. */
vt_resource *vt_resource_table_find(vt_resource_table *table, zval *value);

/* A lent stream to which only the table still refers, or NULL. Each call looks at the next few records. */
vt_resource *vt_resource_table_find_dropped_stream(vt_resource_table *table);

static inline bool vt_resource_owns_value(const vt_resource *resource)
{
    return resource->held || Z_TYPE(resource->value) != IS_OBJECT;
}

static inline void vt_resource_lend(vt_resource *resource, zval *borrower)
{
    resource->held--;
    resource->lent++;
    ZVAL_COPY_VALUE(borrower, &resource->value);
    if (vt_resource_owns_value(resource)) {
        Z_TRY_ADDREF_P(borrower);
    }
}

static inline void vt_resource_hold(vt_resource *resource)
{
    if (!vt_resource_owns_value(resource)) {
        Z_ADDREF(resource->value);
    }
    resource->held++;
}

/* Returns the probe number that went out with the loan. */
static inline uint64_t vt_resource_take_back(vt_resource *resource)
{
    uint64_t probe = resource->probe;
    resource->probe = 0;
    resource->lent--;
    vt_resource_hold(resource);
    return probe;
}

#endif
