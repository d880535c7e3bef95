#include "ext/context/constants.h"

#include "ext/context/placeholder.h"
#include "ext/engine/arrays.h"
#include "ext/engine/builtin.h"
#include "ext/engine/script.h"
#include "ext/transfer/linker.h"

#include <ext/standard/basic_functions.h>
#include <ext/standard/php_var.h>
#include <zend_smart_str.h>

/* Cases of enums are looked for only this deep in a constant's arrays, since serialize() recurses. */
#define ENUM_DEPTH 32

typedef struct constants_state {
    zend_array *current, *with_enums;
    uint32_t count; /* Of all constants, when it was made. */

    /* In a worker. */
    zend_array *latest;  /* The last that it adopted. */
    uint64_t request;    /* Whose they were. */
    zend_array *adopted; /* The names of all that came from callers, as keys. */
    zend_array *unnamed; /* A name => how many included files are known not to contain it. */
} constants_state;

ZEND_TLS constants_state state;

/* Whether VALUE has nothing but scalars, arrays and cases of enums. Counts the cases in CASES. */
/* NOLINTNEXTLINE(misc-no-recursion): at most ENUM_DEPTH deep. */
static bool is_plain_but_for_enums(const zval *value, unsigned depth, size_t *cases)
{
    if (Z_TYPE_P(value) != IS_ARRAY) {
        bool is_case = Z_TYPE_P(value) == IS_OBJECT && (Z_OBJCE_P(value)->ce_flags & ZEND_ACC_ENUM);
        *cases += is_case;
        return is_case || Z_TYPE_P(value) <= IS_STRING;
    }
    const zval *element;
    ZEND_HASH_FOREACH_VAL(Z_ARR_P(value), element)
        if (depth == ENUM_DEPTH || !is_plain_but_for_enums(element, depth + 1, cases)) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    return true;
}

static void note_if_it_has_enums(zend_string *name, zval *value)
{
    size_t cases = 0;
    if (is_plain_but_for_enums(value, 0, &cases) && cases > 0) {
        smart_str bytes = {0};
        php_serialize_data_t seen;
        BG(serialize_lock)++; /* A __serialize() method may be dispatching. */
        PHP_VAR_SERIALIZE_INIT(seen);
        php_var_serialize(&bytes, value, &seen);
        PHP_VAR_SERIALIZE_DESTROY(seen);
        BG(serialize_lock)--;
        ZVAL_STR(zend_hash_lookup(state.with_enums, name), smart_str_extract(&bytes));
    }
}

zend_array *vt_constants_current(void)
{
    const HashTable *all = EG(zend_constants);
    if (EXPECTED(state.current && state.count == zend_hash_num_elements(all))) {
        return state.current;
    }
    state.count = zend_hash_num_elements(all);
    vt_array_assign_new(&state.current, zend_new_array(0));
    vt_array_assign_new(&state.with_enums, zend_new_array(0));
    for (uint32_t i = EG(persistent_constants_count); i < all->nNumUsed; i++) {
        const Bucket *entry = &all->arData[i];
        const zend_constant *constant = Z_ISUNDEF(entry->val) ? NULL : Z_PTR(entry->val);
        if (constant && ZEND_CONSTANT_MODULE_NUMBER(constant) == PHP_USER_CONSTANT) {
            zval value;
            ZVAL_COPY(&value, &constant->value);
            zend_hash_add_new(state.current, entry->key, &value);
            note_if_it_has_enums(entry->key, &value);
        }
    }
    return state.current;
}

zend_array *vt_enum_constants_current(void)
{
    ZEND_ASSERT(state.with_enums && "its section follows that of all constants");
    return state.with_enums;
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

/* Replaces the constant's placeholder, unless an enum cannot be loaded. False if the worker has used another value. */
static bool adopt_with_enums(zend_string *name, const zend_string *bytes)
{
    zval value;
    ZVAL_UNDEF(&value);
    const unsigned char *cursor = (const unsigned char *)ZSTR_VAL(bytes);
    php_unserialize_data_t seen;
    vt_silence silence; /* Only a task that uses the constant needs to hear of a missing enum. */
    vt_silence_begin(&silence);
    PHP_VAR_UNSERIALIZE_INIT(seen);
    bool is_loaded = php_var_unserialize(&value, &cursor, cursor + ZSTR_LEN(bytes), &seen);
    PHP_VAR_UNSERIALIZE_DESTROY(seen);
    vt_silence_end(&silence);
    zend_constant *own = zend_hash_find_ptr(EG(zend_constants), name);
    ZEND_ASSERT(own && "all constants have been defined, if only as placeholders");
    bool conflicts =
        is_loaded && !vt_is_placeholder(&own->value) && !satisfies(&own->value, &value) && may_have_been_used(name);
    if (is_loaded && !conflicts) {
        define_constant(name, &value);
    }
    vt_clear_value(&value);
    return !conflicts;
}

bool vt_constants_adopt(zend_array *constants, zend_array *with_enums, uint64_t request)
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
    state.request = request;
    /* Last, since an enum's values may come from other constants. */
    ZEND_HASH_FOREACH_STR_KEY_VAL(with_enums, name, value)
        if (!adopt_with_enums(name, Z_STR_P(value))) {
            return false;
        }
    ZEND_HASH_FOREACH_END();
    vt_array_assign(&state.current, NULL);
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
    vt_array_assign(&state.with_enums, NULL);
    vt_array_assign(&state.latest, NULL);
    vt_array_assign(&state.adopted, NULL);
    vt_array_assign(&state.unnamed, NULL);
}
