#include "ext/engine/class_table.h"

#include "ext/engine/object.h"

#include <zend_inheritance.h>

/* Preloaded classes come before EG(persistent_classes_count). */
#define FOREACH_USER_CLASS(entry, first)                                           \
    for (Bucket *entry = EG(class_table)->arData + (first);                        \
         (entry) < EG(class_table)->arData + EG(class_table)->nNumUsed; (entry)++) \
        if (!Z_ISUNDEF((entry)->val) && Z_CE((entry)->val)->type == ZEND_USER_CLASS)

static size_t length_without_counter(const zend_string *key)
{
    const char *counter = zend_memrchr(ZSTR_VAL(key), '$', ZSTR_LEN(key));
    return counter ? (size_t)(counter - ZSTR_VAL(key)) + 1 : 0;
}

zend_string *vt_class_local_key(const zend_string *key)
{
    size_t length = length_without_counter(key);
    zend_string *found = NULL;
    uint32_t count = 0;
    FOREACH_USER_CLASS(entry, 0)
    {
        if (length > 0 && ZSTR_LEN(entry->key) > length && memcmp(ZSTR_VAL(entry->key), ZSTR_VAL(key), length) == 0) {
            found = entry->key;
            count++;
        }
    }
    return count == 1 ? found : NULL;
}

zend_string *vt_anonymous_class_file(const zend_string *name)
{
    const char *file = ZSTR_VAL(name) + strlen(ZSTR_VAL(name)) + 1, *end = ZSTR_VAL(name) + ZSTR_LEN(name);
    const char *line = file < end ? zend_memrchr(file, ':', end - file) : NULL;
    return line ? zend_string_init(file, line - file, false) : NULL;
}

zend_class_entry *vt_anonymous_class_declare(const zend_string *name)
{
    zend_string *foreign_key = zend_string_tolower((zend_string *)name), *key = vt_class_local_key(foreign_key);
    zend_string_release(foreign_key);
    zend_class_entry *class = key ? zend_hash_find_ptr(EG(class_table), key) : NULL;
    return class && !(class->ce_flags & ZEND_ACC_LINKED) ? zend_do_link_class(class, NULL, key) : class;
}

static bool is_undeclared(const Bucket *entry)
{
    return ZSTR_VAL(entry->key)[0] == '\0';
}

zend_class_entry *vt_class_declare(zend_string *key, const zend_string *path, uint32_t line)
{
    FOREACH_USER_CLASS(entry, EG(persistent_classes_count))
    {
        const zend_class_entry *class = Z_CE(entry->val);
        if (is_undeclared(entry) && class->info.user.line_start == line && zend_string_equals_ci(class->name, key) &&
            zend_string_equals(class->info.user.filename, path)) {
            zval keys[2];
            ZVAL_STR(&keys[0], zend_new_interned_string(zend_string_copy(key)));
            ZVAL_STR_COPY(&keys[1], entry->key);
            zend_class_entry *declared = zend_bind_class_in_slot(&entry->val, keys, NULL);
            zend_string_release(Z_STR(keys[0]));
            zend_string_release(Z_STR(keys[1]));
            return declared;
        }
    }
    return NULL;
}

zend_class_entry *vt_class_declared(const char *key, size_t length)
{
    zend_class_entry *class = zend_hash_str_find_ptr(EG(class_table), key, length);
    return class && class->ce_flags & ZEND_ACC_LINKED ? class : NULL;
}

void vt_classes_list(vt_class_listing *listing, vt_class_visitor *visit, void *data)
{
    vt_class_listing_free(listing);
    listing->used = EG(class_table)->nNumUsed;
    listing->undeclared = safe_emalloc(listing->used - EG(persistent_classes_count), sizeof(uint32_t), 0);
    FOREACH_USER_CLASS(entry, EG(persistent_classes_count))
    {
        if (is_undeclared(entry)) {
            listing->undeclared[listing->undeclared_count++] = entry - EG(class_table)->arData;
        } else if (!(Z_CE(entry->val)->ce_flags & ZEND_ACC_ANON_CLASS)) {
            visit(data, entry->key, Z_CE(entry->val), Z_TYPE(entry->val) == IS_ALIAS_PTR);
        }
    }
}

bool vt_classes_changed(const vt_class_listing *listing)
{
    if (listing->used != EG(class_table)->nNumUsed) {
        return true;
    }
    for (uint32_t i = 0; i < listing->undeclared_count; i++) {
        const Bucket *entry = &EG(class_table)->arData[listing->undeclared[i]];
        if (Z_ISUNDEF(entry->val) || !is_undeclared(entry)) {
            return true;
        }
    }
    return false;
}

void vt_class_listing_free(vt_class_listing *listing)
{
    if (listing->undeclared) {
        efree(listing->undeclared);
    }
    *listing = (vt_class_listing){0};
}

void vt_autoloader_call(zval *callable, zval *name)
{
    if (Z_TYPE_P(callable) == IS_ARRAY) {
        const zval *owner = zend_hash_index_find(Z_ARR_P(callable), 0);
        const zend_string *method_name = Z_STR_P(zend_hash_index_find(Z_ARR_P(callable), 1));
        zend_object *object = Z_TYPE_P(owner) == IS_OBJECT ? Z_OBJ_P(owner) : NULL;
        zend_class_entry *class = object ? object->ce : zend_lookup_class(Z_STR_P(owner));
        zend_function *method =
            class ? zend_hash_find_ptr_lc(&class->function_table, (zend_string *)method_name) : NULL;
        if (method) {
            zend_call_known_function(method, object, class, NULL, 1, name, NULL);
            return;
        }
    }
    zval result;
    call_user_function(NULL, NULL, callable, &result, 1, name);
    vt_clear_value(&result);
}

vt_autoload_handler vt_autoload_hook(vt_autoload_handler handler)
{
    vt_autoload_handler previous = zend_autoload;
    zend_autoload = handler;
    return previous;
}
