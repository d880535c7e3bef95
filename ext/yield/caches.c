/* phpredis and memcached. */
#include "ext/yield/clients.h"

enum {
    OPENS_BATCH = VT_CALL_OWN_FLAG,
    ENDS_BATCH = VT_CALL_OWN_FLAG << 1,
};

static bool are_links_shared(void)
{
    const zend_ini_entry *pooling =
        zend_hash_str_find_ptr(EG(ini_directives), ZEND_STRL("redis.pconnect.pooling_enabled"));
    return !pooling || !pooling->value || ZSTR_VAL(pooling->value)[0] == '0' || !ZSTR_LEN(pooling->value);
}

/* Without pooling, objects share persistent sockets in ways that cannot be seen, so all of them have one key. */
static vt_turn_key redis_key(vt_blocking_call *call, unsigned index)
{
    if (index || Z_TYPE(call->subject) != IS_OBJECT) {
        return 0;
    }
    return are_links_shared() ? vt_name_key(ZEND_STRL("phpredis")) : (vt_turn_key)Z_OBJ(call->subject);
}

static bool in_batch(const vt_blocking_call *call, ZEND_ATTRIBUTE_UNUSED vt_turn_key turn, bool was)
{
    return call->flags & OPENS_BATCH ? !EG(exception) : was && !(call->flags & ENDS_BATCH);
}

static void guard_redis(const zend_class_entry *class)
{
    static const vt_call_kind kind = {.key = redis_key, .in_transaction = in_batch};
    vt_guard_methods(class, "__destruct", (vt_guard){.handler = vt_guard_skip});
    vt_guard_methods(class, "multi pipeline watch", (vt_guard){.kind = &kind, VT_CALL_REQUEST | OPENS_BATCH});
    vt_guard_methods(class, "exec", (vt_guard){.kind = &kind, VT_CALL_REQUEST | ENDS_BATCH});
    vt_guard_methods(class, "close discard unwatch",
                     (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_CLEANUP | ENDS_BATCH});
    vt_guard_methods(class, "getlasterror isconnected", (vt_guard){.kind = &kind, VT_CALL_CLEANUP});
    vt_guard_methods(class, "hscan scan sscan zscan",
                     (vt_guard){.kind = &kind, VT_CALL_REQUEST | VT_CALL_HOLDS_REFERENCES});
    vt_guard_methods(class, NULL, (vt_guard){.kind = &kind, VT_CALL_REQUEST});
}

/* Objects with one persistent id share the memcached_st that each begins with. */
static vt_turn_key memcached_key(vt_blocking_call *call, unsigned index)
{
    return index ? 0 : (vt_turn_key)vt_first_field(Z_OBJ(call->subject));
}

void vt_caches_guard(void)
{
    static const vt_call_kind memcached_kind = {.key = memcached_key};
    guard_redis(vt_builtin_class("redis"));
    guard_redis(vt_builtin_class("rediscluster"));
    guard_redis(vt_builtin_class("redisarray"));
    guard_redis(vt_builtin_class("redissentinel"));

    const zend_class_entry *memcached = vt_builtin_class("memcached");
    vt_guard_methods(memcached, "__construct getresultcode getresultmessage", (vt_guard){.handler = vt_guard_skip});
    vt_guard_methods(memcached, "quit", (vt_guard){.kind = &memcached_kind, VT_CALL_CLEANUP});
    vt_guard_methods(memcached, NULL, (vt_guard){.kind = &memcached_kind, VT_CALL_REQUEST});
}
