#include "ext/pool/usage.h"

#include "ext/amp/coroutine_id.h"

#define SHOWN_BORROWERS 32

ZEND_TLS vt_list pools; /* All zeros before the first. */

void vt_pool_register(vt_pool *pool, zend_string *name)
{
    if (!pools.next) {
        vt_list_init(&pools);
    }
    pool->name = name;
    vt_list_append(&pools, &pool->node);
}

void vt_pools_after_request(void)
{
    pools = (vt_list){0};
}

void vt_pools_visit(void (*visit)(const vt_pool *pool, void *context), void *context)
{
    if (!pools.next) {
        return;
    }
    VT_LIST_FOREACH (node, &pools) {
        const vt_pool *pool = VT_CONTAINER(node, vt_pool, node);
        if (!pool->closed || pool->active) {
            visit(pool, context);
        }
    }
}

size_t vt_pool_count_waiters(const vt_pool *pool)
{
    size_t count = 0;
    VT_LIST_FOREACH (node, &pool->waiters) {
        count++;
    }
    return count;
}

void vt_pool_append_borrowers(smart_str *text, const vt_pool *pool)
{
    size_t count = 0;
    VT_LIST_FOREACH (node, &pool->table.resources) {
        const vt_resource *resource = VT_CONTAINER(node, vt_resource, node);
        if (!resource->is_borrowed) {
            continue;
        }
        if (count == SHOWN_BORROWERS) {
            smart_str_appends(text, " and more");
            return;
        }
        smart_str_appends(text, count++ ? ", " : ", held by ");
        vt_append_coroutine(text, resource->borrower);
    }
}
