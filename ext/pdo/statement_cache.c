#include "ext/pdo/statement_cache.h"

/* Longer SQL, such as a bulk insert, rarely comes again and would hold much memory on both sides. */
#define MAX_SQL_LENGTH 16384

zend_long vt_statement_cache_take(vt_statement_cache *cache, zend_string *sql)
{
    const zval *entry = zend_hash_find(cache->numbers, sql);
    zend_long number = entry ? Z_LVAL_P(entry) : 0;
    if (entry) {
        zend_hash_del_bucket(cache->numbers, (Bucket *)entry);
    }
    return number;
}

zend_long vt_statement_cache_put(vt_statement_cache *cache, zend_string *sql, zend_long number)
{
    zval entry;
    ZVAL_LONG(&entry, number);
    if (ZSTR_LEN(sql) > MAX_SQL_LENGTH || !zend_hash_add(cache->numbers, sql, &entry)) {
        return number;
    }
    /* The table's internal pointer stays at its first element. */
    return zend_hash_num_elements(cache->numbers) > cache->size
               ? vt_statement_cache_take(cache, ((Bucket *)zend_hash_get_current_data(cache->numbers))->key)
               : 0;
}
