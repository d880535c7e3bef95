/* A hash table that is keyed by addresses, and allocated on first use. */
#ifndef VOLTAIC_YIELD_ADDRESS_TABLE_H
#define VOLTAIC_YIELD_ADDRESS_TABLE_H

#include "ext/compat.h"

/* The table picks a bucket by the low bits, which alignment leaves at zero. */
static zend_always_inline zend_ulong vt_address_index(uintptr_t address)
{
    return address >> 4 | address << (sizeof(address) * CHAR_BIT - 4);
}

static zend_always_inline void *vt_address_find(const HashTable *table, uintptr_t address)
{
    const zval *entry = table ? zend_hash_index_find(table, vt_address_index(address)) : NULL;
    return entry ? Z_PTR_P(entry) : NULL;
}

static zend_always_inline void vt_address_add(HashTable **table, uintptr_t address, void *value)
{
    if (UNEXPECTED(!*table)) {
        *table = zend_new_array(64);
        (*table)->pDestructor = NULL;
        zend_hash_real_init_mixed(*table);
    }
    zend_hash_index_add_new_ptr(*table, vt_address_index(address), value);
}

static zend_always_inline void vt_address_remove(HashTable *table, uintptr_t address)
{
    zend_hash_index_del(table, vt_address_index(address));
}

static inline void vt_address_table_free(HashTable **table)
{
    if (*table) {
        zend_hash_destroy(*table);
        FREE_HASHTABLE(*table);
        *table = NULL;
    }
}

#endif
