#include "ext/engine/ids.h"

#define LETTERS 26
#define MAX_LENGTH 13 /* Longer ones overflow 64 bits. */
#define MIN_BUCKETS 4

/* Up to seven letters, gathered in a register with the first one lowest. */
typedef struct {
    uint64_t number, letters;
    size_t length;
} short_id;

static zend_always_inline const short_id *spell(uint32_t number)
{
    ZEND_TLS short_id latest;
    if (EXPECTED(number == latest.number + 1 && latest.number % LETTERS != 0)) {
        latest.letters += UINT64_C(1) << 8 * (latest.length - 1);
    } else {
        latest.letters = latest.length = 0;
        for (uint32_t rest = number; rest; rest = (rest - 1) / LETTERS, latest.length++) {
            latest.letters = latest.letters << 8 | ('a' + (rest - 1) % LETTERS);
        }
    }
    latest.number = number;
    return &latest;
}

zend_string *vt_id_format(uint64_t number)
{
    if (EXPECTED(number <= UINT32_MAX)) {
        zend_string *id = zend_string_alloc(7, false);
        const short_id *spelling = spell((uint32_t)number);
        uint64_t letters = htole64(spelling->letters);
        memcpy(ZSTR_VAL(id), &letters, sizeof(letters));
        ZSTR_LEN(id) = spelling->length;
        return id;
    }
    char text[MAX_LENGTH + 1];
    char *start = text + sizeof(text);
    for (; number; number = (number - 1) / LETTERS) {
        *--start = (char)('a' + (number - 1) % LETTERS);
    }
    return zend_string_init(start, text + sizeof(text) - start, false);
}

uint64_t vt_id_parse(const zend_string *id)
{
    if (ZSTR_LEN(id) > MAX_LENGTH) {
        return 0;
    }
    uint64_t number = 0;
    for (size_t i = 0; i < ZSTR_LEN(id); i++) {
        unsigned letter = (unsigned char)ZSTR_VAL(id)[i] - 'a';
        if (letter >= LETTERS) {
            return 0;
        }
        number = number * LETTERS + letter + 1;
    }
    return number;
}

static void insert(vt_id_table *table, vt_id_entry *entry)
{
    vt_id_entry **bucket = &table->buckets[entry->number & (table->size - 1)];
    entry->next = *bucket;
    *bucket = entry;
    table->count++;
}

static zend_never_inline void resize(vt_id_table *table, uint32_t size)
{
    vt_id_entry **buckets = ecalloc(size, sizeof(vt_id_entry *));
    vt_id_entry *entry = vt_ids_drain(table);
    table->buckets = buckets;
    table->size = size;
    for (vt_id_entry *next; entry; entry = next) {
        next = entry->next;
        insert(table, entry);
    }
}

void vt_ids_add(vt_id_table *table, vt_id_entry *entry)
{
    if (UNEXPECTED(table->count == table->size)) {
        resize(table, MAX(MIN_BUCKETS, 2 * table->size));
    }
    entry->number = ++table->last_number;
    insert(table, entry);
}

void vt_ids_remove(vt_id_table *table, vt_id_entry *entry)
{
    vt_id_entry **link = &table->buckets[entry->number & (table->size - 1)];
    while (*link != entry) {
        link = &(*link)->next;
    }
    *link = entry->next;
    table->count--;
}

vt_id_entry *vt_ids_next(const vt_id_table *table, const vt_id_entry *entry)
{
    if (entry && entry->next) {
        return entry->next;
    }
    for (uint32_t i = entry ? (entry->number & (table->size - 1)) + 1 : 0; i < table->size; i++) {
        if (table->buckets[i]) {
            return table->buckets[i];
        }
    }
    return NULL;
}

vt_id_entry *vt_ids_drain(vt_id_table *table)
{
    vt_id_entry *chain = NULL;
    for (uint32_t i = 0; i < table->size; i++) {
        for (vt_id_entry *entry = table->buckets[i], *next; entry; entry = next) {
            next = entry->next;
            entry->next = chain;
            chain = entry;
        }
    }
    if (table->buckets) {
        efree(table->buckets);
    }
    *table = (vt_id_table){.last_number = table->last_number};
    return chain;
}

void vt_ids_shrink(vt_id_table *table)
{
    uint32_t size = table->size;
    while (size > 16 && table->count < size / 8) {
        size /= 2;
    }
    if (size != table->size) {
        resize(table, size);
    }
}

static int compare_numbers(const void *left, const void *right)
{
    uint64_t first = (*(vt_id_entry *const *)left)->number, second = (*(vt_id_entry *const *)right)->number;
    return (first > second) - (first < second);
}

/* The latest numbers have a bucket each, in order, so only older ones need sorting. */
vt_id_entry **vt_ids_sorted(const vt_id_table *table)
{
    vt_id_entry **sorted = safe_emalloc(table->count, sizeof(vt_id_entry *), 1);
    size_t older = 0, latest = table->count;
    for (uint32_t age = 0; age < table->size; age++) {
        uint64_t number = table->last_number - age;
        for (vt_id_entry *entry = table->buckets[number & (table->size - 1)]; entry; entry = entry->next) {
            sorted[entry->number == number ? --latest : older++] = entry;
        }
    }
    qsort(sorted, older, sizeof(vt_id_entry *), compare_numbers);
    return sorted;
}
