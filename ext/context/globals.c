#include "ext/context/globals.h"

#include "ext/context/placeholder.h"
#include "ext/engine/arrays.h"

typedef struct globals_state {
    zend_array *current;
    uint64_t fingerprint; /* Of the names in it. */

    /* In a worker. */
    zend_array *covered; /* The names that have placeholders. */
    zend_array *hidden;  /* The worker's own variables of those names. */
} globals_state;

ZEND_TLS globals_state state;

/* NULL unless it is set. */
static zend_always_inline zval *value_of(zval *slot)
{
    ZVAL_DEINDIRECT(slot);
    ZVAL_DEREF(slot);
    return Z_TYPE_P(slot) > IS_NULL ? slot : NULL;
}

/* The other superglobals are settings, and each worker has its own record of the files that Composer has loaded. */
static bool belongs_to_program(zend_string *name)
{
    return zend_string_equals_literal(name, "_SESSION") ||
           !(zend_hash_exists(CG(auto_globals), name) || zend_string_equals_literal(name, "__composer_autoload_files"));
}

zval *vt_global_find(zend_string *name)
{
    zval *slot = zend_hash_find(&EG(symbol_table), name);
    return slot && belongs_to_program(name) ? value_of(slot) : NULL;
}

zend_array *vt_global_names_current(void)
{
    uint64_t fingerprint = 0;
    Bucket *variable;
    ZEND_HASH_FOREACH_BUCKET(&EG(symbol_table), variable)
        fingerprint = value_of(&variable->val) ? (fingerprint + variable->h) * 0x9e3779b97f4a7c15 : fingerprint;
    ZEND_HASH_FOREACH_END();
    if (EXPECTED(state.current && fingerprint == state.fingerprint)) {
        return state.current;
    }
    state.fingerprint = fingerprint;
    vt_array_assign_new(&state.current, zend_new_array(0));
    ZEND_HASH_FOREACH_BUCKET(&EG(symbol_table), variable)
        if (variable->key && value_of(&variable->val) && belongs_to_program(variable->key)) {
            zend_hash_add_empty_element(state.current, variable->key);
        }
    ZEND_HASH_FOREACH_END();
    return state.current;
}

static zend_string *describe_absence(const zend_string *name)
{
    return zend_strpprintf(0,
                           "The caller's global $%s was not sent to this task: to send a copy, write \"global $%s;\" "
                           "in the closure",
                           ZSTR_VAL(name), ZSTR_VAL(name));
}

/* Takes over VALUE, and moves what the variable held to PREVIOUS. */
static void exchange_variable(zend_string *name, const zval *value, zval *previous)
{
    zval *slot = zend_hash_lookup(&EG(symbol_table), name);
    ZVAL_DEINDIRECT(slot);
    ZVAL_COPY_VALUE(previous, slot);
    ZVAL_COPY_VALUE(slot, value);
}

static void put_placeholder(zend_string *name, zval *previous)
{
    zval placeholder;
    vt_placeholder_new(&placeholder, describe_absence(name));
    exchange_variable(name, &placeholder, previous);
}

static void cover(zend_array *names)
{
    state.hidden = state.hidden ? state.hidden : zend_new_array(0);
    zend_string *name;
    zval previous;
    ZEND_HASH_FOREACH_STR_KEY(state.covered ? state.covered : (zend_array *)&zend_empty_array, name)
        if (zend_hash_exists(names, name)) {
            continue;
        }
        zval *own = zend_hash_find(state.hidden, name);
        if (own) {
            Z_TRY_ADDREF_P(own);
            zend_hash_update_ind(&EG(symbol_table), name, own);
            zend_hash_del(state.hidden, name);
        } else {
            zend_hash_del_ind(&EG(symbol_table), name);
        }
    ZEND_HASH_FOREACH_END();
    ZEND_HASH_FOREACH_STR_KEY(names, name)
        if (!state.covered || !zend_hash_exists(state.covered, name)) {
            put_placeholder(name, &previous);
            if (Z_TYPE(previous) > IS_NULL) {
                zend_hash_add_new(state.hidden, name, &previous);
            }
        }
    ZEND_HASH_FOREACH_END();
    vt_array_assign(&state.covered, names);
}

void vt_globals_enter(vt_globals *globals)
{
    if (UNEXPECTED(globals->names && globals->names != state.covered)) {
        cover(globals->names);
    }
    if (EXPECTED(!globals->sent)) {
        return;
    }
    globals->variables = globals->variables ? globals->variables : zend_array_dup(globals->sent);
    zend_string *name;
    zval *variable, placeholder;
    ZEND_HASH_FOREACH_STR_KEY_VAL(globals->variables, name, variable)
        ZVAL_MAKE_REF(variable);
        Z_ADDREF_P(variable);
        exchange_variable(name, variable, &placeholder);
        vt_clear_value(&placeholder);
    ZEND_HASH_FOREACH_END();
}

/* `global $x` turns a placeholder into a reference, and an assignment replaces it. */
static bool are_placeholders_intact(void)
{
    uint32_t intact = 0;
    const zval *slot;
    ZEND_HASH_FOREACH_VAL(&EG(symbol_table), slot)
        intact += vt_is_placeholder(slot);
    ZEND_HASH_FOREACH_END();
    return intact == zend_hash_num_elements(state.covered);
}

static bool is_unchanged(zval *sent, zval *variable)
{
    ZVAL_DEREF(variable);
    return vt_is_same_value(sent, variable) || zend_is_identical(sent, variable);
}

void vt_globals_leave(vt_globals *globals)
{
    if (!globals->names || EXPECTED(are_placeholders_intact())) {
        return;
    }
    zend_string *name;
    ZEND_HASH_FOREACH_STR_KEY(state.covered, name)
        const zval *slot = zend_hash_find(&EG(symbol_table), name);
        if (slot && vt_is_placeholder(slot)) {
            continue;
        }
        zval *sent = globals->sent ? zend_hash_find(globals->sent, name) : NULL, previous;
        put_placeholder(name, &previous);
        if (!globals->misuse && !sent) {
            globals->misuse = describe_absence(name);
        } else if (!globals->misuse && !is_unchanged(sent, &previous)) {
            globals->misuse = zend_strpprintf(0,
                                              "The task changed its copy of the caller's global $%s, which the caller "
                                              "would never see: return the value instead",
                                              ZSTR_VAL(name));
        }
        if (globals->misuse) {
            globals->discarded = globals->discarded ? globals->discarded : zend_new_array(0);
            zend_hash_next_index_insert(globals->discarded, &previous);
        } else {
            vt_clear_value(&previous);
        }
    ZEND_HASH_FOREACH_END();
}

void vt_globals_free(vt_globals *globals)
{
    vt_array_assign(&globals->names, NULL);
    vt_array_assign(&globals->sent, NULL);
    vt_array_assign(&globals->variables, NULL);
    vt_array_assign(&globals->discarded, NULL);
    vt_clear_string(&globals->misuse);
}

void vt_globals_uncover(void)
{
    cover((zend_array *)&zend_empty_array);
}

void vt_globals_deactivate(void)
{
    vt_array_assign(&state.current, NULL);
    vt_array_assign(&state.covered, NULL);
    vt_array_assign(&state.hidden, NULL);
}
