#include "ext/context/constants.h"

#include "ext/context/placeholder.h"
#include "ext/engine/arrays.h"
#include "ext/engine/script.h"
#include "ext/transfer/linker.h"

typedef struct constants_state {
    zend_array *current;
    uint32_t count; /* Of all constants, when it was made. */

    /* In a worker. */
    zend_array *latest;  /* The last that it adopted. */
    uint64_t request;    /* Whose they were. */
    zend_array *adopted; /* The names of all that came from callers, as keys. */
    zend_array *unnamed; /* A name => how many included files are known not to contain it. */
} constants_state;

ZEND_TLS constants_state state;

zend_array *vt_constants_current(void)
{
    const HashTable *all = EG(zend_constants);
    if (EXPECTED(state.current && state.count == zend_hash_num_elements(all))) {
        return state.current;
    }
    state.count = zend_hash_num_elements(all);
    vt_array_assign_new(&state.current, zend_new_array(0));
    for (uint32_t i = EG(persistent_constants_count); i < all->nNumUsed; i++) {
        const Bucket *entry = &all->arData[i];
        const zend_constant *constant = Z_ISUNDEF(entry->val) ? NULL : Z_PTR(entry->val);
        if (constant && ZEND_CONSTANT_MODULE_NUMBER(constant) == PHP_USER_CONSTANT) {
            zval value;
            ZVAL_COPY(&value, &constant->value);
            zend_hash_add_new(state.current, entry->key, &value);
        }
    }
    return state.current;
}

static bool file_may_contain(const zend_string *path, const char *text, size_t length)
{
    php_stream *stream = vt_path_is_builtin(path) ? php_stream_open_wrapper(ZSTR_VAL(path), "rb", 0, NULL) : NULL;
    zend_string *source = stream ? php_stream_copy_to_mem(stream, PHP_STREAM_COPY_ALL, false) : NULL;
    bool may_contain = !source || memmem(ZSTR_VAL(source), ZSTR_LEN(source), text, length);
    vt_clear_string(&source);
    if (stream) {
        php_stream_close(stream);
    }
    return may_contain;
}

/*
 * Whether any code in this worker spells out the constant's name, and so may have kept its value. Frameworks define
 * some anew for each request, such as its start time, and that must not cost a worker each time.
 */
static bool may_have_been_used(zend_string *name)
{
    const char *separator = zend_memrchr(ZSTR_VAL(name), '\\', ZSTR_LEN(name));
    const char *word = separator ? separator + 1 : ZSTR_VAL(name);
    size_t length = ZSTR_VAL(name) + ZSTR_LEN(name) - word;
    if (vt_linker_mentions(word, length)) {
        return true;
    }
    zval *searched = zend_hash_lookup(state.unnamed, name);
    for (uint32_t i = Z_TYPE_P(searched) == IS_LONG ? Z_LVAL_P(searched) : 0; i < EG(included_files).nNumUsed; i++) {
        if (file_may_contain(EG(included_files).arData[i].key, word, length)) {
            return true;
        }
    }
    ZVAL_LONG(searched, EG(included_files).nNumUsed);
    return false;
}

/* A value that could not cross leaves the worker's own in place. */
static bool satisfies(zval *own, zval *wanted)
{
    return vt_is_same_value(own, wanted) || vt_is_placeholder(wanted) || zend_is_identical(own, wanted);
}

static bool conflicts(zend_array *constants, uint64_t request)
{
    zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(constants, name, value)
        zend_constant *own = zend_hash_find_ptr(EG(zend_constants), name);
        if (own && !satisfies(&own->value, value) && may_have_been_used(name)) {
            return true;
        }
    ZEND_HASH_FOREACH_END();
    /* Within a request, a constant that is missing was only defined after this task's dispatch. */
    ZEND_HASH_FOREACH_STR_KEY(state.adopted, name)
        if (request != state.request && !zend_hash_exists(constants, name)) {
            return true;
        }
    ZEND_HASH_FOREACH_END();
    return false;
}

static void define_constant(zend_string *name, zval *value)
{
    zend_constant *own = zend_hash_find_ptr(EG(zend_constants), name);
    if (!own) {
        zend_constant constant = {.name = zend_string_copy(name)};
        ZVAL_COPY(&constant.value, value);
        ZEND_CONSTANT_SET_FLAGS(&constant, 0, PHP_USER_CONSTANT);
        zend_register_constant(&constant);
    } else if (!satisfies(&own->value, value)) {
        zval previous = own->value;
        ZVAL_COPY(&own->value, value);
        vt_clear_value(&previous);
    } else {
        return;
    }
    zend_hash_add_empty_element(state.adopted, name);
}

bool vt_constants_adopt(zend_array *constants, uint64_t request)
{
    if (EXPECTED(constants == state.latest)) {
        return true;
    }
    if (!state.latest) {
        state.adopted = zend_new_array(0);
        state.unnamed = zend_new_array(0);
    } else if (conflicts(constants, request)) {
        return false;
    }
    zend_string *name;
    zval *value;
    ZEND_HASH_FOREACH_STR_KEY_VAL(constants, name, value)
        define_constant(name, value);
    ZEND_HASH_FOREACH_END();
    vt_array_assign(&state.latest, constants);
    vt_array_assign(&state.current, NULL);
    state.request = request;
    return true;
}

bool vt_constants_any_adopted(void)
{
    return state.adopted && zend_hash_num_elements(state.adopted) > 0;
}

bool vt_constant_is_adopted(const char *name, size_t length)
{
    return state.adopted && zend_hash_str_exists(state.adopted, name, length);
}

void vt_constants_deactivate(void)
{
    vt_array_assign(&state.current, NULL);
    vt_array_assign(&state.latest, NULL);
    vt_array_assign(&state.adopted, NULL);
    vt_array_assign(&state.unnamed, NULL);
}
