/* The originals' identifiers, "a" to "z", then "aa" and so on, and a table of the things that carry them. */
#ifndef VOLTAIC_ENGINE_IDS_H
#define VOLTAIC_ENGINE_IDS_H

#include "ext/compat.h"

/* Number 1 is "a". */
zend_string *vt_id_format(uint64_t number);

/* 0 if ID is not an identifier. */
uint64_t vt_id_parse(const zend_string *id);

typedef struct vt_id_entry {
    uint64_t number;
    struct vt_id_entry *next;
} vt_id_entry;

/* All zeros is an empty table. Numbers are consecutive, so their low bits are as good as a hash. */
typedef struct vt_id_table {
    vt_id_entry **buckets;
    uint32_t size, count;
    uint64_t last_number;
} vt_id_table;

/* Gives ENTRY the next number. */
void vt_ids_add(vt_id_table *table, vt_id_entry *entry);
void vt_ids_remove(vt_id_table *table, vt_id_entry *entry);

static zend_always_inline vt_id_entry *vt_ids_find(const vt_id_table *table, uint64_t number)
{
    vt_id_entry *entry = table->size ? table->buckets[number & (table->size - 1)] : NULL;
    while (entry && entry->number != number) {
        entry = entry->next;
    }
    return entry;
}

/* The entries in no particular order: the one after ENTRY, or the first if that is NULL. */
vt_id_entry *vt_ids_next(const vt_id_table *table, const vt_id_entry *entry);

/* The entries in order of number. The caller frees the array. */
vt_id_entry **vt_ids_sorted(const vt_id_table *table);

/* Empties the table, and returns its entries as a chain. Numbering goes on where it was. */
vt_id_entry *vt_ids_drain(vt_id_table *table);

/* Gives back the memory of a table that has become mostly empty. */
void vt_ids_shrink(vt_id_table *table);

#endif
