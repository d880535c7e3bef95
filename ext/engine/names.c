#include "ext/engine/names.h"

vt_name vt_names[VT_MAX_NAMES];
size_t vt_name_count;

/* Hiding a class empties its slot in the engine's cache of lookups, so what the slot said is kept here. */
ZEND_TLS vt_name_set resolved;

vt_library vt_library_of(const zend_string *key)
{
    if (zend_string_starts_with_literal(key, "amp\\")) {
        return VT_AMP;
    }
    return zend_string_starts_with_literal(key, "revolt\\") ? VT_REVOLT : VT_LIBRARY_COUNT;
}

static void add_name(const zend_string *key, vt_name_kind kind, zend_class_entry *class)
{
    vt_library library = vt_library_of(key);
    if (library == VT_LIBRARY_COUNT) {
        return;
    }
    if (vt_name_count == VT_MAX_NAMES) {
        zend_error_noreturn(E_CORE_ERROR, "Voltaic has more names than a vt_name_set holds");
    }
    zend_string *hidden = zend_string_alloc(ZSTR_LEN(key) + 1, true);
    ZSTR_VAL(hidden)[0] = '\0';
    memcpy(ZSTR_VAL(hidden) + 1, ZSTR_VAL(key), ZSTR_LEN(key) + 1);
    vt_names[vt_name_count++] = (vt_name){.key = zend_string_init_interned(ZSTR_VAL(key), ZSTR_LEN(key), true),
                                          .hidden_key = zend_new_interned_string(hidden),
                                          .class = class,
                                          .library = library,
                                          .kind = kind};
}

static vt_name_kind kind_of(const zend_class_entry *class)
{
    if (class->ce_flags & ZEND_ACC_INTERFACE) {
        return VT_INTERFACE;
    }
    return class->ce_flags & (ZEND_ACC_FINAL | ZEND_ACC_TRAIT) ? VT_FINAL_CLASS : VT_OPEN_CLASS;
}

void vt_names_collect(void)
{
    zend_string *key;
    const zend_internal_function *function;
    ZEND_HASH_FOREACH_STR_KEY_PTR(CG(function_table), key, function)
        if (function->type == ZEND_INTERNAL_FUNCTION && function->module == EG(current_module)) {
            add_name(key, VT_FUNCTION, NULL);
        }
    ZEND_HASH_FOREACH_END();
    zend_class_entry *class;
    ZEND_HASH_FOREACH_STR_KEY_PTR(CG(class_table), key, class)
        if (class->type == ZEND_INTERNAL_CLASS && class->info.internal.module == EG(current_module)) {
            add_name(key, kind_of(class), class);
        }
    ZEND_HASH_FOREACH_END();
}

const vt_name *vt_name_find(const zend_string *key, bool is_function)
{
    for (const vt_name *name = vt_names; name < vt_names + vt_name_count; name++) {
        if ((name->kind == VT_FUNCTION) == is_function && zend_string_equals(name->key, key)) {
            return name;
        }
    }
    return NULL;
}

vt_name_set vt_names_of_kind(unsigned kinds)
{
    vt_name_set set = 0;
    for (const vt_name *name = vt_names; name < vt_names + vt_name_count; name++) {
        set |= name->kind & kinds ? vt_name_bit(name) : 0;
    }
    return set;
}

vt_name_set vt_names_of_library(vt_library library)
{
    vt_name_set set = 0;
    for (const vt_name *name = vt_names; name < vt_names + vt_name_count; name++) {
        set |= name->library == library ? vt_name_bit(name) : 0;
    }
    return set;
}

static HashTable *table_of(const vt_name *name)
{
    return name->class ? CG(class_table) : CG(function_table);
}

/* NULL unless the entry under KEY is ours. Preloading appends its declarations unchecked, and they shadow ours. */
static zval *our_entry(const vt_name *name, zend_string *key)
{
    zval *entry = zend_hash_find(table_of(name), key);
    if (!entry) {
        return NULL;
    }
    return (name->class ? Z_CE_P(entry) == name->class : Z_FUNC_P(entry)->type == ZEND_INTERNAL_FUNCTION) ? entry
                                                                                                          : NULL;
}

const zend_internal_function *vt_name_function(const vt_name *name)
{
    const zval *entry = our_entry(name, name->key);
    entry = entry ? entry : our_entry(name, name->hidden_key);
    return entry ? Z_PTR_P(entry) : NULL;
}

bool vt_name_is_visible(const vt_name *name)
{
    return our_entry(name, name->key) != NULL;
}

bool vt_name_is_taken(const vt_name *name)
{
    return zend_hash_exists(table_of(name), name->key) && !vt_name_is_visible(name);
}

static bool is_cached(const vt_name *name)
{
    return name->class && ZSTR_HAS_CE_CACHE(name->class->name) && ZSTR_GET_CE_CACHE(name->class->name) == name->class;
}

bool vt_name_was_resolved(const vt_name *name)
{
    return (resolved & vt_name_bit(name)) || is_cached(name);
}

static bool move(const vt_name *name, zend_string *from, zend_string *to)
{
    zval *entry = our_entry(name, from);
    return entry && zend_hash_set_bucket_key(table_of(name), (Bucket *)entry, to);
}

vt_name_set vt_names_hide(vt_name_set names)
{
    vt_name_set hidden = 0;
    for (; names; names &= names - 1) {
        const vt_name *name = &vt_names[__builtin_ctzll(names)];
        hidden |= move(name, name->key, name->hidden_key) ? vt_name_bit(name) : 0;
        if (is_cached(name)) {
            resolved |= vt_name_bit(name);
            ZSTR_SET_CE_CACHE(name->class->name, NULL);
        }
    }
    return hidden;
}

void vt_names_reveal(vt_name_set names)
{
    for (; names; names &= names - 1) {
        const vt_name *name = &vt_names[__builtin_ctzll(names)];
        move(name, name->hidden_key, name->key);
    }
}

void vt_names_activate(void)
{
    resolved = 0;
}
